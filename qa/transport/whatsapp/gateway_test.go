//go:build gateway

package whatsapp_test

import (
	"fmt"
	"regexp"
	"testing"

	"github.com/clawqa/clawqa/internal/testing/labtest"
	"github.com/clawqa/clawqa/qa/lab/runner"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/local"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/transport/whatsapp"
	"github.com/clawqa/clawqa/qa/verdict"
)

func selected(t *testing.T, selector catalog.Selector) []*catalog.Scenario {
	t.Helper()
	all, err := catalog.Load(catalog.Builtin())
	if err != nil {
		t.Fatal(err)
	}
	matched, err := all.Match(selector)
	if err != nil {
		t.Fatal(err)
	}
	return matched
}

func builtin(t *testing.T, name string) *catalog.Scenario {
	t.Helper()
	return selected(t, catalog.Selector{IDs: []string{"whatsapp-" + name}})[0]
}

// moduleFlow is a file as OpenClaw writes them.
func moduleFlow(implementation string, timeoutMs int) string {
	return fmt.Sprintf(`
title: A user's file
scenario:
  id: mine
  surface: channels
  execution: {channel: whatsapp, timeoutMs: %d, config: {whatsappScenario: %s, requiredChannelDriver: live}}
flow: {module: ./live-transports/whatsapp/scenario-runtime.js, call: runWhatsAppScenario, args: [{expr: whatsappScenarioContext}]}
`, timeoutMs, implementation)
}

// private matches the relay's phone numbers and addresses, and the text of a request or an answer.
var private = regexp.MustCompile(`1555\d{7}|\d@(g\.us|lid|s\.whatsapp\.net)|exact marker|privKey`)

func expectReusable(t *testing.T, outcome labapi.Outcome) {
	t.Helper()
	if !outcome.Reusable {
		t.Fatalf("the lab was not reset: %q", outcome.Result.Notes)
	}
}

func TestEachPostureOnTheRelay(t *testing.T) {
	lab := labtest.Open(t, local.Options{Driver: "relay", Channel: whatsapp.Channel})
	for _, test := range []struct {
		file    string
		posture verdict.Posture
	}{
		{builtin(t, "mention-gating").Text, verdict.UserPath},
		{moduleFlow("whatsappQaOutboundPollScenario", 300_000), verdict.DirectGateway},
		{builtin(t, "approval-exec-native").Text, verdict.NativeApproval},
	} {
		outcome := lab.MustPass(t, test.file)
		if r := outcome.Result; r.Posture != test.posture || r.RoundTripMs <= 0 || r.LiveChannel {
			t.Errorf("got posture %q, a round trip of %d ms and live %t; want %s", r.Posture, r.RoundTripMs, r.LiveChannel, test.posture)
		}
		expectReusable(t, outcome)
	}
	files, err := lab.Runner.Captured(t.Context())
	if log := files[runner.LogFile]; err != nil || len(log) == 0 || private.Match(log) {
		t.Errorf("the Gateway's log has %d bytes (%v) and shows %q", len(log), err, private.Find(log))
	}
}
