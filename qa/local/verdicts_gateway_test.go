//go:build gateway

package local_test

import (
	"os"
	"strings"
	"testing"

	"github.com/clawqa/clawqa/internal/testing/labtest"
	"github.com/clawqa/clawqa/qa/local"
	"github.com/clawqa/clawqa/qa/verdict"
)

// wrongVerdict is a file of testdata/verdicts, each of which says what its author did, and how it must end.
type wrongVerdict struct {
	file    string
	phase   verdict.Phase
	reason  string
	message string
}

func TestAnAuthorsMistakeIsNoPassAndNoFaultOfTheGateway(t *testing.T) {
	expectVerdicts(t, local.Options{}, []wrongVerdict{
		{"assert-empty-array", verdict.Error, verdict.ReasonScriptError, ":17: the condition gives an empty list"},
		{"assert-function", verdict.Error, verdict.ReasonScriptError, ":17: the condition gives a function"},
		{"assert-promise", verdict.Error, verdict.ReasonScriptError, ":17: TypeError: a promise is tested"},
		{"author-typeerror", verdict.Error, verdict.ReasonScriptError, `:17: TypeError: a message has no field "txt"`},
		{"catch-hides-bug", verdict.Error, verdict.ReasonScriptError, ":21: TypeError: Object has no member 'rpc'"},
		{"engine-gap", verdict.Error, verdict.ReasonScriptError, ":17: ReferenceError: Intl is not defined"},
		{"option-typo-by-ref", verdict.Error, verdict.ReasonScriptError, `:17: transport.waitForOutbound: argument 1: there is no option "textInclude"`},
		{"silence-index", verdict.Error, verdict.ReasonScriptError, ":15: sinceIndex is 1, and the bot had sent 0"},
		{"text-undefined", verdict.Error, verdict.ReasonScriptError, ":17: transport.waitForOutbound: argument 1: textIncludes is undefined"},
		{"no-check", verdict.Error, verdict.ReasonNoCheck, "made no check"},
		{"mock-fallback", verdict.Error, verdict.ReasonMockRuleMissing, `rule "rules.0" matched no request`},
		{"malformed-call", verdict.Error, verdict.ReasonCallRefused, "arguments that it does not take"},
		{"misspelt-tool", verdict.Error, verdict.ReasonCallRefused, `did you mean "memory_search"?`},
		{"wrong-session", verdict.Error, verdict.ReasonScriptError, "the Gateway's sessions are agent:qa:main"},
		{"tool-call-field", verdict.Error, verdict.ReasonScriptError, `has no field "name"`},
		{"condition-false", verdict.Failed, verdict.ReasonStepFailed, "timed out"},
		{"earlier-reply", verdict.Failed, verdict.ReasonStepFailed, "it answered an earlier message"},
		{"rule-misses-instructions", verdict.Failed, verdict.ReasonStepFailed, "does not meet its condition instructions: refund-policy"},
		{"gateway-fallback", verdict.Failed, verdict.ReasonTurnFailed, "no final summary"},
		{"late-error", verdict.Failed, verdict.ReasonTurnFailed, "the flow did not look at that"},
		{"failed-run", verdict.Failed, verdict.ReasonTurnFailed, "the flow did not look at that"},
		{"failed-subagent", verdict.Failed, verdict.ReasonTurnFailed, "the flow did not look at that"},
		{"expected-failure", verdict.Passed, "", ""},
		{"model-401", verdict.Failed, verdict.ReasonTurnFailed, "HTTP 401"},
	})
}

func expectVerdicts(t *testing.T, options local.Options, cases []wrongVerdict) {
	t.Helper()
	// The waits that are meant to run out do so sooner, in a lab whose first turn is behind it.
	shorter := strings.NewReplacer(`'RIGHT')"}}, 60000]`, `'RIGHT')"}}, 1000]`, "90000}\n      detailsExpr", "20000}\n      detailsExpr")
	labs := labtest.NewSeries(t, options)
	for _, want := range cases {
		text, err := os.ReadFile("testdata/verdicts/" + want.file + ".yaml")
		if err != nil {
			t.Fatal(err)
		}
		got := labs.Run(t, shorter.Replace(string(text))).Result
		t.Logf("%s took %s: %s", want.file, got.FinishedAt.Sub(got.StartedAt), got.Message)
		if got.Phase != want.phase || got.Reason != want.reason || !strings.Contains(got.Message, want.message) {
			t.Errorf("%s ended %s (%s), want %s (%s) with %q\n%s", want.file, got.Phase, got.Reason, want.phase, want.reason, want.message, got.Transcript)
		}
	}
}
