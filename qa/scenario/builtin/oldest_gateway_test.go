//go:build gateway

package builtin_test

import (
	"testing"

	"github.com/clawqa/clawqa/internal/testing/labtest"
	"github.com/clawqa/clawqa/qa/local"
	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/verdict"
)

// These scenarios use what differs most there: sessions in files, the idle check, the reset and the plugin SDK.
func TestTheOldestReleasePassesAndFailsAsTheNewestDoes(t *testing.T) {
	labs := labtest.NewSeries(t, local.Options{Install: labtest.Install(t, openclaw.OldestVersion)})
	defer labs.Retire(t)
	for _, id := range []string{"dm-chat-baseline", "thread-follow-up", "docs-reading"} {
		t.Run(id, func(t *testing.T) {
			for _, f := range faults {
				if f.scenario == id && f.configPatch == "" {
					f.run(t, labs)
					return
				}
			}
			t.Fatal("the scenario has no fault")
		})
	}
}

func TestOnTheOldestReleaseATurnThatFailsUntoldInARoomIsNoSilence(t *testing.T) {
	got := labtest.Open(t, local.Options{Install: labtest.Install(t, openclaw.OldestVersion)}).Run(t, `title: t
scenario: {id: t, surface: channel, mock: {rules: [{match: {prompt: break}, reply: {error: bad, status: 400}}]}}
flow:
  steps:
    - name: is silent
      actions:
        - sendInbound: {conversation: {id: room, kind: group}, senderId: alice, text: '@openclaw break'}
        - waitForNoOutbound: {quietMs: 100}
`).Result
	if got.Phase != verdict.Failed || got.Reason != verdict.ReasonTurnFailed {
		t.Errorf("got %s (%s): %s", got.Phase, got.Reason, got.Message)
	}
}
