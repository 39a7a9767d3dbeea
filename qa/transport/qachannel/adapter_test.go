package qachannel

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/clawqa/clawqa/qa/transport"
	"github.com/clawqa/clawqa/qa/transport/bus"
	"github.com/clawqa/clawqa/qa/verdict"
)

const (
	runnerToken = "of-the-runner"
	pluginKey   = "of-the-plugin"
)

func startAdapter(t *testing.T, options transport.Options) *adapter {
	t.Helper()
	options.RunnerToken, options.PluginKey = runnerToken, pluginKey
	started, err := start(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = started.Close() })
	return started.(*adapter)
}

func (a *adapter) request(t *testing.T, secret, route, body string) (int, string) {
	t.Helper()
	method, path, _ := strings.Cut(route, " ")
	request, err := http.NewRequestWithContext(t.Context(), method, a.baseURL+path, strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	request.Header.Set("Authorization", "Bearer "+secret)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	answer, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	return response.StatusCode, string(answer)
}

func TestAFaultOfThePluginIsNotTheGateways(t *testing.T) {
	a := startAdapter(t, transport.Options{})
	a.request(t, pluginKey, "POST /plugin/fault", `{"error":"TypeError: dispatch is not a function"}`)
	failure, _ := errors.AsType[*verdict.Failure](<-a.WhenUnhealthy())
	if failure == nil || failure.Reason != verdict.ReasonGatewayUnsupported || !strings.Contains(failure.Message, "dispatch is not a function") {
		t.Errorf("failure = %+v", failure)
	}
}

func TestEachRouteServesOnlyItsOwnSide(t *testing.T) {
	for _, test := range []struct{ route, secret, body, want string }{
		{"GET /v1/state", runnerToken, "", `"text":"seed"`},
		{"POST /v1/reset", runnerToken, "", `"ok":true`},
		{"POST /v1/inbound/message", runnerToken, `{"conversation":{"id":"a","kind":"direct"},"text":"hi"}`, `"direction":"inbound"`},
		{"POST /v1/outbound/message", runnerToken, `{"to":"a","text":"hi"}`, `"direction":"outbound"`},
		{"POST /v1/actions/thread-create", runnerToken, `{"conversationId":"a"}`, `{"thread":{"id":"thread-`},
		{"POST /v1/actions/react", runnerToken, `{"messageId":"SEED","emoji":"x"}`, `"emoji":"x"`},
		{"POST /v1/actions/edit", runnerToken, `{"messageId":"SEED","text":"new"}`, `"text":"new"`},
		{"POST /v1/actions/delete", runnerToken, `{"messageId":"SEED"}`, `"deleted":true`},
		{"POST /v1/actions/read", runnerToken, `{"messageId":"SEED"}`, `{"message":{"id"`},
		{"POST /v1/actions/search", runnerToken, `{"query":"nothing"}`, `{"messages":[]}`},
		{"POST /v1/poll", runnerToken, `{}`, `"kind":"inbound-message"`},
		{"POST /v1/wait", runnerToken, `{"kind":"message-text","textIncludes":"seed"}`, `{"match":{"id"`},
		{"POST /plugin/receive", pluginKey, `{"process":"p"}`, `"text":"seed"`},
		{"POST /plugin/take", pluginKey, `{"process":"p","messageId":"SEED"}`, `"taken":true`},
		{"POST /plugin/finish", pluginKey, `{"messageId":"SEED"}`, `"ok":true`},
		{"POST /plugin/fault", pluginKey, `{"error":"TypeError"}`, `"ok":true`},
		{"POST /plugin/send", pluginKey, `{"to":"a","text":"hi"}`, `"direction":"outbound"`},
		{"POST /plugin/action", pluginKey, `{"name":"delete","args":{"messageId":"SEED"}}`, `"deleted":true`},
	} {
		t.Run(test.route, func(t *testing.T) {
			a := startAdapter(t, transport.Options{})
			seed, err := a.Inject(t.Context(), bus.Inbound{Conversation: hello.Conversation, Text: "seed"})
			if err != nil {
				t.Fatal(err)
			}
			body, before := strings.ReplaceAll(test.body, "SEED", seed.ID), a.state.Snapshot()
			for _, secret := range []string{"", "guess", runnerToken, pluginKey} {
				if secret == test.secret {
					continue
				}
				if status, answer := a.request(t, secret, test.route, body); status != http.StatusUnauthorized {
					t.Errorf("with %q: got %d %s, want 401", secret, status, answer)
				}
			}
			if diff := cmp.Diff(before, a.state.Snapshot()); diff != "" {
				t.Errorf("refused calls changed the bus:\n%s", diff)
			}
			if status, answer := a.request(t, test.secret, test.route, body); status != http.StatusOK || !strings.Contains(answer, test.want) {
				t.Errorf("got %d %s, want 200 with %s", status, answer, test.want)
			}
		})
	}
}

func TestBadRequestsSayWhy(t *testing.T) {
	a := startAdapter(t, transport.Options{})
	said, err := a.Inject(t.Context(), hello)
	if err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct{ route, secret, body, want string }{
		{"POST /v1/outbound/message", runnerToken, `{"to":`, "unexpected EOF"},
		{"POST /v1/actions/read", runnerToken, `{"messageId":"x"}`, "qa-bus message not found: x"},
		{"POST /v1/inbound/message", runnerToken, `{"accountId":"work"}`, "has no account"},
		{"POST /plugin/action", pluginKey, `{"name":"edit","args":{"text":"x","messageId":"` + said.ID + `"}}`, "only its own messages"},
	} {
		if status, answer := a.request(t, test.secret, test.route, test.body); status != http.StatusBadRequest || !strings.Contains(answer, test.want) {
			t.Errorf("%s: got %d %s, want 400 with %q", test.route, status, answer, test.want)
		}
	}
}

func TestActions(t *testing.T) {
	for _, test := range []struct{ name, args, want string }{
		{"send", `{"to":"bob","text":"hi"}`, `"conversation":{"id":"bob","kind":"direct"}`},
		{"send", `{"target":"lobby","message":"hi"}`, `"conversation":{"id":"lobby","kind":"channel"}`},
		{"send", `{"channelId":"group:crew","message":"hi","replyTo":"m1"}`, `"replyToId":"m1"`},
		{"send", `{"target":"thread:room/t1","message":"hi"}`, `"threadId":"t1"`},
		{"send", `{"to":"bob"}`, "send: give a destination"},
		{"send", `{"to":7}`, "send: json: cannot unmarshal number"},
		{"thread-create", `{"channelId":"room","title":"Plans"}`, `"target":"thread:room/thread-`},
		{"thread-reply", `{"channelId":"room","threadId":"t1","text":"hi"}`, `"threadId":"t1"`},
		{"thread-reply", `{"channelId":"room","text":"hi"}`, "give a threadId"},
		{"react", `{"messageId":"SEED","emoji":"x"}`, `"emoji":"x"`},
		{"edit", `{"messageId":"SEED","message":"new"}`, `"text":"new"`},
		{"edit", `{"messageId":"SEED"}`, "give the new text"},
		{"delete", `{"messageId":"SEED"}`, `"deleted":true`},
		{"delete", `{"messageId":"SEED","to":"dm:bob"}`, `is not in conversation "bob"`},
		{"read", `{"messageId":"SEED"}`, `{"message":{`},
		{"read", `{"to":"channel:room"}`, `{"messages":[{`},
		{"reactions", `{"messageId":"SEED"}`, `"reactions":[]`},
		{"search", `{"query":"SeeD"}`, `"text":"seed"`},
		{"search", `{"query":"seed","channelId":"lobby"}`, `{"messages":[]}`},
		{"pin", `{}`, `no action "pin": use one of delete, edit,`},
	} {
		t.Run(test.name+test.args, func(t *testing.T) {
			a := &adapter{state: bus.New()}
			seed, err := a.state.AddOutbound(bus.Outbound{To: "channel:room", Text: "seed"})
			if err != nil {
				t.Fatal(err)
			}
			var args map[string]any
			if err := json.Unmarshal([]byte(strings.ReplaceAll(test.args, "SEED", seed.ID)), &args); err != nil {
				t.Fatal(err)
			}
			payload, err := a.Action(t.Context(), test.name, args)
			got := toJSON(t, payload)
			if err != nil {
				got = err.Error()
			}
			if !strings.Contains(got, test.want) {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}

func TestResetKeepsTheRecordOfAnUnfinishedTurn(t *testing.T) {
	a := startAdapter(t, transport.Options{})
	if _, err := a.Inject(t.Context(), hello); err != nil {
		t.Fatal(err)
	}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if err := a.Reset(ended); err == nil || !strings.Contains(err.Error(), "has not finished with message") || len(a.state.Snapshot().Messages) != 1 {
		t.Errorf("got error %v and %+v", err, a.state.Snapshot().Messages)
	}
}

func TestGatewayConfigHasThePolicyAndNoSecret(t *testing.T) {
	a := startAdapter(t, transport.Options{Policy: transport.Policy{RequireGroupMention: true, SenderAllowlist: []string{"alice"}}})
	config := toJSON(t, a.GatewayConfig())
	for _, want := range []string{`"*":{"requireMention":true}`, `"allowFrom":["alice"]`, `"groupAllowFrom":["alice"]`, `"groupPolicy":"allowlist"`} {
		if !strings.Contains(config, want) {
			t.Errorf("%s lacks %s", config, want)
		}
	}
	if strings.Contains(config, runnerToken) || strings.Contains(config, pluginKey) {
		t.Errorf("%s holds a secret", config)
	}
}

func TestStartNeedsTwoSecrets(t *testing.T) {
	for _, options := range []transport.Options{{RunnerToken: "a"}, {PluginKey: "a"}, {RunnerToken: "a", PluginKey: "a"}} {
		if _, err := start(t.Context(), options); err == nil {
			t.Errorf("%+v was accepted", options)
		}
	}
}

func toJSON(t *testing.T, value any) string {
	t.Helper()
	encoded, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return string(encoded)
}
