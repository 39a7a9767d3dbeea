// Package metrics turns what the manager's cache sees into Prometheus metrics. No reconciler knows of it, so a metric
// says only what a stored status says.
package metrics

import (
	"context"
	"errors"

	"github.com/prometheus/client_golang/prometheus"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/clawqa/clawqa/qa/credential/leasestore"
)

// Register serves the metrics for as long as the manager leads. A standby that did would double every sum.
func Register(ctx context.Context, mgr manager.Manager, counts func() *leasestore.Counts) error {
	changes := newChanges()
	collectors := append(changes.collectors(), present{cache: mgr.GetCache(), counts: counts})
	return errors.Join(
		onChange(ctx, mgr.GetCache(), changes.suite),
		onChange(ctx, mgr.GetCache(), changes.scenario),
		onChange(ctx, mgr.GetCache(), changes.lab),
		mgr.Add(manager.RunnableFunc(func(ctx context.Context) error { return serve(ctx, collectors) })),
	)
}

func serve(ctx context.Context, collectors []prometheus.Collector) error {
	for _, collector := range collectors {
		if err := metrics.Registry.Register(collector); err != nil {
			return err
		}
		defer metrics.Registry.Unregister(collector)
	}
	<-ctx.Done()
	return nil
}

// onChange calls changed with each update of a kind, and with no after once an object has gone.
func onChange[T any, P interface {
	*T
	client.Object
}](ctx context.Context, informers cache.Informers, changed func(before, after P)) error {
	informer, err := informers.GetInformer(ctx, P(new(T)))
	if err != nil {
		return err
	}
	_, err = informer.AddEventHandler(toolscache.ResourceEventHandlerFuncs{
		UpdateFunc: func(before, after any) { changed(before.(P), after.(P)) },
		DeleteFunc: func(gone any) {
			if missed, ok := gone.(toolscache.DeletedFinalStateUnknown); ok {
				gone = missed.Obj
			}
			if before, ok := gone.(P); ok {
				changed(before, nil)
			}
		},
	})
	return err
}
