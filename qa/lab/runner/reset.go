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
	steps := []func(context.Context) error{l.adapter.WaitFinished, l.checkRooms, r.gateway().Reset, l.adapter.Reset, l.model.control.Reset}
	for _, step := range steps {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return nil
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
