package prepare_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/run/prepare"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
)

type keys = map[string]string

func tarball(t *testing.T, files keys) string {
	t.Helper()
	var packed bytes.Buffer
	zipped := gzip.NewWriter(&packed)
	archive := tar.NewWriter(zipped)
	var err error
	for name, text := range files {
		err = errors.Join(err, archive.WriteHeader(&tar.Header{Name: name, Size: int64(len(text))}))
		_, writeErr := archive.Write([]byte(text))
		err = errors.Join(err, writeErr)
	}
	if err := errors.Join(err, archive.Close(), zipped.Close()); err != nil {
		t.Fatal(err)
	}
	return packed.String()
}

func withInputs(t *testing.T, text string, configMaps map[string]keys) (prepare.Run, error) {
	t.Helper()
	var spec v1alpha1.QASuiteSpec
	if err := yaml.UnmarshalStrict([]byte(text), &spec); err != nil {
		t.Fatal(err)
	}
	run, refusal := prepare.Suite(&spec, []catalog.Source{catalog.Builtin()})
	if refusal != nil {
		t.Fatal(refusal)
	}
	return run.WithInputs(&spec, func(reference prepare.Reference) (map[string][]byte, error) {
		data := map[string][]byte{}
		for key, value := range configMaps[reference.Name] {
			data[key] = []byte(value)
		}
		return data, nil
	})
}

func TestFilesComeFromKeysAndTarballsWithNoSecret(t *testing.T) {
	run, err := withInputs(t, `gateway: {configFrom: {configMap: {name: c}}, workspaceFrom: [{configMap: {name: w}, path: skills/}], plugins: [{configMap: {name: p}}]}`,
		map[string]keys{
			"c": {"bot.json5": `{hooks: {token: "MARKER-hook"}}`},
			"w": {"a__SKILL.md": "Use MARKER-hook.", ".env": "A=MARKER", "more.tgz": tarball(t, keys{"./b/__init__.py": ""})},
			"p": {"p-1.0.0.tgz": tarball(t, keys{"package/openclaw.plugin.json": `{"id": "mine"}`})},
		})
	if err != nil {
		t.Fatal(err)
	}
	files := run.Entries[0].Inputs
	want := []string{labapi.InputConfig, "plugins/mine/openclaw.plugin.json", "workspace/skills/a/SKILL.md", "workspace/skills/b/__init__.py"}
	if diff := cmp.Diff(want, slices.Sorted(maps.Keys(files))); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if got := string(files["workspace/skills/a/SKILL.md"]); got != "Use stripped-by-clawqa." || len(run.Untested) != 3 {
		t.Errorf("the skill says %q, and untested are %q", got, run.Untested)
	}
}

func TestInputsThatCannotWorkAreRefused(t *testing.T) {
	const workspace = `gateway: {workspaceFrom: [{configMap: {name: c}}]}`
	for _, test := range []struct {
		spec string
		keys keys
		want string
	}{
		{`gateway: {configFrom: {configMap: {name: c}}}`, keys{"a": "{}", "b": "{}"}, "ConfigMap c has no key openclaw.json"},
		{`gateway: {configFrom: {configMap: {name: c}, channel: typo}}`, keys{"a": "{}"}, "does not turn on channel typo"},
		{workspace, keys{"..__x": ""}, "outside its directory"},
		{workspace, keys{"a.tgz": tarball(t, keys{"../x": ""})}, "outside its directory"},
		{workspace, keys{"a.tgz": tarball(t, keys{"x": strings.Repeat("0", prepare.MaxInputBytes)})}, "limit of 16 MiB"},
		{workspace, keys{"a": "", "a__b": ""}, "both a file and a directory"},
		{workspace, keys{"repo__x": ""}, "repo is where"},
		{workspace, nil, "holds no file"},
		{`gateway: {workspaceFrom: [{configMap: {name: c}, path: ../up}]}`, keys{"a": ""}, "outside the workspace"},
		{`gateway: {plugins: [{configMap: {name: c}}]}`, keys{"index.js": ""}, "no openclaw.plugin.json"},
		{`gateway: {plugins: [{configMap: {name: c}}]}`, keys{"openclaw.plugin.json": `{"id": "../x"}`}, "not a plugin's id"},
		{`compareWith: {gateway: {}}`, nil, "the baseline would be the candidate"},
	} {
		if _, err := withInputs(t, test.spec, map[string]keys{"c": test.keys}); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: got %v, want %q", test.spec, err, test.want)
		}
	}
}

func TestEachSideHasItsOwnToolPolicyAndTheBaselinesChannel(t *testing.T) {
	run, err := withInputs(t, `{select: {ids: [docs-reading]}, gateway: {configFrom: {configMap: {name: new}}}, compareWith: {gateway: {configFrom: {configMap: {name: old}}}}}`,
		map[string]keys{"old": {"c": `{channels: {telegram: {}}}`}, "new": {"c": `{channels: {discord: {}, telegram: {}}, tools: {deny: ["read"]}}`}})
	if err != nil || len(run.Entries) != 2 {
		t.Fatalf("%d entries, %v", len(run.Entries), err)
	}
	baseline, candidate := run.Entries[0], run.Entries[1]
	if !baseline.Baseline || baseline.SkipReason != "" || baseline.Setup == candidate.Setup {
		t.Errorf("the baseline is skipped (%q), or shares the set-up %s", baseline.SkipReason, baseline.Setup)
	}
	if want := "needs the tool read, which tools.deny forbids to agent main"; candidate.SkipReason != want {
		t.Errorf("the candidate's skip is %q", candidate.SkipReason)
	}
	if config := candidate.Inputs[labapi.InputConfig]; !bytes.Contains(config, []byte(`"channel":"telegram"`)) {
		t.Errorf("the candidate tests another channel: %s", config)
	}
}
