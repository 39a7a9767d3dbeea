package convex_test

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	"github.com/clawqa/clawqa/internal/testing/brokertest"
	"github.com/clawqa/clawqa/qa/credential"
	"github.com/clawqa/clawqa/qa/credential/convex"
)

// world is a broker on loopback, with a clock that only the test moves.
type world struct {
	*brokertest.Broker
	t       *testing.T
	elapsed atomic.Int64
	client  *convex.Client
	admin   *convex.Client
}

func newWorld(t *testing.T, edits ...func(*convex.Settings)) *world {
	w := &world{t: t}
	w.Broker = brokertest.New(func() time.Time { return time.Unix(1_800_000_000, w.elapsed.Load()) })
	w.client = clientOf(t, w.Broker, edits...)
	w.admin = clientOf(t, w.Broker, func(s *convex.Settings) {
		s.Role, s.Secret = convex.RoleMaintainer, credential.Hide(brokertest.MaintainerSecret)
	})
	return w
}

func clientOf(t *testing.T, handler http.Handler, edits ...func(*convex.Settings)) *convex.Client {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	settings, err := convex.SettingsFromEnv(func(name string) string { return brokertest.Env(server.URL)[name] })
	if err != nil {
		t.Fatal(err)
	}
	for _, edit := range edits {
		edit(&settings)
	}
	return convex.New(settings, nil)
}

// answering returns a client of a server that always gives one reply.
func answering(t *testing.T, status int, body string) *convex.Client {
	return clientOf(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}))
}

func (w *world) pass(d time.Duration) { w.elapsed.Add(int64(d)) }

func (w *world) acquire(kind, owner string) convex.Acquired {
	w.t.Helper()
	acquired, err := w.client.Acquire(w.t.Context(), kind, owner)
	if err != nil {
		w.t.Fatal(err)
	}
	return acquired
}

// outcome sums an error up as "ok", the broker's code, or what a caller may do about it.
func outcome(err error) string {
	var failed *convex.Error
	switch {
	case err == nil:
		return "ok"
	case !errors.As(err, &failed):
		return err.Error()
	case failed.Code != "" && !failed.Transient:
		return failed.Code
	case failed.Transient && failed.MayHaveArrived:
		return "uncertain"
	case failed.Transient:
		return "unsent"
	}
	return "final"
}

func expect(t *testing.T, what string, err error, want string) {
	t.Helper()
	if got := outcome(err); got != want {
		t.Errorf("%s: got %s (%v), want %s", what, got, err, want)
	}
}
