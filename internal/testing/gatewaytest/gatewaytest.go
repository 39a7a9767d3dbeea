//go:build gateway && full

// Package gatewaytest runs a live driver with the real Gateway and its plugin.
package gatewaytest

import (
	"testing"

	"github.com/clawqa/clawqa/internal/testing/labtest"
	"github.com/clawqa/clawqa/qa/credential"
	"github.com/clawqa/clawqa/qa/local"
	"github.com/clawqa/clawqa/qa/local/locallease"
	"github.com/clawqa/clawqa/qa/openclaw/needs"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/transport/live"
)

// Blocked is a scenario whose allowlist leaves the driver out. On the same server, the contract pack shows that the
// Gateway would otherwise answer.
const Blocked = `
title: The driver is not on the allowlist
scenario:
  id: live-blocked
  surface: channel
  objective: The Gateway ignores a sender who is not on the allowlist.
  successCriteria: [A mention gets no reply.]
  execution:
    transportPolicy: {requireGroupMention: true, senderAllowlist: [owner]}
flow:
  steps:
    - name: says nothing
      actions:
        - call: injectInboundMessage
          args: [{conversation: {id: qa-room, kind: channel}, senderId: driver, text: '@openclaw Reply with only this exact marker: QA-BLOCKED'}]
        - call: waitForNoTransportOutbound
          args: [{ref: state}, 10000]
`

// LabOptions points a lab at a local server. The endpoint may be empty only if the credential itself names one.
func LabOptions(accounts credential.Credential, endpoint string) local.Options {
	source := &locallease.Source{Kind: accounts.Kind(), Given: accounts}
	return local.Options{Driver: live.Driver, Channel: accounts.Kind(), Endpoint: endpoint, Credentials: source}
}

// Check runs the contract pack with the real plugin, and then Blocked in a second lab, which it returns.
func Check(t *testing.T, options local.Options) labtest.Fixture {
	t.Helper()
	labtest.PassContract(t, options)
	scenario, err := catalog.Parse(t.Name(), []byte(Blocked))
	if err != nil {
		t.Fatal(err)
	}
	options.Setup = needs.Setup(scenario)
	lab := labtest.Open(t, options)
	lab.MustPass(t, Blocked)
	return lab
}
