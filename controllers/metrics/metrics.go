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

// Register serves the metrics only while this manager is the leader, since a standby's copy would double every sum.
func Register(ctx context.Context, mgr manager.Manager, counts func() *leasestore.Counts) error {
	events := newCounters()
	collectors := append(events.collectors(), gauges{cache: mgr.GetCache(), counts: counts})
	return errors.Join(
		onChange(ctx, mgr.GetCache(), events.suite),
		onChange(ctx, mgr.GetCache(), events.scenario),
		onChange(ctx, mgr.GetCache(), events.lab),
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

// onChange calls changed for each update of an object of a kind. after is nil for a deletion.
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
