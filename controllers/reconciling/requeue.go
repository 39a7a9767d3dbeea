package reconciling

import (
	"cmp"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

// Requeue turns the end of a reconcile into its result. A conflict only means that the cache is behind,
// and the event that brings it up to date usually comes long before the retry. Any other error is retried with a backoff.
func Requeue(wake time.Duration, err error) (reconcile.Result, error) {
	switch {
	case apierrors.IsConflict(err):
		return reconcile.Result{RequeueAfter: time.Second}, nil
	case err != nil:
		return reconcile.Result{}, err
	}
	return reconcile.Result{RequeueAfter: wake}, nil
}

// Sooner returns the earlier of two waits, where zero means that there is nothing to wait for.
func Sooner(a, b time.Duration) time.Duration { return min(cmp.Or(a, b), cmp.Or(b, a)) }
