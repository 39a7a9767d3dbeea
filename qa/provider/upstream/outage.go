package upstream

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/clawqa/clawqa/internal/redact"
	"github.com/clawqa/clawqa/qa/verdict"
)

const (
	// maxStreak is how many failures in a row a success can make up for. It is below the Gateway's own number of
	// retries, so that success belongs to the same turn.
	maxStreak = 3
	// maxQuoteBytes of an answer are masked, and only then cut to maxMessageRunes.
	maxQuoteBytes   = 16 << 10
	maxMessageRunes = 600
)

// outageTracker records how the calls to each model end, to tell a model's outage from a Gateway's fault.
type outageTracker struct {
	redactor *redact.Redactor

	mu sync.Mutex
	// streaks holds, by model, the failures since its last success.
	streaks map[string][]string
	fatal   *verdict.Failure
	// inFlight holds a channel for each call, which closes when it ends, and the limit of its silence.
	inFlight map[chan struct{}]time.Duration
}

// callResult is how a call ended. The zero value says nothing about the model.
type callResult struct {
	answered bool
	fault    string
	// fatalReason is set if no retry can help.
	fatalReason string
}

func (w *outageTracker) failure(reason, message string) *verdict.Failure {
	words := strings.Join(strings.Fields(w.redactor.String(message)), " ")
	return &verdict.Failure{Reason: reason, Message: fmt.Sprintf("%.*s", maxMessageRunes, words)}
}

func (w *outageTracker) begin(model string, limit time.Duration) (end func(callResult)) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.inFlight == nil {
		w.inFlight, w.streaks = map[chan struct{}]time.Duration{}, map[string][]string{}
	}
	done := make(chan struct{})
	w.inFlight[done] = limit
	return func(e callResult) {
		w.mu.Lock()
		defer w.mu.Unlock()
		defer close(done)
		delete(w.inFlight, done)
		switch {
		case w.fatal != nil:
		case e.fatalReason != "":
			w.fatal = w.failure(e.fatalReason, model+" "+e.fault)
		case e.answered:
			delete(w.streaks, model)
		case e.fault != "":
			if w.streaks[model] = append(w.streaks[model], e.fault); len(w.streaks[model]) > maxStreak {
				w.fatal = w.failure(verdict.ReasonProviderUnavailable, fmt.Sprintf("%s failed %d times in a row; last it %s", model, maxStreak+1, e.fault))
			}
		}
	}
}

// cut records a reply that the relay itself lost, which no retry makes good.
func (w *outageTracker) cut(err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.fatal = cmp.Or(w.fatal, w.failure(verdict.ReasonProviderUnavailable, err.Error()))
}

// Health returns a *verdict.Failure once a model has failed in a way that no later answer makes good.
func (w *outageTracker) Health() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.fatal != nil {
		return w.fatal
	}
	return nil
}

// Outage waits for the turns in flight, and returns the failure of a model that has not answered since, or nil.
func (w *outageTracker) Outage(ctx context.Context) *verdict.Failure {
	w.mu.Lock()
	inFlight := maps.Clone(w.inFlight)
	w.mu.Unlock()
	for done, limit := range inFlight {
		select {
		case <-done:
		case <-ctx.Done():
		case <-time.After(limit + time.Second): // It would have ended by now, had it been silent.
		}
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.fatal != nil || len(w.streaks) == 0 {
		return w.fatal
	}
	model := slices.Min(slices.Collect(maps.Keys(w.streaks)))
	faults := w.streaks[model]
	return w.failure(verdict.ReasonProviderUnavailable, model+" "+faults[len(faults)-1])
}
