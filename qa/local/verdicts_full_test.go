//go:build gateway && full

package local_test

import (
	"testing"

	"github.com/clawqa/clawqa/qa/local"
	"github.com/clawqa/clawqa/qa/verdict"
)

// A real channel's protocol has no mark for an error notice.
func TestAnErrorNoticeIsNoAnswerOnTelegram(t *testing.T) {
	expectVerdicts(t, local.Options{Driver: "crabline", Channel: "telegram"}, []wrongVerdict{
		{"gateway-fallback", verdict.Failed, verdict.ReasonTurnFailed, "no final summary"},
		{"mock-fallback", verdict.Error, verdict.ReasonMockRuleMissing, "no rule for"},
		{"expected-failure", verdict.Passed, "", ""},
		{"model-401", verdict.Failed, verdict.ReasonTurnFailed, "HTTP 401"},
		{"answered", verdict.Passed, "", ""},
	})
}
