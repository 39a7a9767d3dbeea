package reconciling

import (
	"cmp"
	"errors"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

// ErrNotYet means that a reconcile needs the result of work that goes on in the background. It looks again soon.
var ErrNotYet = errors.New("work in the background has not finished")

const backgroundPoll = 250 * time.Millisecond

// Requeue turns the end of a reconcile into its result. A conflict only means that the cache is behind,
// and the event that brings it up to date usually comes long before the retry. Any other error is retried with a backoff.
func Requeue(wake time.Duration, err error) (reconcile.Result, error) {
	switch {
	case errors.Is(err, ErrNotYet):
		return reconcile.Result{RequeueAfter: backgroundPoll}, nil
	case apierrors.IsConflict(err):
		return reconcile.Result{RequeueAfter: time.Second}, nil
	case err != nil:
		return reconcile.Result{}, err
	}
	return reconcile.Result{RequeueAfter: wake}, nil
}

// Sooner returns the earlier of two waits, where zero means that there is nothing to wait for.
func Sooner(a, b time.Duration) time.Duration { return min(cmp.Or(a, b), cmp.Or(b, a)) }
