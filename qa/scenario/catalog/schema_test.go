package catalog

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/clawqa/clawqa/internal/testing/upstreamtest"
	"github.com/clawqa/clawqa/internal/yamldoc"
)

func editorSchema(t *testing.T) *jsonschema.Schema {
	t.Helper()
	schema, err := jsonschema.NewCompiler().Compile("../../../docs/scenario.schema.json")
	if err != nil {
		t.Fatal(err)
	}
	return schema
}

func validate(t *testing.T, schema *jsonschema.Schema, text string) error {
	t.Helper()
	doc, err := yamldoc.Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return schema.Validate(doc.Root.Plain())
}

func TestSchemaAcceptsRealFiles(t *testing.T) {
	schema := editorSchema(t)
	accepts := func(t *testing.T, s Source) {
		scenarios, problems := s.Parse()
		if len(scenarios) == 0 || problems != nil {
			t.Fatalf("%d scenarios, problems: %v", len(scenarios), problems)
		}
		for _, s := range scenarios {
			if err := validate(t, schema, s.Text); err != nil {
				t.Errorf("%s: %v", s.Source, err)
			}
		}
	}
	t.Run("every field", func(t *testing.T) { accepts(t, source("test", "a.yaml", everyField(t))) })
	t.Run("built-in", func(t *testing.T) { accepts(t, Builtin()) })
	t.Run("upstream", func(t *testing.T) {
		s, err := ReadPaths(upstreamtest.Path(t, "scenarios"))
		if err != nil {
			t.Fatal(err)
		}
		accepts(t, s)
	})
}

func TestSchemaRejectsMistakes(t *testing.T) {
	schema := editorSchema(t)
	for _, text := range []string{
		header, file("a", "risk: huge"), file("a", "plugin: [p]"), file("a", "execution: {kind: vitest}"),
		file("a", "", "asert: x"), file("a", "", "{call: f, saveas: x}"), file("a", "", "if: {expr: x, then: [{cal: f}]}"),
		file("a", "", "{call: f, args: [{lambda: {param: [a], expr: a}}]}"),
	} {
		if validate(t, schema, text) == nil {
			t.Errorf("accepted:\n%s", text)
		}
	}
}

func TestSchemaHasTheParsersKeys(t *testing.T) {
	schema := editorSchema(t)
	text := "title: T\nscenario: {id: a, surface: dm, probe: 1, execution: {probe: 1, transportPolicy: {probe: 1}}}\nflow: {shared: " + SharedAccessControl + "}"
	given := map[string][]string{"scenario": {"id", "surface", "execution"}, "scenario.execution": {"transportPolicy"}}
	probes := mustParse(t, text).UnknownKeys
	if len(probes) != 3 {
		t.Fatalf("unknown keys: %v", probes)
	}
	for _, probe := range probes {
		object := schema
		for key := range strings.SplitSeq(probe.Path, ".") {
			object = object.Properties[key]
		}
		parsed := slices.Sorted(slices.Values(append(given[probe.Path], probe.Unused...)))
		if diff := cmp.Diff(parsed, slices.Sorted(maps.Keys(object.Properties))); diff != "" {
			t.Errorf("%s (-parser +schema):\n%s", probe.Path, diff)
		}
	}
}
