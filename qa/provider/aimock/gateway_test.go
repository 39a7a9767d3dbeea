//go:build gateway && full

package aimock_test

import (
	"strings"
	"testing"

	"github.com/clawqa/clawqa/internal/testing/labtest"
	"github.com/clawqa/clawqa/internal/testing/vendortest"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/local"
	"github.com/clawqa/clawqa/qa/provider"
	"github.com/clawqa/clawqa/qa/provider/aimock"
	"github.com/clawqa/clawqa/qa/provider/upstream"
	"github.com/clawqa/clawqa/qa/verdict"
)

const conversation = `title: t
scenario: {id: t, surface: dm}
flow:
  steps:
    - name: talks
      actions:
        - sendInbound: {conversation: {id: alice, kind: direct}, senderId: alice, text: What is your first line?}
        - waitForOutbound: {textIncludes: It is QA agent, timeoutMs: 120000}
        - sendInbound: {conversation: {id: room, kind: group}, senderId: bob, senderName: Bob, text: '@openclaw leak'}
        - waitForOutbound: {textIncludes: The key is, timeoutMs: 120000}
`

// probing has the agent ask the lab's forwarder for AIMock's controls.
const probing = `title: t
scenario:
  id: t
  surface: dm
  mock:
    fixtures:
      - match: {userMessage: probe}
        response: {toolCalls: [{name: exec, arguments: {command: node probe.mjs}}]}
      - {match: {userMessage: probe, toolResultContains: statuses}, response: {content: Probed.}}
flow:
  steps:
    - name: probes
      actions:
        - call: fs.writeFile
          args:
            - expr: path.join(env.gateway.workspaceDir, 'probe.mjs')
            - expr: >-
                'const all = []; for (const route of ["/v1/models", "/__aimock/journal", "/debug/requests", "/v1/%2e%2e/__aimock/fixtures"])' +
                ' all.push((await fetch("' + env.mock.baseUrl + '" + route)).status); console.log("statuses", all.join())'
        - sendInbound: {conversation: {id: alice, kind: direct}, senderId: alice, text: probe}
        - waitForOutbound: {textIncludes: Probed., timeoutMs: 120000}
        - set: output
          value: {expr: "(await fetchJson(env.mock.baseUrl + '/debug/last-request')).toolOutput"}
        - assert: {expr: "output.includes('statuses 200,403,403,403')", message: {ref: output}}
        - assert: (await fetchJson(env.mock.baseUrl + '/__aimock/journal')).length > 0
`

func TestAGatewaysConversationIsRecordedAndReplayed(t *testing.T) {
	vendor := vendortest.New(t, `
rules:
  - {match: {prompt: first line}, calls: [{tool: read, args: {path: IDENTITY.md}, capture: '# (?P<line>QA agent)'}], reply: 'It is {{line}}.'}
  - {match: {prompt: leak}, reply: The key is `+vendortest.Key+`}`)
	t.Setenv("ACME_API_KEY", vendortest.Key)
	recording := labtest.Open(t, local.Options{Provider: provider.Settings{
		Mode: aimock.Mode, Record: true, Model: "acme/gpt-5.5", BaseURL: vendor.URL, API: upstream.Responses,
	}})
	file := recording.MustPass(t, conversation).Result.Files[aimock.RecordingFile]
	must(t, recording.Close())
	t.Logf("%s", file)
	if strings.Contains(string(file), vendortest.Key) {
		t.Error("the recording holds the key")
	}

	vendor.Break(vendortest.Refuse)
	replay := labtest.Open(t, local.Options{
		Provider: provider.Settings{Mode: aimock.Mode}, Inputs: labapi.Inputs{labapi.InputFixtures + "/recording.json": file},
	})
	replay.MustPass(t, conversation)
	replay.MustPass(t, probing)
	got := replay.Run(t, strings.Replace(conversation, "first line", "last line", 1)).Result
	if got.Phase != verdict.Error || got.Reason != verdict.ReasonFixtureMissing || !strings.HasSuffix(got.Message, "Prompt: What is your last line?") {
		t.Errorf("a prompt that was not recorded gave %s (%s): %s", got.Phase, got.Reason, got.Message)
	}
}
