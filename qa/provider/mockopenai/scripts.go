package mockopenai

import (
	"bytes"
	"embed"
	"fmt"
	"slices"
	"strings"
	"sync"
	"text/template"

	"github.com/clawqa/clawqa/qa/openclaw/wording"
)

// scripts are tried in the order of their file names. They answer the prompts of scenario files, and are to the mock what
// a raw call is to a flow. Each is a template between <% and %>, for what it repeats.
//
//go:embed scripts/*.yaml
var scripts embed.FS

// afterHousekeeping starts the name of the first script that comes after the rules for the Gateway's own requests.
const afterHousekeeping = "10-"

// builtinRules panics on a faulty script, as regexp.MustCompile does: the files are part of the program.
var builtinRules = sync.OnceValue(func() (all []*rule) {
	add := func(name string, data []byte) {
		rules, problems := compileRules(data)
		if len(problems) > 0 {
			panic(fmt.Sprintf("built-in script %s: %v", name, problems))
		}
		all = append(all, rules.own...)
	}
	files := template.Must(template.New("").Delims("<%", "%>").ParseFS(scripts, "scripts/*.yaml")).Templates()
	files = slices.DeleteFunc(files, func(t *template.Template) bool { return !strings.HasSuffix(t.Name(), ".yaml") })
	slices.SortFunc(files, func(a, b *template.Template) int { return strings.Compare(a.Name(), b.Name()) })
	for _, file := range files {
		if strings.HasPrefix(file.Name(), afterHousekeeping) {
			add("housekeeping", wording.HousekeepingRules)
		}
		var data bytes.Buffer
		if err := file.Execute(&data, nil); err != nil {
			panic(err)
		}
		add(file.Name(), data.Bytes())
	}
	return all
})
