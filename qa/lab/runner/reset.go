package runner

import (
	"context"
	"errors"
	"fmt"
	"time"
)

const resetLimit = time.Minute

// Reset does the reset that was skipped after an attempt marked Last, so that the lab can run another attempt. Its
// error is redacted.
func (r *Runner) Reset() error {
	done := make(chan error, 1)
	r.update(func() {
		if !r.resetDue || r.workCtx.Err() != nil || r.lab.setup.Tests {
			done <- errors.New("the lab has no reset due")
			return
		}
		r.resetDue = false
		r.work.Go(func() {
			err := within(r.workCtx, resetLimit, r.reset)
			r.update(func() { r.needsReset = err != nil })
			done <- err
		})
	})
	if err := <-done; err != nil {
		return errors.New(r.redactor.String(err.Error()))
	}
	return nil
}

// reset clears the Gateway before the bus and the provider, since its last work may still write to them.
func (r *Runner) reset(ctx context.Context) error {
	l := &r.lab
	steps := []func(context.Context) error{r.awaitTurns, l.checkRooms, r.gateway().Reset, l.adapter.Reset, l.model.control.Reset}
	for _, step := range steps {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return nil
}

// awaitTurns does not wait for a turn that is held for an approval, which nobody is left to give.
func (r *Runner) awaitTurns(ctx context.Context) error {
	finished := r.lab.adapter.WaitFinished
	if within(ctx, time.Second, finished) == nil {
		return nil
	}
	if held, _ := r.gateway().Client().ApprovalPending(ctx); held {
		return errors.New("a turn waits for an approval")
	}
	return finished(ctx)
}

// checkRooms fails if the channel's plugin may be keeping a message, which it would add to a room's next turn.
func (l *labParts) checkRooms(context.Context) error {
	if channel, keeps := l.adapter.(interface{ Overheard() string }); keeps {
		if room := channel.Overheard(); room != "" {
			return fmt.Errorf("the bot overheard the last message in %q, and would show it to the model in the next scenario", room)
		}
	}
	return nil
}
