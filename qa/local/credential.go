package local

import (
	"context"
	"path/filepath"
)

// acquireLease takes the lab's credential. Close gives it back last, and only if the end of the lab's processes is confirmed.
func (l *ProcessLab) acquireLease(ctx context.Context, options Options) (err error) {
	if options.Credentials == nil || options.Setup.Tests {
		return nil
	}
	if l.lease, err = options.Credentials.Acquire(ctx, filepath.Join(options.Install.Cache, "accounts")); err != nil {
		return err
	}
	l.locks = l.lease.Locks
	l.undo = append(l.undo, func() error {
		if l.running {
			return l.lease.Keep()
		}
		return l.lease.Release(ctx)
	})
	return nil
}
