//go:build gateway && full

package flow_test

import (
	"os"
	"testing"

	"github.com/clawqa/clawqa/internal/testing/labtest"
	"github.com/clawqa/clawqa/qa/local"
	"github.com/clawqa/clawqa/qa/verdict"
)

func TestHelpersAgainstTheRealGateway(t *testing.T) {
	definition, err := os.ReadFile("testdata/gateway-helpers.yaml")
	must(t, err)
	labtest.Open(t, local.Options{}).MustPass(t, string(definition))
}

func TestATableThatTheRealGatewayLacksIsNotAnEmptyOne(t *testing.T) {
	const rename = "new (require('node:sqlite').DatabaseSync)('state/state/openclaw.sqlite', {timeout: 30000}).exec('ALTER TABLE subagent_runs RENAME TO moved')"
	file := scenario("", step(
		expr(`(await qaImport('node:child_process')).execFileSync(process.execPath, ['-e', "`+rename+`"])`),
		`{assert: "(await readNativeQaSubagentRuns(env)).length === 0"}`))
	expectError(t, labtest.Open(t, local.Options{}).Run(t, file).Result, verdict.ReasonGatewayUnsupported, "no such table: subagent_runs")
}
