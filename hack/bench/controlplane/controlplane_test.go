package controlplane

import (
	"fmt"
	"maps"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/clawqa/clawqa/internal/yamldoc"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
)

func TestEachWriteOfTheUserIsCountedOnce(t *testing.T) {
	line := func(user string, code int) string {
		return fmt.Sprintf(`{"verb":"patch","user":{"username":%q},"objectRef":{"resource":"qalabs","subresource":"status"},"responseStatus":{"code":%d}}`+"\n", user, code)
	}
	whole := line("manager", 200) + line("other", 200) + line("manager", 409) + line("manager", 200)
	audit := auditLog{dir: t.TempDir()}
	for _, step := range []struct {
		log  string
		want tally
	}{
		{whole[:len(whole)-10], tally{"qalabs/status patch 200": 1, "qalabs/status patch 409": 1}},
		{whole, tally{"qalabs/status patch 200": 1}},
		{whole, tally{}},
	} {
		if err := os.WriteFile(audit.path(), []byte(step.log), 0o600); err != nil {
			t.Fatal(err)
		}
		if got, err := audit.take("manager"); err != nil || !maps.Equal(got, step.want) {
			t.Errorf("got %v, %v; want %v", got, err, step.want)
		}
	}
}

func TestASoakIsFlatUnlessALevelRisesPastItsSlack(t *testing.T) {
	early := tally{heapMiB: 8, rssMiB: 50, goroutines: 200, objects: 40, events: 100}
	if err := flat(early, tally{heapMiB: 9, rssMiB: 48, goroutines: 200, objects: 40, events: 900}); err != nil {
		t.Error(err)
	}
	for level, rise := range (tally{heapMiB: 3, rssMiB: 20, goroutines: 30, objects: 1}) {
		late := maps.Clone(early)
		late[level] += rise
		if err := flat(early, late); err == nil || !strings.Contains(err.Error(), level) {
			t.Errorf("with more %s: %v", level, err)
		}
	}
}

func TestTheManagerGetsItsContainersSettings(t *testing.T) {
	container := corev1.Container{
		Command: []string{"/clawqa", "manager"}, Args: []string{"--namespace=$(NAMESPACE)"},
		Resources: corev1.ResourceRequirements{Limits: corev1.ResourceList{corev1.ResourceMemory: resource.MustParse("1Gi")}},
		Env: []corev1.EnvVar{
			{Name: "NAMESPACE", ValueFrom: &corev1.EnvVarSource{FieldRef: &corev1.ObjectFieldSelector{FieldPath: "metadata.namespace"}}},
			{Name: "GOMEMLIMIT", ValueFrom: &corev1.EnvVarSource{ResourceFieldRef: &corev1.ResourceFieldSelector{Resource: "limits.memory"}}},
		},
	}
	args, env, err := commandOf(container)
	want := [][]string{{"manager", "--namespace=clawqa-system"}, {"NAMESPACE=clawqa-system", "GOMEMLIMIT=1073741824"}}
	if diff := cmp.Diff(want, [][]string{args, env}); err != nil || diff != "" {
		t.Errorf("%v (-want +got):\n%s", err, diff)
	}
	container.Env[0].ValueFrom.FieldRef.FieldPath = "spec.nodeName"
	if _, _, err := commandOf(container); err == nil {
		t.Error("a variable that cannot be resolved was left out in silence")
	}
}

func TestTheLargestSuiteIsWithinTheCatalogsLimits(t *testing.T) {
	doc, err := yamldoc.ParseStream([]byte(definition(0)))
	if err != nil {
		t.Fatal(err)
	}
	if count := 10 * (Options{}).withDefaults().Scenarios; count*doc.Size.Values > catalog.MaxTotalValues || count*doc.Size.Bytes > catalog.MaxTotalBytes {
		t.Errorf("%d scenarios of %+v are past the limits", count, doc.Size)
	}
}
