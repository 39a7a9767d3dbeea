//go:build envtest

package controllers_test

import (
	"context"
	"crypto/rand"
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/controllers/pods"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/report"
	"github.com/clawqa/clawqa/qa/report/artifact"
	"github.com/clawqa/clawqa/qa/verdict"
)

func (n *fakeNode) serveBucket(pod *corev1.Pod, ip string) error {
	var keys corev1.Secret
	if err := admin.Get(n.world.ctx, n.world.key(pod.Spec.Volumes[0].Secret.SecretName), &keys); err != nil {
		return err
	}
	return n.listen(pod.Name, ip, runnerPort, keys.Data[string(labapi.RoleServer)], artifact.UploadHandler(n.world.upload))
}

func withBucket(ids ...string) v1alpha1.QASuiteSpec {
	spec := specOf(ids...)
	spec.Artifacts = &v1alpha1.ArtifactSettings{Bucket: "s3://reports/qa?region=r", SecretRef: &v1alpha1.LocalReference{Name: "keys"}}
	return spec
}

func TestABucketHasEverythingUncutBeforeTheVerdictShows(t *testing.T) {
	w := newWorld(t)
	var stored sync.Map
	w.upload = func(_ context.Context, upload artifact.Upload) error {
		for name, data := range upload.Files {
			if _, exists := stored.Load(name); !exists || !upload.Keep {
				stored.Store(name, len(data))
			}
		}
		return nil
	}
	noise := make([]byte, 2<<20)
	_, _ = rand.Read(noise)
	uploaderRuns := make(chan struct{})
	w.script = func(c call) labapi.Outcome {
		passAfter(uploaderRuns)(c)
		outcome := fail(c)
		outcome.Result.Files["noise.bin"] = noise
		return outcome
	}
	w.startManager().apply(withBucket("a"))
	w.await("the upload pod to run", func() bool {
		var list corev1.PodList
		w.must(admin.List(w.ctx, &list, client.InNamespace(w.namespace), client.MatchingLabels{v1alpha1.LabelPod: pods.Bucket}))
		return len(list.Items) == 1 && list.Items[0].Status.Phase == corev1.PodRunning
	})
	close(uploaderRuns)

	status := w.finished(1).Status
	size, _ := stored.Load("scenarios/a/attempt-1/noise.bin")
	if _, reported := stored.Load(report.HTMLFile); !reported || size != len(noise) || status.Artifacts.Error != "" {
		t.Errorf("the bucket has a report: %t, and %v bytes of the evidence; status: %+v", reported, size, status.Artifacts)
	}
	if url := status.Artifacts.Bucket; !strings.HasPrefix(url, "s3://reports/qa/"+w.namespace+"/") || !strings.HasSuffix(url, "Z-run-1?region=r") {
		t.Errorf("the bucket is %s", url)
	}
	w.await("the upload pod to go", func() bool { return len(w.leftovers()) == 0 })

	w.edit(func(suite *v1alpha1.QASuite) { suite.Spec.Artifacts = nil })
	w.await("the edit to be seen", func() bool { return w.suite().Status.ObservedGeneration == 2 })
	if run := w.suite().Status.Run.Number; run != 1 {
		t.Errorf("a change of the bucket started run %d", run)
	}
}

func TestARefusedUploadShowsInStatusAndLeavesTheVerdict(t *testing.T) {
	w := newWorld(t)
	w.upload = func(context.Context, artifact.Upload) error { return errors.New("AccessDenied") }
	w.startManager().apply(withBucket("a"))
	status := w.finished(1).Status.RunStatus
	w.expect(status, v1alpha1.PhasePassed, verdict.ReasonPassed)
	if !strings.Contains(status.Artifacts.Error, "AccessDenied") {
		t.Errorf("got %+v", status.Artifacts)
	}
	w.expectFile(w.artifacts(status), report.HTMLFile, "Where the time went")
	w.await("the upload pod to go", func() bool { return len(w.leftovers()) == 0 })
}

func TestBucketsThatHangHoldUpNoOtherRun(t *testing.T) {
	w, released := newWorld(t), make(chan struct{})
	var hanging atomic.Int32
	w.upload = func(ctx context.Context, _ artifact.Upload) error {
		hanging.Add(1)
		select {
		case <-released:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	w.startManager()
	// There is one for each of a controller's workers.
	slow := make([]v1alpha1.QASuite, 8)
	for i := range slow {
		slow[i] = v1alpha1.QASuite{ObjectMeta: metav1.ObjectMeta{Namespace: w.namespace, GenerateName: "slow-"}, Spec: withBucket("a")}
		w.must(admin.Create(w.ctx, &slow[i]))
	}
	ended := func() (count int) {
		for _, suite := range slow {
			if w.must(admin.Get(w.ctx, w.key(suite.Name), &suite)); suite.Status.Phase.Final() {
				count++
			}
		}
		return count
	}
	w.await("the uploads to hang", func() bool { return int(hanging.Load()) == len(slow) })
	w.apply(specOf("quick"))
	w.expect(w.finished(1).Status.RunStatus, v1alpha1.PhasePassed, verdict.ReasonPassed)
	if count := ended(); count > 0 {
		t.Errorf("%d suites had their verdict before their reports were uploaded", count)
	}
	close(released)
	w.await("the other verdicts", func() bool { return ended() == len(slow) })
}
