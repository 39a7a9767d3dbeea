package flow

import (
	"context"
	"errors"
	"time"

	"github.com/clawqa/clawqa/internal/pause"
)

// finishTurns returns once the Gateway has answered or dropped all that the flow has sent.
func (s *session) finishTurns(ctx context.Context, limit time.Duration, when string) error {
	s.Saboteur.finishChatter()
	return within(ctx, limit, "the Gateway to finish its turns "+when, func(ctx context.Context) error {
		if err := s.Transport.WaitTaken(ctx); err != nil {
			return err
		}
		if err := s.awaitIngress(ctx, limit); err != nil {
			return err
		}
		if err := s.Transport.WaitFinished(ctx); err != nil {
			return err
		}
		return s.awaitOpenRuns(ctx, limit)
	})
}

// awaitIdle waits for work that the Gateway gave itself, such as a retry of a reply, which the transport
// knows nothing of.
func (s *session) awaitIdle(ctx context.Context, limit time.Duration) error {
	return poll(ctx, limit, pollInterval, "the Gateway to go idle", func(ctx context.Context) error {
		work, err := s.Gateway.ActiveWork(ctx)
		if err != nil {
			return keepWaiting(err)
		}
		if work != "" {
			return notYet(work)
		}
		return nil
	})
}

// isBusy reports whether the Gateway may still be at work.
func (s *session) isBusy(ctx context.Context) bool {
	if within(ctx, time.Second, "the turns to end", s.Transport.WaitFinished) != nil {
		return true
	}
	work, err := s.Gateway.ActiveWork(ctx)
	return err != nil || work != ""
}

// wasAtWork is isBusy, and also true if the bot speaks while it is asked.
func (s *session) wasAtWork(ctx context.Context) bool {
	cursor := s.Transport.State().Cursor()
	return s.isBusy(ctx) || len(sentAfter(s.snapshot(), cursor)) > 0
}

// assertedTooSoon reports whether the flow has waited for nothing since its last message, whose answer was still to come.
func (s *session) assertedTooSoon(ctx context.Context) bool {
	last := s.stimuli.last()
	answered := func() bool { return len(sentAfter(s.snapshot(), last.cursor)) > 0 }
	s.mu.Lock()
	runsEnded := last.byCall && len(s.openRuns) == 0
	s.mu.Unlock()
	return last.text != "" && !last.checked && !runsEnded && !answered() && (s.isBusy(ctx) || answered())
}

func isTimeout(err error) bool {
	_, is := errors.AsType[*timeout](err)
	return is
}

// waitPastFirstTurn runs a wait with the flow's limit. The default limit, for a flow that gives none, counts from the
// first answer of the model since the Gateway started, since loading what a turn needs can take longer than that.
func (s *session) waitPastFirstTurn(ctx context.Context, limit, fallback millis, wait func(time.Duration) error) error {
	began := time.Now()
	first := wait(limit.or(fallback))
	for err := first; limit <= 0 && isTimeout(err) && time.Since(began) < replyTimeout.or(0); {
		answeredAt, known := s.client(rpcTimeout).FirstModelAnswer(ctx)
		more := time.Second
		switch {
		case !known:
			return first
		case !answeredAt.IsZero():
			if more = time.Until(answeredAt.Add(fallback.or(0))); more <= 0 {
				return first
			}
		case !s.isBusy(ctx):
			if err = wait(more); isTimeout(err) {
				return first
			}
			return err
		}
		if err = wait(more); !isTimeout(err) {
			return err
		}
	}
	return first
}

const watchInterval = 300 * time.Millisecond

// watchWait ends a wait that need not run out: one for the answer to a request that the mock has no rule for,
// and one in a sabotaged run. Call done when the wait has ended.
func (s *session) watchWait(ctx context.Context, line int) (_ context.Context, done func()) {
	began := time.Now()
	ctx, stop := context.WithCancelCause(ctx)
	go func() {
		for pause.For(ctx, watchInterval) == nil {
			if m, err := s.readMisses(ctx); err == nil {
				if miss, found := gap(m.ofLastStimulus()); found {
					stop(s.ruleMissing(m, miss))
				}
			}
			if err := s.giveUpEarly(ctx, line, time.Since(began)); err != nil {
				stop(err)
			}
		}
	}()
	return ctx, func() {
		stop(nil)
		s.Saboteur.waited(line, time.Since(began))
	}
}
