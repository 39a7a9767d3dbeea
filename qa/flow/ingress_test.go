package flow_test

import (
	"context"
	"testing"

	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/verdict"
)

// confirmingLab is a lab whose driver is on a real channel protocol.
type confirmingLab struct{ *lab }

func (confirmingLab) Confirm(context.Context) error { return nil }

func TestAMessageInTheIngressQueueIsNotYetIgnored(t *testing.T) {
	l, queries := newLab(t), 0
	l.as = confirmingLab{l}
	const silence = "{waitForNoOutbound: {quietMs: 1}}"
	expectError(t, l.run(t, ask, silence), verdict.ReasonGatewayUnsupported, "no database")
	l.makeDatabase(t, "state/openclaw.sqlite")
	l.exec = func(openclaw.Command) openclaw.Exit { return openclaw.Exit{Stdout: []byte(`[[{"status": "queued"}]]`)} }
	expectError(t, l.run(t, ask, silence), verdict.ReasonGatewayUnsupported, `"queued"`)
	l.exec = func(openclaw.Command) openclaw.Exit {
		if queries++; queries == 1 {
			return openclaw.Exit{Stdout: []byte(`[[{"status": "pending"}]]`)}
		}
		l.say("late")
		return openclaw.Exit{Stdout: []byte(`[[]]`)}
	}
	expect(t, l.run(t, ask, silence), verdict.Failed, "late")
}
