package controlplane

import (
	"context"
	"fmt"
	"slices"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	toolscache "k8s.io/client-go/tools/cache"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/internal/testing/testcluster"
)

// labs takes one sample of a lab for each scenario, and of as many Jobs on the same nodes.
func (b bench) labs(ctx context.Context, w *world) error {
	labs, err := b.pass(ctx, w, b.Labs, v1alpha1.IsolationPerScenario)
	if err != nil {
		return err
	}
	if labs.labs != float64(b.Labs) {
		return fmt.Errorf("%d isolated scenarios ran in %.0f labs", b.Labs, labs.labs)
	}
	jobs, err := w.runJobs(ctx, b.Labs, b.Concurrency)
	if err != nil {
		return err
	}
	jobWrites, err := w.audit.take(testcluster.ControllerManagerUser)
	if err != nil {
		return err
	}
	b.printf("%d Jobs: %.1f s\n", b.Labs, jobs.Seconds())
	b.printTally("writes of the controller manager", jobWrites, b.Labs)

	b.sheet.Add("writes_per_lab", labs.writes.total()/float64(b.Labs))
	b.sheet.Add("labs_over_jobs", labs.seconds/jobs.Seconds())
	b.sheet.Add("labs_seconds", labs.seconds)
	b.sheet.Add("labs_manager_cpu_seconds", labs.cpuSeconds)
	b.sheet.Add("jobs_seconds", jobs.Seconds())
	return nil
}

// runJobs starts the next Job whenever one is complete, and returns the time until the last is.
func (w *world) runJobs(ctx context.Context, count, concurrency int) (time.Duration, error) {
	informer, err := w.cache.GetInformer(ctx, &batchv1.Job{})
	if err != nil {
		return 0, err
	}
	completed := make(chan struct{}, count)
	if _, err := informer.AddEventHandler(toolscache.ResourceEventHandlerFuncs{UpdateFunc: func(before, after any) {
		if complete(after.(*batchv1.Job)) && !complete(before.(*batchv1.Job)) {
			completed <- struct{}{}
		}
	}}); err != nil {
		return 0, err
	}
	start := time.Now()
	for started, done := 0, 0; done < count; done++ {
		for ; started < min(count, done+concurrency); started++ {
			if err := w.admin.Create(ctx, twoPodJob(started)); err != nil {
				return 0, err
			}
		}
		select {
		case <-completed:
		case <-ctx.Done():
			return 0, ctx.Err()
		}
	}
	return time.Since(start), nil
}

func complete(job *batchv1.Job) bool {
	return slices.ContainsFunc(job.Status.Conditions, func(c batchv1.JobCondition) bool {
		return c.Type == batchv1.JobComplete && c.Status == corev1.ConditionTrue
	})
}

func twoPodJob(number int) *batchv1.Job {
	return &batchv1.Job{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: fmt.Sprintf("job-%d", number)},
		Spec: batchv1.JobSpec{
			Parallelism: new(int32(2)), Completions: new(int32(2)),
			Template: corev1.PodTemplateSpec{Spec: corev1.PodSpec{
				RestartPolicy: corev1.RestartPolicyNever, Containers: []corev1.Container{{Name: "work", Image: "example.test/work:1"}},
			}},
		},
	}
}
