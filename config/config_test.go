package config

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/kyaml/filesys"
	"sigs.k8s.io/yaml"

	"github.com/clawqa/clawqa/qa/cli/release"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return data
}

func TestAnInstallNamesOnlyTheImagesAndTheNamespaceThatItWasGiven(t *testing.T) {
	for _, test := range []struct {
		install Install
		images  []string
	}{
		{Install{Registry: "example.test:5000/qa/", Version: "1.2.3"}, []string{
			"example.test:5000/qa/browser:1.2.3", "example.test:5000/qa/servers:1.2.3", "example.test:5000/qa/plugins:1.2.3",
			"example.test:5000/qa/clawqa:1.2.3", "example.test:5000/qa/clawqa:1.2.3",
		}},
		{Install{Image: "example.test/own@sha256:abc"}, []string{"example.test/own@sha256:abc", "example.test/own@sha256:abc"}},
	} {
		test.install.Namespace = "elsewhere"
		objects, err := test.install.Render()
		must(t, err)
		manifest, err := objects.AsYaml()
		must(t, err)
		if got := regexp.MustCompile(`example\.test[:/]\S+`).FindAllString(string(manifest), -1); !slices.Equal(got, test.images) {
			t.Errorf("got the images %v, want %v", got, test.images)
		}
		if strings.Contains(string(manifest), Namespace) {
			t.Errorf("the manifest still names %s", Namespace)
		}
	}
}

func TestTheChartAndTheBinaryAreOfOneRelease(t *testing.T) {
	var chart struct{ Version, AppVersion string }
	must(t, yaml.Unmarshal(read(t, "../charts/clawqa/Chart.yaml"), &chart))
	if chart.Version != release.Version || chart.AppVersion != release.Version {
		t.Errorf("the chart is %+v and the binary %s", chart, release.Version)
	}
}

type schema struct {
	Type, Description string
	Properties        map[string]*schema
	Items             *schema
}

var (
	namedKind = regexp.MustCompile(`ConfigMap|Secret`)
	// notReferences have a name that is no object's.
	notReferences = regexp.MustCompile(`/(env|patches/target)$`)
)

// references returns a value that sets only the references in a schema, each to its kind's name, and adds their paths to found.
func references(t *testing.T, s *schema, path, description string, found *[]string) any {
	if s.Items != nil {
		if item := references(t, s.Items, path, description, found); item != nil {
			return []any{item}
		}
		return nil
	}
	value := map[string]any{}
	kind := namedKind.FindString(description)
	switch named := s.Properties["name"] != nil && !notReferences.MatchString(path); {
	case named && kind == "":
		t.Errorf("%s has a name: say in its comment whether of a ConfigMap or a Secret, or add it to notReferences", path)
	case named:
		value["name"], *found = strings.ToLower(kind), append(*found, path)
	case s.Type == "string" && regexp.MustCompile(`(?i)(secret|configmap)[^/]*$`).MatchString(path):
		t.Errorf("%s looks like a reference: make it a LocalReference", path)
	}
	for name, field := range s.Properties {
		if inner := references(t, field, path+"/"+name, field.Description, found); inner != nil {
			value[name] = inner
		}
	}
	if len(value) == 0 {
		return nil
	}
	return value
}

// A reference that kustomize does not know keeps its plain name, and so names nothing, or an object that changes unseen.
func TestNameReferencesCoverEveryReferenceInTheAPI(t *testing.T) {
	for kind, file := range map[string]string{"QASuite": "qasuites", "QAScenario": "qascenarios"} {
		var crd struct {
			Spec struct {
				Versions []struct {
					Schema struct{ OpenAPIV3Schema schema }
				}
			}
		}
		must(t, yaml.Unmarshal(read(t, "crd/bases/clawqa.dev_"+file+".yaml"), &crd))
		var paths []string
		spec := references(t, crd.Spec.Versions[0].Schema.OpenAPIV3Schema.Properties["spec"], "spec", "", &paths)
		object, err := yaml.Marshal(map[string]any{"apiVersion": "clawqa.dev/v1alpha1", "kind": kind, "metadata": map[string]string{"name": "all"}, "spec": spec})
		must(t, err)

		files := filesys.MakeFsInMemory()
		for _, name := range []string{"kustomization.yaml", "references.yaml"} {
			must(t, files.WriteFile("/references/"+name, read(t, "gitops/name-references/"+name)))
		}
		must(t, files.WriteFile("/app/object.yaml", object))
		must(t, files.WriteFile("/app/kustomization.yaml", fmt.Append(nil, "resources: [object.yaml]\ncomponents: [../references]\n",
			"configMapGenerator: [{name: configmap, literals: [a=b]}]\nsecretGenerator: [{name: secret, literals: [a=b]}]\n")))
		built, err := krusty.MakeKustomizer(krusty.MakeDefaultOptions()).Run(files, "/app")
		must(t, err)
		text := built.Resources()[0].MustYaml()
		if hashed := regexp.MustCompile(`name: (configmap|secret)-\w{10}\n`).FindAllString(text, -1); len(hashed) != len(paths) || len(paths) == 0 {
			t.Errorf("%d of %d references got a hash; add the others to gitops/name-references/references.yaml:\n%s", len(hashed), len(paths), text)
		}
	}
}
