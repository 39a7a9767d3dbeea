// Package controllers puts the operator together: the manager, its cache and the three reconcilers.
package controllers

import (
	"context"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/config"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/controllers/artifacts"
	"github.com/clawqa/clawqa/controllers/capacity"
	"github.com/clawqa/clawqa/controllers/children"
	"github.com/clawqa/clawqa/controllers/dispatch"
	"github.com/clawqa/clawqa/controllers/inputs"
	"github.com/clawqa/clawqa/controllers/lab"
	"github.com/clawqa/clawqa/controllers/lease"
	"github.com/clawqa/clawqa/controllers/link"
	"github.com/clawqa/clawqa/controllers/metrics"
	"github.com/clawqa/clawqa/controllers/pods"
	"github.com/clawqa/clawqa/controllers/scenario"
	"github.com/clawqa/clawqa/controllers/suite"
)

// workers is the number of each controller's reconciles at once. Some wait for a call to a runner.
const workers = 8

// Options are the manager's settings.
type Options struct {
	// Namespace holds the manager, its key and its leader lease.
	Namespace string
	// WatchNamespace limits the manager to one namespace; empty means all of them.
	WatchNamespace string
	Images         v1alpha1.Images
	Limits         lab.Limits
	Leases         lease.Settings
	// MaxLabs is the most labs at once, over all runs; zero means any number.
	MaxLabs int
	// PullSecrets name the Secrets that every lab tries, in its own namespace.
	PullSecrets []string
	// VetCommand runs vetting.Try. With none, runs are prepared with no budget.
	VetCommand []string
	// RunnerPort is where labs' runners listen.
	RunnerPort     int
	LeaderElection bool
	// ProbeAddress and MetricsAddress are off if they are "0".
	ProbeAddress   string
	MetricsAddress string
	// Clock times suites' schedules, polls and retention.
	Clock clock.PassiveClock
}

// +kubebuilder:rbac:groups=events.k8s.io,resources=events,verbs=create;patch

// Run runs the operator until ctx ends.
func Run(ctx context.Context, cluster *rest.Config, options Options) error {
	if options.MaxLabs < 0 {
		return errors.New("--max-labs must not be negative")
	}
	if err := options.Leases.Validate(); err != nil {
		return err
	}
	mgr, err := newManager(cluster, options)
	if err != nil {
		return fmt.Errorf("create the manager: %w", err)
	}
	c, reader := mgr.GetClient(), mgr.GetAPIReader()
	key, err := rootKey(ctx, c, reader, options.Namespace)
	if err != nil {
		return err
	}
	recorder := mgr.GetEventRecorder("clawqa")
	links := link.NewPool(ctx, key, options.Clock)
	store := &artifacts.Store{Writer: c, Reader: reader, Buckets: &artifacts.Buckets{
		Client: c, Reader: reader, Identity: links.Identity, ManagerNamespace: options.Namespace, Port: options.RunnerPort, StartLimit: options.Limits.Start,
		Images: options.Images, PullSecrets: options.PullSecrets, Clock: options.Clock,
	}}
	dispatcher := dispatch.New(c, reader, capacity.New(options.MaxLabs, c, options.Clock), options.Images, options.Clock)
	dispatcher.Vetter.Command = options.VetCommand
	leases := lease.New(c, reader, options.Namespace, lab.LeaseHolders{Client: c, Reader: reader, Links: links}, options.Leases)
	referenced := inputs.Store{Client: c, Reader: reader, Key: key, Poll: 3 * options.Leases.Heartbeat}
	if err := errors.Join(
		mgr.Add(leases),
		children.Index(ctx, mgr.GetFieldIndexer()),
		(&suite.Reconciler{
			Client: c, Reader: reader, Recorder: recorder, Artifacts: store, Dispatcher: dispatcher,
			Links: links, PodPort: options.RunnerPort, Silence: options.Limits.Silence, Inputs: referenced, Clock: options.Clock,
		}).Register(ctx, mgr),
		(&scenario.Reconciler{
			Client: c, Reader: reader, Recorder: recorder, Links: links, Artifacts: store, Dispatcher: dispatcher,
			Inputs: referenced, Clock: options.Clock,
		}).Register(ctx, mgr),
		(&lab.Reconciler{
			Client: c, Reader: reader, Recorder: recorder, Links: links, Leases: leases, Artifacts: store, Inputs: referenced, Cap: dispatcher.Cap,
			Pods:             pods.Creator{Client: c, PullSecrets: options.PullSecrets},
			ManagerNamespace: options.Namespace, Images: options.Images, Limits: options.Limits, RunnerPort: options.RunnerPort, Clock: options.Clock,
		}).Register(mgr),
		mgr.AddHealthzCheck("ping", healthz.Ping),
		mgr.AddReadyzCheck("ping", healthz.Ping),
	); err != nil {
		return fmt.Errorf("set up the controllers: %w", err)
	}
	if options.MetricsAddress != "0" {
		if err := metrics.Register(ctx, mgr, leases.Counts); err != nil {
			return fmt.Errorf("set up the metrics: %w", err)
		}
	}
	return start(ctx, mgr)
}

func newManager(cluster *rest.Config, options Options) (manager.Manager, error) {
	scheme := runtime.NewScheme()
	labPods, podsErr := labels.Parse(v1alpha1.LabelLab)
	notArtifacts, artifactsErr := labels.Parse("!" + v1alpha1.LabelArtifact)
	if err := errors.Join(podsErr, artifactsErr, corev1.AddToScheme(scheme), networkingv1.AddToScheme(scheme), v1alpha1.AddToScheme(scheme)); err != nil {
		return nil, err
	}
	var watched map[string]cache.Config
	if options.WatchNamespace != "" {
		watched = map[string]cache.Config{options.WatchNamespace: {}}
	}
	return manager.New(cluster, manager.Options{
		Scheme: scheme,
		// The cache holds our own objects, no Secret, and of other ConfigMaps only enough to notice a change.
		Cache: cache.Options{
			ReaderFailOnMissingInformer: true,
			DefaultNamespaces:           watched,
			DefaultTransform:            cache.TransformStripManagedFields(),
			ByObject: map[client.Object]cache.ByObject{
				&corev1.Pod{}:       {Label: labPods},
				&corev1.ConfigMap{}: {Label: notArtifacts, Transform: nameAndVersion},
			},
		},
		// Tests start one manager after another in a process.
		Controller:                    config.Controller{MaxConcurrentReconciles: workers, SkipNameValidation: new(true)},
		Metrics:                       metricsserver.Options{BindAddress: options.MetricsAddress},
		HealthProbeBindAddress:        options.ProbeAddress,
		LeaderElection:                options.LeaderElection,
		LeaderElectionID:              "clawqa-manager",
		LeaderElectionNamespace:       options.Namespace,
		LeaderElectionReleaseOnCancel: true,
	})
}

// nameAndVersion drops the annotations among the rest, where kubectl keeps a copy of the whole object.
func nameAndVersion(object any) (any, error) {
	if partial, ok := object.(*metav1.PartialObjectMetadata); ok {
		partial.ObjectMeta = metav1.ObjectMeta{Namespace: partial.Namespace, Name: partial.Name, ResourceVersion: partial.ResourceVersion}
	}
	return object, nil
}
