package findbot

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/clawqa/clawqa/api/v1alpha1"
)

// layOut writes files. A text that starts with an arrow is a link's target.
func layOut(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		name = filepath.Join(dir, name)
		err := os.MkdirAll(filepath.Dir(name), 0o700)
		if target, isLink := strings.CutPrefix(text, "→"); isLink && err == nil {
			err = os.Symlink(target, name)
		} else if err == nil {
			err = os.WriteFile(name, []byte(text), 0o700)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func listed(s Setup) (names []string) {
	for _, part := range s.Workspaces {
		for _, name := range slices.Sorted(maps.Keys(part.Files)) {
			names = append(names, part.Agent+":"+filepath.Join(part.Path, name))
		}
	}
	return append(names, slices.Sorted(maps.Keys(s.Plugins))...)
}

func TestAWorkspaceAsPeopleHaveIt(t *testing.T) {
	dir := layOut(t, map[string]string{
		"w/AGENTS.md": "a", "w/gone": "→/no/such/file", "w/skills/s": "→../../elsewhere", "elsewhere/SKILL.md": "s", "w/skills/loop": "→..",
		"w/.git/config": "g", "w/repo/a": "r", "w/node_modules/small/index.js": "j", "w/videos/a.mp4": strings.Repeat("0", 2000),
	})
	var told []string
	files, err := ReadWorkspace(filepath.Join(dir, "w"), 1000, func(line string) { told = append(told, filepath.Base(line)) })
	if diff := cmp.Diff([]string{"./AGENTS.md", "./node_modules/small/index.js", "./skills/s/SKILL.md"}, slices.Sorted(maps.Keys(files))); diff != "" || err != nil {
		t.Errorf("%v (-want +got):\n%s", err, diff)
	}
	if len(told) != 2 || !strings.HasPrefix(told[0], "repo is left out") || !strings.HasPrefix(told[1], "videos is left out") {
		t.Errorf("it told %q", told)
	}
	if _, err := ReadWorkspace(filepath.Join(dir, "w"), 20, func(string) {}); err == nil {
		t.Error("what a prompt is made from was left out")
	}
}

func TestTheBotOnThisMachine(t *testing.T) {
	home := layOut(t, map[string]string{
		"bot/openclaw.json":       `{agents: {entries: {a: {default: true}, b: {workspace: "~/ops"}}}, plugins: {load: {paths: ["/home/node/.openclaw/mine"]}}}`,
		"bot/workspace/AGENTS.md": "a", "ops/SOUL.md": "b", "bot/skills/s/SKILL.md": "s", "bot/mine/openclaw.plugin.json": `{"id": "mine"}`,
		"bot/extensions/x/openclaw.plugin.json": `{"id": "x"}`, "bot/extensions/c/openclaw.plugin.json": `{"id": "c", "channels": ["c"]}`,
		"lib/openclaw.mjs": "#!", "lib/package.json": `{"name": "openclaw", "version": "2026.9.4"}`, "bin/openclaw": "→../lib/openclaw.mjs",
	})
	t.Setenv("HOME", home)
	t.Setenv("OPENCLAW_HOME", "")
	t.Setenv("OPENCLAW_CONFIG_PATH", "")
	t.Setenv("OPENCLAW_STATE_DIR", "")
	t.Setenv("PATH", filepath.Join(home, "bin"))
	if _, err := OnMachine(); err == nil || !strings.Contains(err.Error(), "found no bot") {
		t.Errorf("with no state directory: %v", err)
	}
	t.Setenv("OPENCLAW_STATE_DIR", "~/bot")
	m, err := OnMachine()
	if err != nil || m.Version != "2026.9.4" || m.Repair != v1alpha1.RepairDoctor {
		t.Fatalf("got %+v, %v", m, err)
	}
	setup, err := m.Setup(m.ConfigPath)
	if diff := cmp.Diff([]string{"a:skills/s/SKILL.md", "a:AGENTS.md", "b:skills/s/SKILL.md", "b:SOUL.md", "mine", "x"}, listed(setup)); diff != "" || err != nil {
		t.Errorf("%v (-want +got):\n%s", err, diff)
	}
	if got := listed(setup.WithWorkspace(Files{"./NEW.md": nil})); slices.Contains(got, "a:AGENTS.md") || !slices.Contains(got, "b:SOUL.md") {
		t.Errorf("with another workspace it has %q", got)
	}
}

func TestABotOfTheOperatorsIsReadWithTheDigestThatItRuns(t *testing.T) {
	named := func(name string) metav1.ObjectMeta {
		return metav1.ObjectMeta{Namespace: "bot", Name: name, Labels: map[string]string{"app": "n"}}
	}
	volume := func(name string) corev1.Volume {
		return corev1.Volume{VolumeSource: corev1.VolumeSource{ConfigMap: &corev1.ConfigMapVolumeSource{LocalObjectReference: corev1.LocalObjectReference{Name: name}}}}
	}
	pod := corev1.PodSpec{
		Containers: []corev1.Container{{Name: "proxy", Image: "nginx"}, {Name: "main", Image: "example.com:5000/openclaw:latest", Command: []string{"node"}}},
		Volumes:    []corev1.Volume{volume("n-config"), volume("n-workspace")},
	}
	operators := &unstructured.Unstructured{Object: map[string]any{"metadata": map[string]any{"namespace": "bot", "name": "n"}}}
	operators.SetGroupVersionKind(instance)
	c := fake.NewClientBuilder().WithObjects(operators,
		&appsv1.StatefulSet{ObjectMeta: named("n"), Spec: appsv1.StatefulSetSpec{
			Selector: &metav1.LabelSelector{MatchLabels: map[string]string{"app": "n"}}, Template: corev1.PodTemplateSpec{Spec: pod},
		}},
		&corev1.Pod{ObjectMeta: named("n-0"), Spec: pod, Status: corev1.PodStatus{
			ContainerStatuses: []corev1.ContainerStatus{{Name: "main", ImageID: "example.com:5000/openclaw@sha256:ab"}},
		}},
		&corev1.ConfigMap{ObjectMeta: named("n-config"), Data: map[string]string{"openclaw.json": "{}", "nginx.conf": ""}},
		&corev1.ConfigMap{ObjectMeta: named("n-workspace"), Data: map[string]string{"skills--s--SKILL.md": "", "--ws--ops--SOUL.md": "", "BOOTSTRAP.md": ""}},
	).Build()
	w, err := OnCluster(t.Context(), c, "bot", "openclawinstances.openclaw.rocks/n", "")
	if err != nil || w.Gateway != "example.com:5000/openclaw:latest@sha256:ab" || w.Entrypoint != v1alpha1.EntrypointReplaced || w.Setup.Config == nil {
		t.Fatalf("got %+v, %v", w, err)
	}
	if diff := cmp.Diff([]string{":skills/s/SKILL.md", "ops:SOUL.md"}, listed(w.Setup)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if _, err := OnCluster(t.Context(), c, "bot", "sts/n", "typo"); err == nil || !strings.Contains(err.Error(), "proxy, main") {
		t.Errorf("with an unknown container: %v", err)
	}
}
