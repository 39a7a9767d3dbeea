package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"time"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/config"
)

func init() { register(newUninstallCommand) }

// uninstaller uninstalls the operator. It removes the manager last, since labs and leases need it to end.
type uninstaller struct {
	credentialPool
	out     io.Writer
	timeout time.Duration
	// watched is the one namespace that the operator serves, or empty.
	watched string
}

func newUninstallCommand() *cobra.Command {
	var (
		cluster             clusterFlags
		r                   uninstaller
		deleteSuites, check bool
	)
	cmd := &cobra.Command{
		Use:   "uninstall",
		Short: "Remove the operator and its kinds, once it has torn down every lab and released every lease",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if r.client, r.namespace, err = cluster.dial(""); err != nil {
				return err
			}
			if r.out = cmd.OutOrStdout(); check {
				return awaitNone(cmd.Context(), r.out, r.timeout, r.inFlight)
			}
			return r.uninstall(cmd.Context(), deleteSuites)
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&deleteSuites, "delete-suites", false, "delete every QASuite and QAScenario first, with their results")
	flags.BoolVar(&check, "check", false, "remove nothing, and only wait until no lab or lease is left")
	flags.DurationVar(&r.timeout, "timeout", 10*time.Minute, "how long to wait for the labs and leases to go")
	flags.StringVar(&r.watched, "watch-namespace", "", "the one namespace that the operator serves, for --check")
	cmd.MarkFlagsMutuallyExclusive("check", "delete-suites")
	cluster.bindConnection(cmd)
	cluster.bindNamespace(cmd, config.Namespace, "the operator's namespace")
	return cmd
}

func (r *uninstaller) uninstall(ctx context.Context, deleteSuites bool) error {
	if r.watched != "" {
		return errors.New("--watch-namespace needs --check: removing the kinds would reach every namespace")
	}
	objects, err := operatorObjects(ctx, r.client, config.Install{Namespace: r.namespace})
	if err != nil {
		return err
	}
	if err := r.deleteRuns(ctx, deleteSuites); err != nil {
		return err
	}
	if err := awaitNone(ctx, r.out, r.timeout, r.inFlight); err != nil {
		return fmt.Errorf("the operator stays, since only it can end them: %w", err)
	}
	// The kinds go first, so that nothing new can start while the manager goes.
	for _, kinds := range []bool{true, false} {
		batch := slices.DeleteFunc(slices.Clone(objects), func(o *unstructured.Unstructured) bool {
			return o.GetKind() == kindNamespace || (o.GetKind() == kindCRD) != kinds
		})
		slices.Reverse(batch)
		if err := awaitNone(ctx, io.Discard, r.timeout, func(ctx context.Context) ([]string, error) { return r.remove(ctx, batch) }); err != nil {
			return err
		}
	}
	fmt.Fprintf(r.out, "The operator is removed. Namespace %s stays, with the credential pool.\n", r.namespace)
	return nil
}

// deleteRuns deletes what users have applied. Garbage collection passes that on to the labs.
func (r *uninstaller) deleteRuns(ctx context.Context, allowed bool) error {
	suites, suitesErr := r.list(ctx, v1alpha1.GroupVersion.WithKind("QASuite"))
	scenarios, scenariosErr := r.list(ctx, v1alpha1.GroupVersion.WithKind("QAScenario"))
	if err := errors.Join(suitesErr, scenariosErr); err != nil {
		return err
	}
	applied := slices.DeleteFunc(slices.Concat(suites, scenarios), func(o *unstructured.Unstructured) bool {
		owner := metav1.GetControllerOf(o)
		return owner != nil && owner.APIVersion == v1alpha1.GroupVersion.String()
	})
	if len(applied) > 0 && !allowed {
		return fmt.Errorf("this would delete %s; give --delete-suites if you mean to", firstFew(namesOf(applied)))
	}
	_, err := r.remove(ctx, applied)
	return err
}

// inFlight returns the names of the leases, labs and pods that only the manager can clean up.
func (r *uninstaller) inFlight(ctx context.Context) ([]string, error) {
	labs, labsErr := r.list(ctx, v1alpha1.GroupVersion.WithKind("QALab"))
	pods, podsErr := r.list(ctx, corev1.SchemeGroupVersion.WithKind("Pod"), client.HasLabels{v1alpha1.LabelLab})
	snapshot, snapshotErr := r.snapshot(ctx)
	if err := errors.Join(labsErr, podsErr, snapshotErr); err != nil {
		return nil, err
	}
	var names []string
	for _, lease := range snapshot.Leases {
		name := fmt.Sprintf("the lease of lab %s/%s", lease.Holder.Namespace, lease.Holder.Lab)
		if lease.Quarantined() {
			name += " (quarantined: see `clawqa credentials release`)"
		}
		names = append(names, name)
	}
	pods = slices.DeleteFunc(pods, func(pod *unstructured.Unstructured) bool {
		return !slices.Contains(pod.GetFinalizers(), v1alpha1.FinalizerStopProof)
	})
	return slices.Concat(names, namesOf(labs), namesOf(pods)), nil
}

// list returns no objects and no error if the kind's CRD has gone, so that an interrupted uninstall can be repeated.
func (r *uninstaller) list(ctx context.Context, kind schema.GroupVersionKind, options ...client.ListOption) (objects []*unstructured.Unstructured, err error) {
	var list unstructured.UnstructuredList
	list.SetGroupVersionKind(kind)
	if err := r.client.List(ctx, &list, append(options, client.InNamespace(r.watched))...); client.IgnoreNotFound(err) != nil && !meta.IsNoMatchError(err) {
		return nil, fmt.Errorf("list each %s: %w", kind.Kind, err)
	}
	for i := range list.Items {
		objects = append(objects, &list.Items[i])
	}
	return objects, nil
}

// remove deletes the objects, and names those that were still there.
func (r *uninstaller) remove(ctx context.Context, objects []*unstructured.Unstructured) ([]string, error) {
	var found []*unstructured.Unstructured
	for _, object := range objects {
		if err := r.client.Delete(ctx, object.DeepCopy()); err == nil {
			found = append(found, object)
		} else if client.IgnoreNotFound(err) != nil {
			return nil, fmt.Errorf("delete %s %s: %w", object.GetKind(), object.GetName(), err)
		}
	}
	return namesOf(found), nil
}

func namesOf(objects []*unstructured.Unstructured) (names []string) {
	for _, object := range objects {
		names = append(names, object.GetKind()+" "+path.Join(object.GetNamespace(), object.GetName()))
	}
	return names
}
