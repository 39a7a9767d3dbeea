package runner

import (
	"net/http"
	"sync/atomic"
	"testing"

	"github.com/clawqa/clawqa/internal/testing/httpxtest"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/verdict"
)

const turnPath = "/v1/responses"

// labWithTurns returns a ready lab in whose provider a handler takes the turns.
func labWithTurns(t *testing.T, turn http.HandlerFunc) *testLab {
	t.Helper()
	l := newLab(t, "")
	l.turn.Store(&turn)
	return l.configure(labapi.Config{}).ready()
}

// takingTurns gives the model's turns to the handler that turn holds, if it holds one.
func takingTurns(turn *atomic.Pointer[http.HandlerFunc], model http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, request *http.Request) {
		if handler := turn.Load(); handler != nil && request.URL.Path == turnPath {
			(*handler)(w, request)
		} else {
			model.ServeHTTP(w, request)
		}
	}
}

func TestEveryReplyIsWholeUnderLoad(t *testing.T) {
	l := labWithTurns(t, httpxtest.Serve)
	httpxtest.ExpectWhole(t, l.lab.model.url+turnPath)
	if l.workCtx.Err() != nil {
		t.Errorf("the lab failed: %v", l.until(func(labapi.State) bool { return true }).Failure)
	}
}

func TestACutReplyOfTheMockEndsASilenceAsAnError(t *testing.T) {
	l := labWithTurns(t, func(w http.ResponseWriter, request *http.Request) {
		httpxtest.Serve(w, request)
		panic(http.ErrAbortHandler)
	})
	id := l.startSilence()
	eventually(t, "the provider was reached", l.lab.model.reached.Load)
	httpxtest.Post(t, l.lab.model.url+turnPath)
	expect(t, l.outcome(id), verdict.Error, verdict.ReasonProviderUnavailable, "a reply was cut in clawqa's own proxy")
}
