package flow

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/clawqa/clawqa/qa/verdict"
)

// millis is a time as flows give it.
type millis float64

// or returns the time, or fallback milliseconds if none was given.
func (m millis) or(fallback millis) time.Duration {
	if m <= 0 {
		m = fallback
	}
	// No flow runs for a day, and more would overflow.
	return time.Duration(min(m, 86_400_000) * millis(time.Millisecond))
}

// timeout is the error of a wait that ran out.
type timeout struct {
	limit time.Duration
	what  string
}

func (t *timeout) Error() string {
	return fmt.Sprintf("timed out after %dms waiting for %s", t.limit.Milliseconds(), t.what)
}

// notYet is what a poll saw in place of what it is waiting for. The last one explains a timeout.
type notYet string

func (n notYet) Error() string { return string(n) }

// within gives work a deadline. However work then fails, the error names the wait.
func within(ctx context.Context, limit time.Duration, what string, work func(context.Context) error) error {
	expired := &timeout{limit, what}
	ctx, cancel := context.WithTimeoutCause(ctx, limit, expired)
	defer cancel()
	err := work(ctx)
	if err == nil || ctx.Err() == nil || errors.Is(err, context.Cause(ctx)) {
		return err
	}
	if seen, ok := errors.AsType[notYet](err); ok && seen != "" && !verdict.IsFailure(context.Cause(ctx)) {
		return fmt.Errorf("%w; %s", context.Cause(ctx), string(seen))
	}
	return context.Cause(ctx)
}

// poll repeats try while it returns a notYet. The deadline also ends a try that stalls.
func poll(ctx context.Context, limit, every time.Duration, what string, try func(context.Context) error) error {
	return pollOrWake(ctx, limit, every, func() <-chan struct{} { return nil }, what, try)
}

// pollOrWake is poll that also tries again as soon as the channel from changed closes.
func pollOrWake(ctx context.Context, limit, every time.Duration, changed func() <-chan struct{}, what string, try func(context.Context) error) error {
	return within(ctx, limit, what, func(ctx context.Context) error {
		var last notYet
		for {
			change := changed()
			err := try(ctx)
			seen, again := errors.AsType[notYet](err)
			switch {
			case err != nil && ctx.Err() != nil:
				return last
			case !again:
				return err
			}
			last = seen
			select {
			case <-ctx.Done():
				return last
			case <-change:
			case <-time.After(every):
			}
		}
	})
}
