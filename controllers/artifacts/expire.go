package artifacts

import (
	"context"
	"errors"
	"time"

	"github.com/clawqa/clawqa/controllers/children"
)

// ExpireEarlier deletes the artifacts of each run before the scope's that stored its last one by the cutoff.
// It returns how far the cutoff must move for the next run to go, or zero if none is left.
func (s *Store) ExpireEarlier(ctx context.Context, scope children.Scope, cutoff time.Time) (next time.Duration, err error) {
	parts, err := s.list(ctx, scope)
	left := map[int64]time.Duration{}
	for _, part := range parts {
		run := children.RunOf(&part)
		left[run] = max(left[run], part.CreationTimestamp.Sub(cutoff))
	}
	for _, part := range parts {
		switch run := children.RunOf(&part); {
		case run >= scope.Run:
		case left[run] == 0:
			err = errors.Join(err, s.parts().Delete(ctx, &part))
		case next == 0 || left[run] < next:
			next = left[run]
		}
	}
	return next, err
}
