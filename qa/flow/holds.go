package flow

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"time"

	"github.com/dop251/goja"

	"github.com/clawqa/clawqa/qa/flow/script"
)

// holdLimit is longer than any flow.
const holdLimit = time.Hour

// holdContinuation has the mock keep back its answer to a session's next tool result. The reset between scenarios ends a hold,
// so the flow's signal is not needed.
func (s *session) holdContinuation(ctx context.Context, session required, _ unused) (script.Builder, error) {
	ask := func(ctx context.Context, method, path string) (json.RawMessage, error) {
		answer, err := s.send(ctx, holdLimit, request{method: method, url: s.Lane.MockURL + "/debug/hold" + path + "?session=" + url.QueryEscape(string(session))})
		if err == nil && answer.status != http.StatusOK {
			err = mistake("the mock cannot hold the session %s: %s", session, answer.body)
		}
		return answer.body, err
	}
	_, err := ask(ctx, http.MethodPut, "")
	return build(func() goja.Value {
		reached := s.loop.Go(func(ctx context.Context) (any, error) {
			held, err := ask(ctx, http.MethodGet, "/reached")
			if string(held) == "null" {
				err = errors.New("the hold was ended before a request reached it")
			}
			return held, err
		})
		release := s.blockingFunc("release", func(ctx context.Context) error {
			_, err := ask(ctx, http.MethodPost, "/release")
			return err
		})
		// A flow that cancels the hold has no more use for the promise.
		ignore := s.loop.VM.ToValue(func() {})
		s.loop.Call(reached.ToObject(s.loop.VM).Get("catch"), reached, ignore)
		return s.object(params{"reached": reached, "release": release, "cancel": release})
	}), err
}
