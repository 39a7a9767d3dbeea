package link

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/clawqa/clawqa/internal/pause"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/verdict"
)

const (
	firstRetry = 50 * time.Millisecond
	lastRetry  = 2 * time.Second
)

// Link is the client of one runner, with the runner's last known state.
type Link struct {
	*labapi.Client
	lab    types.UID
	clock  clock.PassiveClock
	cancel context.CancelFunc
	view   atomic.Pointer[View]
}

// View is what is known of a runner. It is never modified.
type View struct {
	// State is zero until the runner has answered.
	labapi.State
	// Outcomes holds the finished attempts. They are fetched at once, since an evicted runner has only seconds left.
	Outcomes map[string]labapi.Outcome
	// Err is why the latest poll failed, and SilentSince is when the present series of failures began.
	Err         error
	SilentSince time.Time
}

// Silence is how long the runner has not answered; zero if it does.
func (v View) Silence(now time.Time) time.Duration {
	if v.Err == nil {
		return 0
	}
	return now.Sub(v.SilentSince)
}

func newLink(client *labapi.Client, lab types.UID, clock clock.PassiveClock, cancel context.CancelFunc) *Link {
	link := &Link{Client: client, lab: lab, clock: clock, cancel: cancel}
	link.view.Store(&View{})
	return link
}

// View returns the latest view. A nil link has an empty one.
func (l *Link) View() View {
	if l == nil {
		return View{}
	}
	return *l.view.Load()
}

func (l *Link) poll(ctx context.Context, tellLab, tellAttempt func()) {
	defer l.Close()
	delay := firstRetry
	for ctx.Err() == nil {
		before := l.View()
		after := l.next(ctx, before)
		l.view.Store(&after)
		if (after.Err == nil) != (before.Err == nil) && ctx.Err() == nil {
			log.FromContext(ctx).Info("the runner stopped or started answering", "answers", after.Err == nil)
		}
		if after.Phase != before.Phase || (after.Err == nil) != (before.Err == nil) || !reflect.DeepEqual(after.Stages, before.Stages) {
			tellLab()
		}
		if after.Phase != before.Phase || hasNewOutcome(before, after) {
			tellAttempt()
		}
		if after.Err == nil {
			delay = firstRetry
			continue
		}
		_ = pause.For(ctx, delay)
		delay = min(2*delay, lastRetry)
	}
}

func (l *Link) next(ctx context.Context, before View) View {
	after := before.Revision
	if before.Err != nil {
		after = 0 // Do not long-poll: any answer shows that the runner is back.
	}
	state, err := l.State(ctx, after)
	outcomes := map[string]labapi.Outcome{}
	for id, attempt := range state.Attempts {
		if outcome, known := before.Outcomes[id]; known {
			outcomes[id] = outcome
		} else if attempt.Done && err == nil {
			outcomes[id], err = l.collect(ctx, id)
		}
	}
	if err == nil {
		return View{State: state, Outcomes: outcomes}
	}
	if before.Err == nil {
		before.SilentSince = l.clock.Now()
	}
	before.Err = err
	return before
}

// collect fetches an outcome, and turns anything but a complete result of this very attempt into an Error.
func (l *Link) collect(ctx context.Context, id string) (labapi.Outcome, error) {
	outcome, err := l.Outcome(ctx, id)
	switch {
	case errors.Is(err, labapi.ErrMalformed) || errors.Is(err, labapi.ErrNoOutcome):
	case err != nil:
		return outcome, err
	case outcome.AttemptID != id:
		err = errors.New("it belongs to another attempt")
	default:
		if err = outcome.Result.Complete(); err == nil {
			return outcome, nil
		}
	}
	log.FromContext(ctx).Info("replaced an unusable result with an Error", "attempt", id)
	return labapi.Outcome{AttemptID: id, Result: verdict.Result{
		Phase: verdict.Error, Reason: verdict.ReasonResultInvalid, Message: fmt.Sprintf("the runner's result cannot be used: %v", err),
	}}, nil
}

func hasNewOutcome(before, after View) bool {
	for id := range after.Outcomes {
		if _, known := before.Outcomes[id]; !known {
			return true
		}
	}
	return false
}
