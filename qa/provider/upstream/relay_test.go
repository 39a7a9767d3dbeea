package upstream_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/clawqa/clawqa/internal/testing/vendortest"
	"github.com/clawqa/clawqa/qa/openclaw/wording"
	"github.com/clawqa/clawqa/qa/provider"
	"github.com/clawqa/clawqa/qa/provider/upstream"
	"github.com/clawqa/clawqa/qa/verdict"
)

const turn = `{"model":"big","stream":true,"input":"hi","tools":[{"name":"read"}]}`

func openRelay(t *testing.T, vendor *vendortest.Vendor, key string, silence time.Duration) (*upstream.Relay, error) {
	t.Helper()
	service, err := upstream.Resolve(provider.Settings{Model: "acme/big", BaseURL: vendor.URL})
	if err != nil {
		t.Fatal(err)
	}
	service.Silence = silence
	return upstream.NewRelay(t.Context(), service, map[string]string{"acme": key})
}

func ask(ctx context.Context, relay http.Handler, route, body string) *httptest.ResponseRecorder {
	request := httptest.NewRequestWithContext(ctx, http.MethodPost, upstream.Prefix+"acme/v1/"+route, strings.NewReader(body))
	request.Header.Set("Authorization", "Bearer "+vendortest.Key)
	answer := httptest.NewRecorder()
	relay.ServeHTTP(answer, request)
	return answer
}

func status(code int) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "sorry", code) }
}

func stream(text string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		_, _ = io.WriteString(w, text)
	}
}

func expectFailure(t *testing.T, got *verdict.Failure, reason, message string) {
	t.Helper()
	if reason == "" && got == nil {
		return
	}
	if got == nil || reason == "" || got.Reason != reason || !strings.Contains(got.Message, message) || strings.Contains(got.Message, vendortest.Key) {
		t.Errorf("got %#v, want %q with %q and no key", got, reason, message)
	}
}

func TestATurnWithNoAnswerIsAnOutage(t *testing.T) {
	const unavailable, refused = verdict.ReasonProviderUnavailable, verdict.ReasonCredentialInvalid
	var answer http.HandlerFunc
	type turns = []http.HandlerFunc
	for name, c := range map[string]struct {
		turns           turns
		reason, message string
	}{
		"answered":            {turns: turns{answer}},
		"answered by a retry": {turns: turns{status(429), status(500), status(400), answer}},
		"completions":         {turns: turns{stream("data: {\"choices\":[{\"finish_reason\":\"stop\"}]}\r\n\r\n")}},
		"messages":            {turns: turns{stream("event: message_stop\ndata: {}\n\n")}},
		"not retried":         {turns{answer, status(429)}, unavailable, "acme/big at 127.0.0.1"},
		"answered too late":   {turns{status(500), status(500), status(500), status(503), answer}, unavailable, "4 times in a row; last it answered 503"},
		"key revoked":         {turns{vendortest.Refuse, answer}, refused, "401 Unauthorized: Incorrect API key"},
		"no such model":       {turns{status(404), answer}, unavailable, "404"},
		"cut":                 {turns{stream("data: {\"choices\":[{\"finish_reason\":null}]}\n\n")}, unavailable, "broke off"},
		"error in a stream":   {turns{stream("event: error\ndata: {\"code\":\"insufficient_quota\"}\n\ndata: [DONE]\n\n")}, unavailable, "insufficient_quota"},
		"dropped":             {turns{func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }}, unavailable, "gave no answer"},
		"a web page":          {turns{status(200)}, unavailable, "neither JSON nor a stream"},
	} {
		t.Run(name, func(t *testing.T) {
			vendor := vendortest.New(t, "")
			relay, err := openRelay(t, vendor, vendortest.Key, time.Minute)
			if err != nil {
				t.Fatal(err)
			}
			for _, fault := range c.turns {
				if vendor.Mend(); fault != nil {
					vendor.Break(fault)
				}
				ask(t.Context(), relay, "responses", turn)
			}
			expectFailure(t, relay.Outage(t.Context()), c.reason, c.message)
		})
	}
}

func TestOnlyTheSameModelsTurnMakesAFailureGood(t *testing.T) {
	vendor := vendortest.New(t, "")
	relay, err := openRelay(t, vendor, vendortest.Key, time.Minute)
	if err != nil {
		t.Fatal(err)
	}
	recap := `{"model":"big","instructions":"` + wording.RecapOpening + `","input":"hi"}`
	vendor.Break(status(404))
	ask(t.Context(), relay, "embeddings", `{"model":"small"}`)
	ask(t.Context(), relay, "responses", recap)
	expectFailure(t, relay.Outage(t.Context()), "", "")

	ctx, giveUp := context.WithCancel(t.Context())
	defer giveUp()
	vendor.Break(func(w http.ResponseWriter, r *http.Request) { giveUp(); vendortest.Hang(w, r) })
	ask(ctx, relay, "responses", turn)
	vendor.Mend()
	ask(t.Context(), relay, "responses", recap)
	ask(t.Context(), relay, "responses", strings.Replace(turn, "big", "other", 1))
	expectFailure(t, relay.Outage(t.Context()), verdict.ReasonProviderUnavailable, "when the Gateway gave up")
}

func TestARelayDoesNotOpenWithAWrongKeyOrASilentServer(t *testing.T) {
	vendor := vendortest.New(t, "")
	_, err := openRelay(t, vendor, vendortest.Key+"-old", time.Minute)
	failure, _ := errors.AsType[*verdict.Failure](err)
	expectFailure(t, failure, verdict.ReasonCredentialInvalid, "refused the key with 401")

	vendor.Break(vendortest.Hang)
	_, err = openRelay(t, vendor, vendortest.Key, time.Millisecond)
	failure, _ = errors.AsType[*verdict.Failure](err)
	expectFailure(t, failure, verdict.ReasonProviderUnavailable, "sent nothing for 1ms")
}

func TestARelayStaysUnderItsVendorsRootAndAddsNoKey(t *testing.T) {
	vendor := vendortest.New(t, "")
	relay, err := openRelay(t, vendor, vendortest.Key, time.Minute)
	if err != nil {
		t.Fatal(err)
	}
	if got := ask(t.Context(), relay, "%2e%2e/debug/reset", "").Code; got != http.StatusNotFound {
		t.Errorf("a path outside the root got %d", got)
	}
	answer := httptest.NewRecorder()
	relay.ServeHTTP(answer, httptest.NewRequestWithContext(t.Context(), http.MethodGet, upstream.Prefix+"acme/v1/models", nil))
	if answer.Code != http.StatusUnauthorized {
		t.Errorf("a request with no key got %d", answer.Code)
	}
}
