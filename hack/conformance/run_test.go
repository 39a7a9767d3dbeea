//go:build gateway && conformance

package conformance

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/internal/testing/upstreamtest"
	"github.com/clawqa/clawqa/qa/local"
	"github.com/clawqa/clawqa/qa/local/suite"
	"github.com/clawqa/clawqa/qa/provider/mockopenai"
	"github.com/clawqa/clawqa/qa/report"
	"github.com/clawqa/clawqa/qa/report/artifact"
	"github.com/clawqa/clawqa/qa/run/prepare"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/transport"
	"github.com/clawqa/clawqa/qa/verdict"
)

var (
	only      = flag.String("only", "", "run just the files whose id matches this `regexp`")
	outputDir = flag.String("output-dir", "../../.artifacts/conformance", "where to save the reports and logs")
)

// phases reads the statuses of qa-evidence.json.
var phases = map[string]verdict.Phase{"pass": verdict.Passed, "fail": verdict.Failed, "blocked": verdict.Error, "skipped": verdict.Skipped}

type evidence struct {
	Entries []struct {
		Test   struct{ ID string }
		Result struct {
			Status  string
			Failure struct{ Reason string }
		}
	}
}

// selection is scenarios under one suite's settings, with how each must end.
type selection struct {
	spec     *v1alpha1.QASuiteSpec
	entries  []prepare.Entry
	expected map[string]expectation
}

// mockLane runs two labs at a time, with no retries.
func mockLane(isolation v1alpha1.Isolation) *v1alpha1.QASuiteSpec {
	spec := &v1alpha1.QASuiteSpec{Concurrency: 2, Isolation: isolation}
	spec.Provider.Mode, spec.Transport.Driver = mockopenai.Mode, transport.DefaultDriver
	spec.Timeout = &metav1.Duration{Duration: 6 * time.Hour}
	return spec
}

// selectFrom takes what a source runs by default.
func selectFrom(t *testing.T, source catalog.Source, spec *v1alpha1.QASuiteSpec) selection {
	t.Helper()
	run, refusal := prepare.Suite(spec, []catalog.Source{source})
	if refusal != nil {
		t.Fatal(refusal)
	}
	return selection{spec: spec, entries: run.Entries}
}

// selectUpstream takes OpenClaw's files, but for any that would have the whole run refused, which it reports.
// It expects nothing of a file that another release has changed.
func selectUpstream(t *testing.T, isolation v1alpha1.Isolation) selection {
	t.Helper()
	source := must[catalog.Source](t)(catalog.ReadPaths(upstreamtest.Path(t, "scenarios")))
	_, expected := readPage(t)
	digests, paths := string(must[[]byte](t)(os.ReadFile("testdata/sample.sha256"))), map[string]string{}
	source.Files = slices.DeleteFunc(source.Files, func(file catalog.File) bool {
		if path.Base(file.Path) == "index.yaml" {
			return true // It defines packs, and every file is selected.
		}
		scenario, err := catalog.Parse(file.Origin, file.Data)
		if err == nil && paths[scenario.ID] != "" {
			err = fmt.Errorf("%s has the same id", paths[scenario.ID])
		}
		if err == nil {
			alone := catalog.Source{Name: source.Name, Files: []catalog.File{file}}
			if _, refusal := prepare.Suite(mockLane(isolation), []catalog.Source{alone}); refusal != nil && refusal.Reason == verdict.ReasonScenarioInvalid {
				err = refusal
			}
		}
		if err != nil {
			t.Logf("%s is left out: %v", file.Path, err)
			return true
		}
		paths[scenario.ID] = file.Path
		plain := bytes.ReplaceAll(bytes.TrimPrefix(file.Data, []byte("\ufeff")), []byte("\r\n"), []byte("\n"))
		if _, listed := expected[scenario.ID]; listed && !strings.Contains(digests, fmt.Sprintf("%x", sha256.Sum256(plain))) {
			t.Logf("%s differs from the file that the page describes", file.Path)
			delete(expected, scenario.ID)
		}
		return false
	})
	all := selectFrom(t, source, mockLane(isolation))
	all.expected = expected
	return all
}

func (s selection) keeping(keeps func(id string) bool) selection {
	s.entries = slices.DeleteFunc(slices.Clone(s.entries), func(e prepare.Entry) bool { return !keeps(e.Scenario.ID) })
	return s
}

// asked keeps what the flag -only names.
func (s selection) asked(t *testing.T) selection {
	t.Helper()
	return s.keeping(must[*regexp.Regexp](t)(regexp.Compile(*only)).MatchString)
}

func (s selection) ids() (ids []string) {
	for _, entry := range s.entries {
		ids = append(ids, entry.Scenario.ID)
	}
	return ids
}

// check runs the scenarios, and fails for each that ends otherwise than expected or depends on the order.
// Of a scenario with no expectation it only reports the end.
func (s selection) check(t *testing.T) {
	t.Helper()
	if s = s.asked(t); len(s.entries) == 0 {
		t.Fatalf("no id matches %s", *only)
	}
	t.Logf("%d files, in this order: %s", len(s.entries), strings.Join(s.ids(), " "))
	session := suite.Session{Spec: s.spec, Open: suite.OpenProcesses, Install: must[local.Install](t)(local.Find(t.Context(), "", os.Stdout)), Progress: os.Stdout}
	outcome := must[suite.Outcome](t)(session.Run(t.Context(), prepare.Run{Entries: s.entries, Selected: len(s.entries)}))
	if err := artifact.Save(filepath.Join(*outputDir, t.Name()), outcome.Files); err != nil {
		t.Error(err)
	}
	var found evidence
	if err := json.Unmarshal(outcome.Files[report.EvidenceFile], &found); err != nil {
		t.Fatal(err)
	}
	// An error of the run itself, such as a failed teardown, is one more entry.
	if len(found.Entries) != len(s.entries) {
		t.Errorf("%d results for %d files: %s", len(found.Entries), len(s.entries), outcome.Message)
	}
	for _, entry := range found.Entries {
		id, got, message := entry.Test.ID, phases[entry.Result.Status], entry.Result.Failure.Reason
		want, listed := s.expected[id]
		if !listed && slices.Contains(s.ids(), id) {
			t.Logf("%s is not judged, and ended %s: %s", id, got, message)
			continue
		}
		if got != want.phase {
			t.Errorf("%s ended %s, want %s: %s", id, got, want.phase, message)
			continue
		}
		for _, words := range want.words {
			if !strings.Contains(message, words) {
				t.Errorf("the message of %s lacks %q: %s", id, words, message)
			}
		}
	}
	for _, scenario := range outcome.Report.Scenarios {
		if _, listed := s.expected[scenario.Scenario.ID]; listed && scenario.OrderDependent {
			t.Errorf("%s depends on the order: it failed after others, and passed in a fresh lab", scenario.Scenario.ID)
		}
	}
	t.Logf("%s; %d labs", outcome.Message, len(outcome.Report.Labs))
}

func TestEveryFileEndsAsThePageSays(t *testing.T) {
	all := selectUpstream(t, v1alpha1.IsolationAuto)
	if absent := slices.DeleteFunc(slices.Sorted(maps.Keys(all.expected)), func(id string) bool { return slices.Contains(all.ids(), id) }); len(absent) > 0 {
		t.Logf("%d files of the page are not here: %s", len(absent), strings.Join(absent, " "))
	}
	if all = all.asked(t); len(all.entries) == 0 {
		t.Fatalf("no id matches %s", *only)
	}
	// The others have a run of their own, so that none can spoil the lab of a file that is judged.
	for _, name := range []string{"listed", "unlisted"} {
		part := all.keeping(func(id string) bool {
			_, listed := all.expected[id]
			return listed == (name == "listed")
		})
		if len(part.entries) > 0 {
			t.Run(name, part.check)
		}
	}
}

// A file of the sample that stopped loading, or lost its digest, would otherwise only be reported.
func TestEveryFileOfTheSampleIsJudged(t *testing.T) {
	want, all := slices.Sorted(maps.Keys(readPortable(t))), selectUpstream(t, v1alpha1.IsolationAuto)
	judged := slices.DeleteFunc(all.ids(), func(id string) bool { return all.expected[id].phase == "" })
	if diff := cmp.Diff(want, slices.Sorted(slices.Values(judged))); diff != "" {
		t.Errorf("files (-sample +judged):\n%s", diff)
	}
}
