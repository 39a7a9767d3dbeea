package controlplane

import (
	"context"
	_ "embed"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/run/runstatus"
)

const (
	suiteName = "bench"
	// filesPerConfigMap fills about half of one.
	filesPerConfigMap = 500
)

//go:embed scenario.yaml
var scenarioTemplate string

func definition(number int) string {
	return strings.ReplaceAll(scenarioTemplate, "NUMBER", fmt.Sprintf("%05d", number))
}

// newSuite creates the ConfigMaps of a suite, and returns the suite for the caller to create.
func (w *world) newSuite(ctx context.Context, scenarios, concurrency int, isolation v1alpha1.Isolation) (*v1alpha1.QASuite, error) {
	suite := &v1alpha1.QASuite{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: suiteName},
		Spec:       v1alpha1.QASuiteSpec{Concurrency: int32(concurrency), Isolation: isolation},
	}
	for first := 0; first < scenarios; first += filesPerConfigMap {
		source := &corev1.ConfigMap{
			ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: fmt.Sprintf("scenarios-%d", first)}, Data: map[string]string{},
		}
		for number := first; number < min(scenarios, first+filesPerConfigMap); number++ {
			source.Data[fmt.Sprintf("chat-%05d.yaml", number)] = definition(number)
		}
		if err := w.admin.Create(ctx, source); err != nil {
			return nil, err
		}
		suite.Spec.Sources = append(suite.Spec.Sources, v1alpha1.Source{ConfigMap: &v1alpha1.LocalReference{Name: source.Name}})
	}
	return suite, nil
}

// expect waits for a run to finish, and returns an error unless it has exactly these counts and the verdict that follows.
func (w *world) expect(ctx context.Context, run int64, passed, failed int) error {
	var suite v1alpha1.QASuite
	status := &suite.Status
	for status.Run == nil || status.Run.Number < run || !meta.IsStatusConditionTrue(status.Conditions, v1alpha1.ConditionFinished) {
		select {
		case <-w.suiteFinished:
		case <-ctx.Done():
			return ctx.Err()
		}
		if err := w.cache.Get(ctx, client.ObjectKey{Namespace: namespace, Name: suiteName}, &suite); err != nil {
			return err
		}
	}
	phase := v1alpha1.PhasePassed
	if failed > 0 {
		phase = v1alpha1.PhaseFailed
	}
	const format = "run %d %s, with %d passed and %d failed of %d"
	got := fmt.Sprintf(format, status.Run.Number, status.Phase, status.Passed, status.Failed, status.Total)
	if want := fmt.Sprintf(format, run, phase, passed, failed, passed+failed); got != want {
		return fmt.Errorf("got %s; want %s: %s", got, want, runstatus.CauseOf(&status.RunStatus).Message)
	}
	return nil
}
