package manual

import (
	"encoding/json"
	"maps"
	"testing"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/internal/yamldoc"
	_ "github.com/clawqa/clawqa/qa/lanes" // Lint asks the providers about scenario.mock.
	"github.com/clawqa/clawqa/qa/run/lint"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
)

type object = map[string]any

// example is a snippet of YAML with its fragments made whole.
type example struct {
	place     string
	manifests []object
	// files are scenario files, or a source's index.
	files []catalog.File
}

// exampleOf tells what each document is from its top-level keys, so that the pages need no marks.
// One that is nothing else must be part of a suite's spec.
func exampleOf(t *testing.T, code snippet) example {
	t.Helper()
	stream, err := yamldoc.ParseStream([]byte(code.text))
	if err != nil {
		t.Fatalf("%s: %v", code.place, err)
	}
	e := example{place: code.place}
	for _, document := range append([]*yamldoc.Node{stream.Root}, stream.Rest...) {
		var value any
		if err := json.Unmarshal(document.JSON(), &value); err != nil {
			t.Fatalf("%s: %v", code.place, err)
		}
		fields, isMap := value.(object)
		switch {
		case !isMap:
			e.files = append(e.files, scenarioWith(nil, value))
		case fields["title"] != nil:
			e.files = append(e.files, catalog.File{Data: document.JSON()})
		case fields["scenario"] != nil:
			e.files = append(e.files, scenarioWith(fields["scenario"].(object), anyActions))
		case fields["packs"] != nil:
			e.files = append(e.files, catalog.File{Path: "index.yaml", Data: document.JSON()})
		case fields["resources"] != nil: // A kustomization.
		case fields["apiVersion"] != nil:
			e.manifests = append(e.manifests, fields)
		case fields["spec"] != nil:
			e.manifests = append(e.manifests, suiteWith(fields))
		default:
			e.manifests = append(e.manifests, suiteWith(object{"spec": fields}))
		}
	}
	return e
}

var anyActions = []object{{"assert": "config !== undefined"}}

func scenarioWith(fields object, actions any) catalog.File {
	scenario := object{"id": "my-example", "surface": "dm"}
	maps.Copy(scenario, fields)
	return catalog.File{Path: "example.yaml", Data: must(json.Marshal(object{
		"title": "An example", "scenario": scenario, "flow": object{"steps": []object{{"name": "runs", "actions": actions}}},
	}))}
}

func suiteWith(fields object) object {
	suite := object{"apiVersion": v1alpha1.GroupVersion.String(), "kind": "QASuite", "metadata": object{"name": "example"}}
	maps.Copy(suite, fields)
	return suite
}

func examplesOnPages(t *testing.T) (examples []example) {
	t.Helper()
	for _, p := range allPages() {
		for _, block := range p.blocks("yaml") {
			examples = append(examples, exampleOf(t, block))
		}
	}
	return examples
}

func TestScenarioExamplesLint(t *testing.T) {
	count := 0
	for _, e := range examplesOnPages(t) {
		if len(e.files) == 0 {
			continue
		}
		count += len(e.files)
		findings, _ := lint.Source(catalog.Source{Name: "block", Files: e.files})
		for _, finding := range findings {
			t.Errorf("%s: %s", e.place, finding.Detail())
		}
	}
	expectSome(t, "scenario examples", count)
}
