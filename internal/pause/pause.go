// Package pause is a sleep that its context can end.
package pause

import (
	"context"
	"time"
)

// For returns nil after d, or the cause of ctx's end before that.
func For(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
