package mockopenai

import (
	"embed"
	"fmt"
	"sync"

	"github.com/clawqa/clawqa/qa/openclaw/wording"
)

// scripts are tried in the order of their file names, after the rules for the Gateway's own requests. They answer the
// prompts of scenario files, and are to the mock what a raw call is to a flow.
//
//go:embed scripts/*.yaml
var scripts embed.FS

// builtinRules panics on a faulty script, as regexp.MustCompile does: the files are part of the program.
var builtinRules = sync.OnceValue(func() []*rule {
	files, err := scripts.ReadDir("scripts")
	if err != nil {
		panic(err)
	}
	all, problems := compileRules(wording.HousekeepingRules)
	if len(problems) > 0 {
		panic(fmt.Sprintf("the housekeeping rules: %v", problems))
	}
	for _, file := range files {
		data, err := scripts.ReadFile("scripts/" + file.Name())
		if err != nil {
			panic(err)
		}
		rules, problems := compileRules(data)
		if len(problems) > 0 {
			panic(fmt.Sprintf("built-in script %s: %v", file.Name(), problems))
		}
		all = append(all, rules...)
	}
	return all
})
