package verdict

import (
	"context"
	"fmt"
)

// Failuref returns a *Failure with that reason.
func Failuref(reason, format string, args ...any) error {
	return &Failure{Reason: reason, Message: fmt.Sprintf(format, args...)}
}

// WithReason makes a *Failure with that reason of err, unless it is nil, has a reason already, or came because ctx has ended.
func WithReason(ctx context.Context, reason string, err error) error {
	if err == nil || ctx.Err() != nil || IsFailure(err) {
		return err
	}
	return &Failure{Reason: reason, Message: err.Error()}
}
