package pause

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"
)

func TestAPauseEndsWithItsTimeOrItsContext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		late := errors.New("too late")
		ctx, cancel := context.WithTimeoutCause(t.Context(), 90*time.Second, late)
		defer cancel()
		if err := For(ctx, time.Minute); err != nil {
			t.Errorf("the first minute gave %v", err)
		}
		if err := For(ctx, time.Minute); !errors.Is(err, late) {
			t.Errorf("the second minute gave %v, want the context's cause", err)
		}
	})
}
