package runner

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"sync"

	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/transport"
	"github.com/clawqa/clawqa/qa/verdict"
)

var errUnconfirmed = errors.New("the adapter's hook did not run, because the Gateway's stop is unconfirmed")

// setAdapter stores the lab's adapter and watches its health. When the lab is fenced the adapter is closed, which drops its
// connections that use the credential.
func (r *Runner) setAdapter(ctx context.Context, adapter transport.Adapter) {
	closeAdapter := sync.OnceValue(adapter.Close)
	r.lab.adapter = adapter
	r.lab.closeAdapter = func(context.Context) error { return closeAdapter() }
	context.AfterFunc(r.leaseCtx, func() {
		// The release stage reports its error.
		_ = transport.Guarded(r.openCtx, func(context.Context) error { return closeAdapter() })
	})
	if monitor, ok := adapter.(transport.Monitor); ok {
		unhealthy := monitor.WhenUnhealthy()
		go func() {
			select {
			case err := <-unhealthy:
				r.fail(failureOf(errors.Join(errors.New("the transport has failed"), err), verdict.ReasonTransportUnavailable))
			case <-ctx.Done():
			}
		}()
	}
}

// hook runs one of the adapter's hooks, for as long as the lab may use its credential.
func (r *Runner) hook(call func(context.Context) error) error {
	if lost := r.leaseLost(); lost != nil {
		return fmt.Errorf("the adapter's hook did not run: %w", lost)
	}
	return r.step(r.leaseCtx, call)
}

func (r *Runner) hookAfterStop(call func(context.Context) error) error {
	r.mu.Lock()
	unconfirmed := len(r.state.Stages[labapi.StopGateway].Errors) > 0
	r.mu.Unlock()
	if unconfirmed {
		return errUnconfirmed
	}
	return r.hook(call)
}

func (r *Runner) drain(ctx context.Context) (hooked bool, err error) {
	err = r.step(ctx, func(context.Context) error {
		r.work.Wait()
		return nil
	})
	cleaner, hooked := r.started().adapter.(transport.Cleaner)
	if hooked {
		err = errors.Join(err, r.hook(cleaner.Cleanup))
	}
	return hooked, err
}

func (r *Runner) capture() (hooked bool, err error) {
	capturer, hooked := r.started().adapter.(transport.Capturer)
	if !hooked {
		return false, nil
	}
	return true, r.hookAfterStop(func(ctx context.Context) error {
		receipts, err := capturer.CaptureBeforeGatewayCleanup(ctx)
		if receipts = r.redactedFiles(receipts); ctx.Err() == nil {
			r.update(func() { r.receipts = receipts })
		}
		return err
	})
}

func (r *Runner) release(ctx context.Context) (hooked bool, err error) {
	l := r.started()
	releaser, hooked := l.adapter.(transport.Releaser)
	if hooked {
		// A write in flight may still create a fixture that the hook must remove. The second Settle reports any error.
		_ = r.writes.Settle()
		err = r.hookAfterStop(releaser.CleanupAfterGatewayStop)
	}
	err = errors.Join(err, r.writes.Settle())
	if l.adapter != nil {
		err = errors.Join(err, r.step(ctx, l.closeAdapter))
	}
	if l.companion != nil {
		err = errors.Join(err, r.step(ctx, l.companion.close))
	}
	if l.model != nil {
		err = errors.Join(err, l.model.close())
	}
	if g := r.startedGateway(); g != nil {
		err = errors.Join(err, g.Close())
	}
	return hooked, err
}

// Captured returns the Gateway's redacted log so far, and the adapter's receipts once they are taken.
func (r *Runner) Captured(context.Context) (map[string][]byte, error) {
	files := map[string][]byte{}
	r.update(func() { maps.Copy(files, r.receipts) })
	if g := r.startedGateway(); g != nil && !r.lab.setup.OwnState {
		files[LogFile] = g.RedactedLog()
	}
	return files, nil
}
