package prepare_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/clawqa/clawqa/api/v1alpha1"
	_ "github.com/clawqa/clawqa/qa/lanes"
	"github.com/clawqa/clawqa/qa/run/lint"
	"github.com/clawqa/clawqa/qa/run/prepare"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/verdict"
)

// withPatterns returns scenario files, each with that many patterns of size 10,000.
func withPatterns(files, patterns int, rule string) (texts []catalog.File) {
	list := "[&p '(abcdefgh){1000}'" + strings.Repeat(", *p", patterns-1) + "]"
	for i := range files {
		text := fmt.Appendf(nil, "title: t\nscenario: {id: s%d, surface: dm, mock: {rules: [%s]}}\n"+
			"flow: {steps: [{name: s, actions: [{assert: env.gateway.pid > 1}]}]}\n", i, fmt.Sprintf(rule, list))
		texts = append(texts, catalog.File{Path: fmt.Sprintf("s%d.yaml", i), Data: text})
	}
	return texts
}

func TestLintAndARunRefusePatternsPastALimitAndNameIt(t *testing.T) {
	huge, err := os.ReadFile("testdata/regex-2kb.yaml")
	if err != nil {
		t.Fatal(err)
	}
	const prompt, fileLimit = "{match: {prompt: %s}, reply: hi}", "the file's patterns are past the size limit of 200000"
	for name, c := range map[string]struct {
		files []catalog.File
		want  string
	}{
		"one pattern":         {[]catalog.File{{Path: "huge.yaml", Data: huge}}, "rules.0.match.prompt.0: the pattern is past the size limit of 20000"},
		"a file's prompts":    {withPatterns(1, 21, prompt), fileLimit},
		"a file's exclusions": {withPatterns(1, 21, "{match: {any: [{not: {input: %s}}]}, reply: hi}"), fileLimit},
		"a file's captures":   {withPatterns(1, 21, "{match: {}, calls: [{tool: t, capture: %s}]}"), fileLimit},
		"a file's replies":    {withPatterns(1, 21, "{match: {}, reply: {text: hi, when: {task: %s}}}"), fileLimit},
		"a run's":             {withPatterns(22, 19, prompt), "the patterns of all the scenarios are past the size limit of 4000000"},
	} {
		t.Run(name, func(t *testing.T) {
			source := catalog.Source{Name: "mine", Files: c.files}
			if findings, _ := lint.Source(source); !strings.Contains(fmt.Sprint(findings), c.want) {
				t.Errorf("lint found %.500s", fmt.Sprint(findings))
			}
			_, refusal := prepare.Suite(&v1alpha1.QASuiteSpec{}, []catalog.Source{source})
			if refusal == nil || refusal.Reason != verdict.ReasonScenarioInvalid || !strings.Contains(refusal.Message, c.want) {
				t.Errorf("the run's refusal is %v", refusal)
			}
		})
	}
}
