package reconciling

import (
	"cmp"
	"context"

	"golang.org/x/sync/errgroup"
)

// parallelWrites is how many objects one reconcile writes at once.
const parallelWrites = 8

// InParallel makes count writes, and starts no more once one has failed.
func InParallel(ctx context.Context, count int, write func(index int) error) error {
	group, failed := errgroup.WithContext(ctx)
	group.SetLimit(parallelWrites)
	for i := 0; i < count && failed.Err() == nil; i++ {
		group.Go(func() error { return write(i) })
	}
	return cmp.Or(group.Wait(), ctx.Err())
}
