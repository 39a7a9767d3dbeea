//go:build envtest

package manual

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/controllers/pods"
	"github.com/clawqa/clawqa/qa/run/prepare"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
)

func TestManifestsAreAccepted(t *testing.T) {
	env := &envtest.Environment{CRDDirectoryPaths: []string{repo + "/config/crd/bases"}, ErrorIfCRDPathMissing: true}
	config, err := env.Start()
	if err != nil {
		t.Fatalf("start the API server (run `make test-envtest`): %v", err)
	}
	t.Cleanup(func() { _ = env.Stop() })
	config.QPS = -1
	server := must(client.New(config, client.Options{}))
	namespace := &corev1.Namespace{}
	namespace.Name = "manual"
	if err := server.Create(t.Context(), namespace); err != nil {
		t.Fatal(err)
	}
	check := func(e example) error {
		for _, manifest := range e.manifests {
			// The server's answer replaces the manifest's content, so the operator's checks see the defaults too.
			stored := &unstructured.Unstructured{Object: manifest}
			stored.SetNamespace(namespace.Name)
			if err := server.Create(t.Context(), stored, client.DryRunAll, client.FieldValidation("Strict")); err != nil {
				return err
			}
			if err := e.checkRunnable(stored); err != nil {
				return err
			}
		}
		return nil
	}

	examples, count := examplesOnPages(t), 0
	for _, name := range append(filesUnder(".yaml", "config/samples", "examples"), "qa/cli/init.yaml") {
		examples = append(examples, exampleOf(t, snippet{name, string(readFile(name))}))
	}
	for _, e := range examples {
		count += len(e.manifests)
		if err := check(e); err != nil {
			t.Errorf("%s: %v", e.place, err)
		}
	}
	expectSome(t, "manifests", count)

	for wrong, want := range map[string]string{
		"gateway: {picture: openclaw}":  "picture",
		"spec: {select: {ids: [nope]}}": "nope",
		`patches: [{patch: "{apiVersion: v1, kind: Pod, metadata: {name: gateway}, spec: {restartPolicy: Always}}"}]`: "restartPolicy",
	} {
		if err := check(exampleOf(t, snippet{"a wrong example", wrong})); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want an error about %s", wrong, err, want)
		}
	}
}

func decode[T any](manifest object) (value T) {
	if err := json.Unmarshal(must(json.Marshal(manifest)), &value); err != nil {
		panic(err)
	}
	return value
}

// checkRunnable makes the checks that the operator makes before it starts a pod.
func (e example) checkRunnable(stored *unstructured.Unstructured) error {
	var spec v1alpha1.QASuiteSpec
	switch stored.GetKind() {
	case "QASuite":
		spec = decode[v1alpha1.QASuite](stored.Object).Spec
	case "QAScenario":
		alone := decode[v1alpha1.QAScenario](stored.Object).Spec
		spec.LabSettings, spec.Select.IDs = alone.LabSettings, v1alpha1.Names{alone.ID}
	default:
		return nil
	}
	// These stand for the scenarios that the reader brings.
	theirs := scenarioWith(nil, anyActions)
	sources, err := prepare.Sources(spec.Sources, func(name string) (map[string][]byte, error) {
		if keys, err := e.read(prepare.Reference{Name: name}); err == nil {
			return keys, nil
		}
		return map[string][]byte{theirs.Path: theirs.Data}, nil
	}, func(v1alpha1.GitSource) (string, []catalog.File, error) {
		return strings.Repeat("0", 40), []catalog.File{theirs}, nil
	})
	if err != nil {
		return err
	}
	run, refusal := prepare.Suite(&spec, sources)
	if refusal != nil {
		return refusal
	}
	runs := slices.IndexFunc(run.Entries, func(entry prepare.Entry) bool { return entry.SkipReason == "" })
	if runs < 0 {
		return fmt.Errorf("every scenario is skipped; the first %s", run.Entries[0].SkipReason)
	}
	if !slices.ContainsFunc(prepare.References(spec.LabSettings), e.lacks) {
		if _, err := prepare.InputsOf(spec.LabSettings, "", e.read); err != nil {
			return err
		}
	}
	return pods.Check(spec.LabSettings, v1alpha1.Images{Gateway: "openclaw"}, run.Entries[runs].Setup)
}

func (e example) read(reference prepare.Reference) (map[string][]byte, error) {
	for _, manifest := range e.manifests {
		if manifest["kind"] != "ConfigMap" {
			continue
		}
		if configMap := decode[corev1.ConfigMap](manifest); reference == (prepare.Reference{Name: configMap.Name}) {
			return prepare.KeysOf(&configMap), nil
		}
	}
	return nil, fmt.Errorf("the example has no %s", reference)
}

func (e example) lacks(reference prepare.Reference) bool {
	_, err := e.read(reference)
	return err != nil
}
