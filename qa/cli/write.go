package cli

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// apply is a server-side apply, which leaves the server's answer in object.
func apply(ctx context.Context, c client.Client, object client.Object, options ...client.ApplyOption) error {
	kind := object.GetObjectKind().GroupVersionKind().Kind
	object.SetManagedFields(nil)
	object.SetResourceVersion("")
	object.SetUID("")
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(object)
	if err != nil {
		return err
	}
	delete(fields, "status")
	applied := &unstructured.Unstructured{Object: fields}
	if err := c.Apply(ctx, client.ApplyConfigurationFromUnstructured(applied), append(options, client.ForceOwnership)...); err != nil {
		return fmt.Errorf("apply %s %s: %w", kind, object.GetName(), err)
	}
	return runtime.DefaultUnstructuredConverter.FromUnstructured(applied.Object, object)
}

// annotate sets an annotation, and updates object with the server's answer.
func annotate(ctx context.Context, c client.Client, object client.Object, key, value string) error {
	return c.Patch(ctx, object, client.RawPatch(types.MergePatchType, fmt.Appendf(nil, `{"metadata":{"annotations":{%q:%q}}}`, key, value)))
}
