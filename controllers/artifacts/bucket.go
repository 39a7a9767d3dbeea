package artifacts

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"syscall"
	"time"

	"k8s.io/utils/clock"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/controllers/children"
	"github.com/clawqa/clawqa/controllers/pods"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/report/artifact"
	"github.com/clawqa/clawqa/qa/run/runstatus"
)

const (
	// evidenceUploadLimit is short because a try's result, and so its lab's teardown, waits for it.
	evidenceUploadLimit = 15 * time.Second
	reportUploadLimit   = time.Minute
)

var errNoUploader = errors.New("the upload pod is not running")

// Buckets keeps one upload pod for each run that has a bucket, so that the manager calls no URL of a suite's.
type Buckets struct {
	Client client.Client
	// Reader goes around the cache.
	Reader           client.Reader
	Identity         func(metav1.Object, labapi.Role) (labapi.Identity, error)
	ManagerNamespace string
	Port             int
	Images           v1alpha1.Images
	// StartLimit is how long a verdict waits for the pod to start.
	StartLimit  time.Duration
	PullSecrets []string
	Clock       clock.PassiveClock

	uploads uploads
}

// uploadPodOwner is a lab that is never stored. The upload pod takes its names and its keys from it, as a lab's pods do.
func uploadPodOwner(scope children.Scope) *v1alpha1.QALab {
	lab := &v1alpha1.QALab{ObjectMeta: scope.Meta(scope.Name("upload"))}
	lab.UID = types.UID(fmt.Sprint(scope.Owner.UID, "/", scope.Run))
	return lab
}

func (b *Buckets) pod(ctx context.Context, scope children.Scope) (*corev1.Pod, error) {
	pod := &corev1.Pod{}
	return pod, b.Client.Get(ctx, client.ObjectKey{Namespace: scope.Namespace, Name: pods.Name(uploadPodOwner(scope).Name, pods.Bucket)}, pod)
}

// Open makes the pod of a run in flight if it needs one and has none, and says whether it is still starting.
// A refusal goes to the status.
func (b *Buckets) Open(ctx context.Context, suite *v1alpha1.QASuite, scope children.Scope) (starting bool, err error) {
	settings, status := suite.Spec.Artifacts, &suite.Status.Artifacts
	if settings == nil {
		return false, nil
	}
	if status.Bucket == "" {
		if status.Bucket, err = artifact.Location(settings.Bucket, suite.Status.StartTime.Time, suite.Namespace, suite.Name, fmt.Sprint("run-", scope.Run)); err != nil {
			status.Error = runstatus.Cut(err.Error(), runstatus.LineBytes)
			return false, nil
		}
	}
	pod, err := b.pod(ctx, scope)
	if !apierrors.IsNotFound(err) {
		unreported := pod.Status.Phase == "" || pod.Status.Phase == corev1.PodPending
		return unreported && b.Clock.Since(pod.CreationTimestamp.Time) < b.StartLimit, err
	}
	if err = b.create(ctx, suite, scope); err != nil && !mayPass(err) {
		status.Error = runstatus.Cut("the upload pod: "+err.Error(), runstatus.LineBytes)
		return false, nil
	}
	return true, err
}

func (b *Buckets) create(ctx context.Context, suite *v1alpha1.QASuite, scope children.Scope) error {
	lab := uploadPodOwner(scope)
	lab.Spec.Pod, lab.Spec.Images = suite.Spec.Pod, b.Images
	keys, err := pods.Secret(lab, b.Identity)
	if err != nil {
		return err
	}
	for _, object := range []client.Object{keys, pods.BucketPolicy(lab, b.ManagerNamespace)} {
		object.SetOwnerReferences([]metav1.OwnerReference{scope.Owner})
		if err := client.IgnoreAlreadyExists(b.Client.Create(ctx, object)); err != nil {
			return err
		}
	}
	pod := pods.BucketPod(lab, suite.Status.Artifacts.Bucket, suite.Spec.Artifacts.SecretRef)
	pod.OwnerReferences = []metav1.OwnerReference{scope.Owner}
	return client.IgnoreAlreadyExists(pods.Creator{Client: b.Client, PullSecrets: b.PullSecrets}.Create(ctx, pod))
}

// Close removes the upload pods of the runs before the scope's, and with ended its own too.
func (b *Buckets) Close(ctx context.Context, scope children.Scope, ended bool) error {
	var found corev1.PodList
	if err := b.Client.List(ctx, &found, client.InNamespace(scope.Namespace), client.UnsafeDisableDeepCopy,
		client.MatchingLabels{v1alpha1.LabelOwner: string(scope.Owner.UID), v1alpha1.LabelPod: pods.Bucket}); err != nil {
		return err
	}
	for _, pod := range found.Items {
		its, owned := children.ScopeOf(&pod)
		if !owned || pod.DeletionTimestamp != nil || its.Run > scope.Run || its.Run == scope.Run && !ended {
			continue
		}
		shared := pods.SharedMeta(uploadPodOwner(its))
		// The pod goes last, since it is how the others are found.
		for _, object := range []client.Object{&corev1.Secret{ObjectMeta: shared}, &networkingv1.NetworkPolicy{ObjectMeta: shared}, pod.DeepCopy()} {
			if err := client.IgnoreNotFound(b.Client.Delete(ctx, object)); err != nil {
				return err
			}
		}
	}
	return nil
}

// send has the run's upload pod write files to the bucket.
func (b *Buckets) send(ctx context.Context, scope children.Scope, limit time.Duration, files artifact.Upload) error {
	pod, err := b.pod(ctx, scope)
	if err == nil && pod.Status.Phase != corev1.PodRunning {
		err = b.Reader.Get(ctx, client.ObjectKeyFromObject(pod), pod)
	}
	if err != nil || pod.Status.Phase != corev1.PodRunning {
		return errors.Join(errNoUploader, client.IgnoreNotFound(err))
	}
	identity, err := b.Identity(uploadPodOwner(scope), labapi.RoleManager)
	if err != nil {
		return err
	}
	pinned, err := identity.TLS(labapi.RoleServer)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	transport := &http.Transport{TLSClientConfig: pinned, DisableKeepAlives: true}
	// A container is reported as running a moment before it listens.
	return retry.OnError(wait.Backoff{Steps: 6, Duration: 100 * time.Millisecond, Factor: 2}, func(err error) bool { return errors.Is(err, syscall.ECONNREFUSED) }, func() error {
		return files.Send(ctx, transport, net.JoinHostPort(pod.Status.PodIP, strconv.Itoa(b.Port)))
	})
}
