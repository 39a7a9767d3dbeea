package cli

import (
	"io"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"

	"github.com/clawqa/clawqa/qa/run/prepare"
)

const suiteHeader = "apiVersion: clawqa.dev/v1alpha1\nkind: QASuite\n"

func TestAManifestReadsTheSameHoweverItWasSaved(t *testing.T) {
	clean := suiteHeader + "metadata: {name: a}\nspec:\n  select: {ids: [x], exclude: [x]}\n  gateway:\n    configPatch: |\n      a: null\n"
	want, err := readManifest(strings.NewReader(clean))
	if err != nil || want.suite.Spec.Gateway.ConfigPatch != "a: null\n" || want.suite.Spec.Concurrency != 4 {
		t.Fatalf("got %+v, %v", want.suite, err)
	}
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(clean, "\n", "\r\n"))
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"BOM and CRLF":    "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"UTF-16":          utf16,
		"blank documents": "---\n# a comment\n---\n" + clean + "---\n",
		"anchors":         strings.Replace(clean, "ids: [x], exclude: [x]", "ids: &ids [x], exclude: *ids", 1),
		"a ConfigMap too": "{apiVersion: v1, kind: ConfigMap, metadata: {name: c}}\n---\n" + clean,
	} {
		got, err := readManifest(strings.NewReader(text))
		if diff := cmp.Diff(want.suite, got.suite); err != nil || diff != "" {
			t.Errorf("%s: %v (-want +got):\n%s", name, err, diff)
		}
	}
}

func TestABadManifestNamesTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"# nothing":                                                           "no QASuite",
		"[a]":                                                                 "not a Kubernetes object",
		"title: a\nscenario: {id: a}":                                         "without -f",
		"{apiVersion: v1, kind: Pod}":                                         `kind "Pod"`,
		suiteHeader + "---\n" + suiteHeader:                                   "second QASuite",
		suiteHeader + "spec: {selct: {}}":                                     `unknown field "spec.selct"`,
		suiteHeader + "spec: {select: {ids: []}}":                             "spec.select.ids in body should have at least 1 items",
		suiteHeader + "spec: {concurrency: 0}":                                "spec.concurrency in body should be greater than or equal to 1",
		suiteHeader + "spec: {retries: 99}":                                   "spec.retries in body should be less than or equal to 5",
		suiteHeader + "spec: {timeout: 0s}":                                   "must be positive",
		suiteHeader + "spec: {sources: []}":                                   "spec.sources in body should have at least 1 items",
		suiteHeader + "spec: {sources: [{builtin: {}, inline: x}]}":           "exactly one of the fields",
		suiteHeader + "spec: {gateway: {env: [{name: A}, {name: A}]}}":        "Duplicate value",
		suiteHeader + "spec: {suspend: true}":                                 "never start",
		suiteHeader + `spec: {retries: "1"}`:                                  "spec.retries in body must be of type integer",
		suiteHeader + "spec: {gateway: {resources: {limits: {cpu: 1.5}}}}":    "put a fraction in quotes",
		suiteHeader + "spec: {repeat: 3, retries: 1}":                         "set only one",
		suiteHeader + "spec: {suspend: true}\n#" + strings.Repeat("x", 1<<20): "never start",
		suiteHeader + "spec: {timeout: soon}":                                 "soon",
	} {
		m, err := readManifest(strings.NewReader(text))
		if err == nil {
			err = m.check(t.Context())
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngot %v, want %q", text, err, want)
		}
	}
}

func TestALocalRunReadsTheSecretsOfItsFile(t *testing.T) {
	m, err := readManifest(strings.NewReader("{apiVersion: v1, kind: Secret, metadata: {name: s}, data: {a: b25l}, stringData: {b: two}}\n---\n" + suiteHeader))
	if err != nil {
		t.Fatal(err)
	}
	if keys, err := m.read(prepare.Reference{Secret: true, Name: "s"}); err != nil || string(keys["a"]) != "one" || string(keys["b"]) != "two" {
		t.Errorf("got %q, %v", keys, err)
	}
	if _, err := m.read(prepare.Reference{Name: "s"}); err == nil {
		t.Error("the Secret was read as a ConfigMap")
	}
}

func TestFlagsMeetTheRulesOfTheCRD(t *testing.T) {
	for args, want := range map[string]string{
		"--retries=5": "", "--retries=99": "less than or equal to 5", "--concurrency=0": "greater than or equal to 1",
		"--isolation=": "supported values", "--timeout=-1s": "spec.timeout", "--scenario=": "spec.select.ids[0]",
	} {
		var flags suiteFlags
		cmd := &cobra.Command{RunE: func(cmd *cobra.Command, _ []string) error { _, err := flags.manifest(cmd); return err }}
		flags.bind(cmd)
		cmd.SetArgs([]string{args})
		cmd.SetOut(io.Discard)
		cmd.SetErr(io.Discard)
		if err := cmd.Execute(); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", args, err, want)
		}
	}
}
