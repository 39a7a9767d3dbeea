package reconciling

import (
	"context"
	"errors"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/clawqa/clawqa/qa/run/prepare"
)

const indexConfigMap = "configMap"

// ConfigMapReaders returns a handler of ConfigMap events that wakes the objects of one kind which refer to the ConfigMap.
func ConfigMapReaders[T client.Object](ctx context.Context, mgr manager.Manager, kind T, emptyList client.ObjectList, references func(T) []prepare.Reference) (handler.EventHandler, error) {
	err := mgr.GetFieldIndexer().IndexField(ctx, kind, indexConfigMap, func(object client.Object) (names []string) {
		for _, reference := range references(object.(T)) {
			if !reference.Secret {
				names = append(names, reference.Name)
			}
		}
		return names
	})
	return handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, configMap client.Object) (requests []reconcile.Request) {
		readers := emptyList.DeepCopyObject().(client.ObjectList)
		if err := errors.Join(
			mgr.GetClient().List(ctx, readers, client.InNamespace(configMap.GetNamespace()), client.MatchingFields{indexConfigMap: configMap.GetName()}),
			meta.EachListItem(readers, func(reader runtime.Object) error {
				requests = append(requests, reconcile.Request{NamespacedName: client.ObjectKeyFromObject(reader.(client.Object))})
				return nil
			}),
		); err != nil {
			log.FromContext(ctx).Error(err, "list the readers of a ConfigMap", "configMap", configMap.GetName())
		}
		return requests
	}), err
}
