package aimock

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/clawqa/clawqa/internal/testing/httpxtest"
)

// inFrontOf returns a Server with a handler in AIMock's place, and the URL of its turns.
func inFrontOf(t *testing.T, handler http.HandlerFunc) (*Server, string) {
	t.Helper()
	behind := httptest.NewServer(handler)
	t.Cleanup(behind.Close)
	s := newServer()
	s.process = &process{url: &url.URL{Scheme: "http", Host: behind.Listener.Addr().String()}, exited: t.Context()}
	front := httptest.NewServer(s)
	t.Cleanup(front.Close)
	return s, front.URL + "/v1/responses"
}

func TestEveryReplyIsWholeUnderLoad(t *testing.T) {
	_, url := inFrontOf(t, httpxtest.Serve)
	httpxtest.ExpectWhole(t, url)
}

func TestOurOwnCutSpoilsTheHealthAndAIMocksDoesNot(t *testing.T) {
	s, url := inFrontOf(t, func(_ http.ResponseWriter, request *http.Request) {
		// AIMock reads a request before it hangs up. A hang-up while it is being written cannot be told from a cut of ours.
		_, _ = io.Copy(io.Discard, request.Body)
		panic(http.ErrAbortHandler)
	})
	if got := httpxtest.Post(t, url); !strings.HasSuffix(got, "EOF") || s.Health() != nil {
		t.Errorf("AIMock's cut gave %s, and the health %v", got, s.Health())
	}
	s, url = inFrontOf(t, httpxtest.Serve)
	httpxtest.CloseEarly(s.transport)
	if got := httpxtest.Post(t, url); s.Health() == nil {
		t.Errorf("our cut gave %s, and left the server healthy", got)
	}
}
