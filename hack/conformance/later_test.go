//go:build gateway && conformance

package conformance

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/internal/testing/upstreamtest"
	"github.com/clawqa/clawqa/qa/cli"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/transport"
	"github.com/clawqa/clawqa/qa/verdict"
)

func TestEveryFileForTheLaterCatalogsScriptsPasses(t *testing.T) {
	root := cli.Root()
	var out bytes.Buffer
	root.SetOut(&out)
	root.SetArgs([]string{"run", "--local", "--concurrency=2", "--output-dir", t.TempDir(), "testdata/later"})
	if err := root.ExecuteContext(t.Context()); err != nil {
		t.Errorf("%v\n%s", err, &out)
	}
}

// driverOf has the channels whose files, which are named after them, do not run on qa-channel.
var driverOf = map[string]string{"telegram": "crabline", "slack": "crabline", "matrix": "crabline", "whatsapp": "relay"}

func TestEveryFileOfTheLaterSampleEndsAsThePageSays(t *testing.T) {
	source := must[catalog.Source](t)(catalog.ReadPaths(upstreamtest.Path(t, "later/scenarios")))
	byChannel := map[string][]catalog.File{}
	for _, row := range readList(t, "later/scenarios.tsv") {
		if !slices.Contains([]string{"flow:steps", "flow:shared"}, row["kind"]) || row["lane"] == "live" {
			continue
		}
		channel, _, _ := strings.Cut(path.Base(row["path"]), "-")
		if driverOf[channel] == "" {
			channel = ""
		}
		at := slices.IndexFunc(source.Files, func(file catalog.File) bool { return strings.HasSuffix(row["path"], "/"+file.Path) })
		byChannel[channel] = append(byChannel[channel], source.Files[at])
	}
	for channel, files := range byChannel {
		t.Run(cmp.Or(channel, transport.DefaultDriver), func(t *testing.T) {
			spec := mockLane(v1alpha1.IsolationAuto)
			spec.Transport.Driver, spec.Transport.Channel = cmp.Or(driverOf[channel], transport.DefaultDriver), channel
			checkOtherSample(t, spec, catalog.Source{Name: source.Name, Files: files})
		})
	}
}

func TestEveryFileBeyondTheSampleEndsAsThePageSays(t *testing.T) {
	checkOtherSample(t, mockLane(v1alpha1.IsolationAuto), must[catalog.Source](t)(catalog.ReadPaths(upstreamtest.Path(t, "more"))))
}

// checkOtherSample expects every file to pass that has no row under otherSamples.
func checkOtherSample(t *testing.T, spec *v1alpha1.QASuiteSpec, source catalog.Source) {
	t.Helper()
	all := selectFrom(t, source, spec)
	_, section := splitPage(t)
	all.expected = readRows(t, section)
	if len(all.entries) != len(source.Files) {
		t.Errorf("%d of %d files are selected: %v", len(all.entries), len(source.Files), all.ids())
	}
	for _, id := range all.ids() {
		if _, listed := all.expected[id]; !listed {
			all.expected[id] = expectation{phase: verdict.Passed}
		}
	}
	if len(all.asked(t).entries) == 0 {
		t.Skipf("no id matches %s", *only)
	}
	all.check(t)
}
