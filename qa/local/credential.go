package local

import (
	"context"
	"path/filepath"
)

// borrow takes the lab's credential. Close gives it back last, and only if the end of the lab's processes is confirmed.
func (l *Lab) borrow(ctx context.Context, options Options) (err error) {
	if options.Lender == nil || options.Setup.Tests {
		return nil
	}
	if l.loan, err = options.Lender.Borrow(ctx, filepath.Join(options.Install.Cache, "accounts")); err != nil {
		return err
	}
	l.locks = l.loan.Locks
	l.undo = append(l.undo, func() error {
		if l.running {
			return l.loan.Keep()
		}
		return l.loan.Release(ctx)
	})
	return nil
}
