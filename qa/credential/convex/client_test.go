package convex_test

import (
	"encoding/json"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/clawqa/clawqa/internal/testing/brokertest"
	"github.com/clawqa/clawqa/internal/testing/credentialtest"
	"github.com/clawqa/clawqa/qa/credential"
	"github.com/clawqa/clawqa/qa/credential/convex"
)

var someLease = convex.Handle{Kind: "slack", OwnerID: "lab", CredentialID: "id", Token: credential.Hide("token-1234")}

func TestRequestsFollowTheContract(t *testing.T) {
	requests := make(chan string, 3)
	client := clientOf(t, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		requests <- strings.Join([]string{r.Method, r.URL.Path, r.Header.Get("Authorization"), r.Header.Get("Content-Type"), string(body)}, " ")
	}))
	_, _ = client.Acquire(t.Context(), "slack", "lab")
	_ = client.Heartbeat(t.Context(), someLease, time.Minute)
	_ = client.Release(t.Context(), someLease)
	const headers = " Bearer " + brokertest.CISecret + " application/json "
	want := []string{
		"POST /qa-credentials/v1/acquire" + headers + `{"actorRole":"ci","heartbeatIntervalMs":30000,"kind":"slack","leaseTtlMs":1200000,"ownerId":"lab"}`,
		"POST /qa-credentials/v1/heartbeat" + headers + `{"actorRole":"ci","credentialId":"id","kind":"slack","leaseToken":"token-1234","leaseTtlMs":60000,"ownerId":"lab"}`,
		"POST /qa-credentials/v1/release" + headers + `{"actorRole":"ci","credentialId":"id","kind":"slack","leaseToken":"token-1234","ownerId":"lab"}`,
	}
	if diff := cmp.Diff(want, []string{<-requests, <-requests, <-requests}); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestReplies(t *testing.T) {
	const granted = `{"status":"ok","credentialId":"id","leaseToken":"t","payload":{}`
	for _, tc := range []struct {
		status                   int
		body, heartbeat, acquire string
	}{
		{200, granted + `}`, "ok", "ok"},
		{200, `{"status":"ok"}`, "ok", "final"},
		{204, ``, "ok", "final"},
		{200, `{}`, "final", "final"},
		{200, `null`, "final", "final"},
		{200, `<html>canary`, "final", "final"},
		{200, `{"status":"ok","payload":canary}`, "final", "final"},
		{200, `{"status":"error","message":"canary"}`, "final", "final"},
		{200, `{"status":"error","code":"LEASE_EXPIRED","message":7,"retryAfterMs":"x"}`, "LEASE_EXPIRED", "LEASE_EXPIRED"},
		{200, granted + `,"pad":"` + strings.Repeat("canary", 200_000) + `"}`, "final", "final"},
		{401, `{"status":"error","code":"AUTH_INVALID","message":"no"}`, "AUTH_INVALID", "AUTH_INVALID"},
		{404, `canary`, "final", "final"},
		{400, granted + `}`, "final", "final"},
		{500, `{"status":"error","code":"SERVER_MISCONFIGURED","message":"no"}`, "SERVER_MISCONFIGURED", "SERVER_MISCONFIGURED"},
		{500, `{"code":"canary"}`, "uncertain", "uncertain"},
		{504, ``, "uncertain", "uncertain"},
	} {
		client := answering(t, tc.status, tc.body)
		beat := client.Heartbeat(t.Context(), someLease, 0)
		_, err := client.Acquire(t.Context(), "slack", "lab")
		if outcome(beat) != tc.heartbeat || outcome(err) != tc.acquire || err != nil && strings.Contains(err.Error(), "canary") {
			t.Errorf("%d %.60s: heartbeat %v, acquire %v; want %s and %s", tc.status, tc.body, beat, err, tc.heartbeat, tc.acquire)
		}
	}
}

func TestReturnedTimingsWinAndAGrantIsNeverDropped(t *testing.T) {
	for timings, want := range map[string][2]time.Duration{
		`"leaseTtlMs":45000,"heartbeatIntervalMs":5000`: {45 * time.Second, 5 * time.Second},
		`"leaseTtlMs":"soon","heartbeatIntervalMs":-1`:  {20 * time.Minute, 30 * time.Second},
	} {
		client := answering(t, 200, `{"status":"ok","credentialId":"id","leaseToken":"t",`+timings+`}`)
		acquired, err := client.Acquire(t.Context(), "slack", "lab")
		if err != nil || [2]time.Duration{acquired.TTL, acquired.HeartbeatInterval} != want {
			t.Errorf("%s: got %+v, %v", timings, acquired, err)
		}
		if _, err := client.Credential(t.Context(), acquired); err == nil {
			t.Error("a grant with no payload gave a credential")
		}
	}
}

func TestRedirectsAreNotFollowed(t *testing.T) {
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the redirect was followed") }))
	defer elsewhere.Close()
	for _, status := range []int{302, 307} {
		err := clientOf(t, http.RedirectHandler(elsewhere.URL, status)).Release(t.Context(), someLease)
		if outcome(err) != "final" || !strings.Contains(err.Error(), "redirect") {
			t.Errorf("%d: got %v", status, err)
		}
	}
}

func TestConnectionFailures(t *testing.T) {
	untrusted := httptest.NewUnstartedServer(http.NotFoundHandler())
	untrusted.Config.ErrorLog = log.New(io.Discard, "", 0)
	untrusted.StartTLS()
	client := clientOf(t, http.NotFoundHandler(), func(s *convex.Settings) { s.BaseURL = untrusted.URL })
	expect(t, "an unknown certificate", client.Release(t.Context(), someLease), "unsent")
	untrusted.Close()
	expect(t, "a closed port", client.Release(t.Context(), someLease), "unsent")

	for _, raw := range []string{"canary\r\n\r\n", "HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n", "HTTP/1.1 200 OK\r\ncanary\r\n\r\n"} {
		err := clientOf(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			_, _ = io.Copy(io.Discard, r.Body)
			connection, _, _ := http.NewResponseController(w).Hijack()
			_, _ = io.WriteString(connection, raw)
			_ = connection.Close()
		})).Release(t.Context(), someLease)
		if outcome(err) != "uncertain" || strings.Contains(err.Error(), "canary") {
			t.Errorf("%q: got %v", raw, err)
		}
	}

	w := newWorld(t, func(s *convex.Settings) { s.HTTPTimeout = 50 * time.Millisecond })
	w.Inject(brokertest.Fault{Effect: brokertest.Slow})
	if err := w.client.Release(t.Context(), someLease); !convex.IsTransient(err) {
		t.Errorf("a slow answer gave %v", err)
	}
}

func TestBrokerMessagesAreRedacted(t *testing.T) {
	w := newWorld(t)
	added := credentialtest.New("discord", 1, 2)
	w.Inject(brokertest.Fault{Effect: brokertest.InternalError})
	_, addErr := w.admin.Add(t.Context(), added, "")
	for _, err := range []error{addErr, w.client.Heartbeat(t.Context(), someLease, 0)} {
		expect(t, "the call", err, "INTERNAL_ERROR")
		for _, secret := range append(added.SecretValues(), brokertest.CISecret, brokertest.MaintainerSecret, someLease.Token.Reveal()) {
			if strings.Contains(err.Error(), secret[:10]) || strings.Contains(err.Error(), secret[len(secret)-10:]) {
				t.Errorf("a secret is in %v", err)
			}
		}
	}
	// The secret straddles the place where a long message is cut.
	message, _ := json.Marshal("\x1b[2J\n::error::" + strings.Repeat("x", 270) + brokertest.CISecret + strings.Repeat("y", 5000))
	err := answering(t, 200, `{"status":"error","code":"X","message":`+string(message)+`}`).Release(t.Context(), someLease)
	if text := err.Error(); len(text) > 400 || strings.ContainsAny(text, "\x1b\n") || strings.Contains(text, "brokertest") {
		t.Errorf("got %q", text)
	}
}
