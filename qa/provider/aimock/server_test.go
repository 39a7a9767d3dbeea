//go:build gateway

package aimock_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/internal/testing/vendortest"
	"github.com/clawqa/clawqa/qa/local"
	"github.com/clawqa/clawqa/qa/openclaw/wording"
	"github.com/clawqa/clawqa/qa/provider"
	"github.com/clawqa/clawqa/qa/provider/aimock"
	"github.com/clawqa/clawqa/qa/provider/upstream"
	"github.com/clawqa/clawqa/qa/verdict"
)

// served is the real AIMock, as a lab's provider pod serves it.
type served struct {
	provider.Control
	t *testing.T
}

func serve(t *testing.T, setup provider.Setup) (served, error) {
	t.Helper()
	packages, findErr := local.FindPackages(t.Context(), t.Output())
	p, lookupErr := provider.Lookup(aimock.Mode)
	must(t, findErr, lookupErr)
	server := p.NewServer(packages)
	listening := httptest.NewServer(server)
	t.Cleanup(func() {
		listening.Close()
		must(t, server.Close())
	})
	s := served{provider.Control{Client: listening.Client(), BaseURL: listening.URL}, t}
	return s, s.Start(t.Context(), setup)
}

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func user(text string) any { return map[string]any{"role": "user", "content": text} }

var (
	runtimeContext = user(wording.ContextOpening + "\n" + wording.ContextBegin + "\nsession 7\n" + wording.ContextEnd)
	toolCall       = map[string]any{"type": "function_call", "call_id": "call_1", "name": "read", "arguments": `{"path":"a"}`}
	toolResult     = map[string]any{"type": "function_call_output", "call_id": "call_1", "output": "cargo: 12"}
)

// ask sends a turn as the Gateway does, with headers that must have no effect, and returns its record.
func (s served) ask(input ...any) (record struct {
	Status                        int
	Fault, Reply, PlannedToolName string
}) {
	s.t.Helper()
	body, err := json.Marshal(map[string]any{
		"model": "gpt-5.5", "stream": true, "input": append(input, runtimeContext), "tools": []any{map[string]any{"type": "function", "name": "read"}},
	})
	must(s.t, err)
	request, err := http.NewRequestWithContext(s.t.Context(), http.MethodPost, s.BaseURL+"/v1/responses?testId=mine", bytes.NewReader(body))
	must(s.t, err)
	request.Header.Set("X-AIMock-Chaos-RateLimit", "0")
	request.Header.Set("X-AIMock-Strict", "true")
	response, err := s.Client.Do(request)
	must(s.t, err)
	_, err = io.Copy(io.Discard, response.Body)
	must(s.t, err, response.Body.Close(), s.Get(s.t.Context(), "/debug/last-request", &record))
	return record
}

func (s served) account() provider.Account {
	s.t.Helper()
	account, err := s.Account(s.t.Context())
	must(s.t, err)
	return account
}

func equal(t *testing.T, what string, want, got any) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func TestAToolCallIsNotRepeatedAfterItsResult(t *testing.T) {
	const call = `{"match":{"userMessage":"cargo"},"response":{"toolCalls":[{"name":"read","arguments":{"path":"a"}}]}}`
	s, err := serve(t, provider.Setup{})
	must(t, err, s.LoadRules(t.Context(), []byte(`{"fixtures":[`+call+`,{"match":{"userMessage":"cargo"},"response":{"content":"Twelve."}}]}`)))
	asked := user("[Thu 2026-12-31 22:00 UTC] Count the cargo")
	for range 2 {
		equal(t, "the first answer", "read", s.ask(asked).PlannedToolName)
		equal(t, "the answer to the result", "Twelve.", s.ask(asked, toolCall, toolResult).Reply)
	}
	equal(t, "the failure", (*verdict.Failure)(nil), s.account().Failure)

	must(t, s.LoadRules(t.Context(), []byte(`{"fixtures":[`+call+`]}`)))
	equal(t, "the first answer", "read", s.ask(asked).PlannedToolName)
	equal(t, "with no text to follow", http.StatusNotFound, s.ask(asked, toolCall, toolResult).Status)
	equal(t, "the failure", &verdict.Failure{
		Reason: verdict.ReasonFixtureMissing, Message: "no fixture answers request 6 (gpt-5.5) after a tool's result. Prompt: Count the cargo",
	}, s.account().Failure)

	must(t, s.Reset(t.Context()))
	equal(t, "with no fixture at all", aimock.DefaultAnswer, s.ask(asked).Reply)
	equal(t, "the failure after a reset", (*verdict.Failure)(nil), s.account().Failure)
}

func TestChaosOutlastsAResetAndTheCallersHeaders(t *testing.T) {
	s, err := serve(t, provider.Setup{Settings: provider.Settings{Chaos: v1alpha1.Chaos{RateLimitPercent: 100}}})
	must(t, err, s.Reset(t.Context()))
	got := s.ask(user("hi"))
	equal(t, "the answer", []any{http.StatusTooManyRequests, "rateLimit"}, []any{got.Status, got.Fault})
}

func TestARecordingHasNoFailureAndNoKeyAndReplaysAtAnotherTime(t *testing.T) {
	vendor := vendortest.New(t, `{rules: [{match: {prompt: cargo}, calls: [{tool: read, args: {path: a}}], reply: Twelve.}]}`)
	recording, err := serve(t, provider.Setup{
		Settings: provider.Settings{Record: true, Model: "acme/gpt-5.5", BaseURL: vendor.URL, API: upstream.Responses},
		Keys:     map[string]string{"acme": vendortest.Key},
	})
	must(t, err)
	asked := user("[Thu 2026-12-31 22:00 UTC] Count the cargo")
	vendor.Break(func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "busy", http.StatusServiceUnavailable) })
	recording.ask(asked)
	if failure := recording.account().Failure; failure == nil || !strings.Contains(failure.Message, "503") {
		t.Errorf("an outage gave %v", failure)
	}
	vendor.Mend()
	recording.ask(asked)
	recording.ask(asked, toolCall, toolResult)
	account := recording.account()
	if file := string(account.Files[aimock.RecordingFile]); account.Failure != nil || strings.Contains(file, vendortest.Key) || strings.Count(file, `"match"`) != 2 {
		t.Fatalf("got %v and:\n%s", account.Failure, file)
	}

	replay, err := serve(t, provider.Setup{Fixtures: account.Files})
	must(t, err)
	asked = user("[Fri 2027-01-01 09:00 UTC] Count the cargo")
	equal(t, "the call", "read", replay.ask(asked).PlannedToolName)
	equal(t, "the text", "Twelve.", replay.ask(asked, toolCall, toolResult).Reply)
	equal(t, "turns that reached the vendor", int32(2), vendor.Turns.Load())
}

func TestAFixtureThatAIMockRefusesIsNamed(t *testing.T) {
	_, err := serve(t, provider.Setup{Fixtures: map[string][]byte{"bad.yaml": []byte("fixtures: [{match: {}, response: {contnet: hi}}]")}})
	if failure, ok := errors.AsType[*verdict.Failure](err); !ok || failure.Reason != verdict.ReasonConfigRejected || !strings.Contains(failure.Message, "bad.yaml") {
		t.Errorf("got %v", err)
	}
}
