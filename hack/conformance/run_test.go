//go:build gateway && conformance

package conformance

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/clawqa/clawqa/api/v1alpha1"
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

// selectFrom takes what a source runs by default, on the mock lane, two labs at a time and with no retries.
func selectFrom(t *testing.T, source catalog.Source, isolation v1alpha1.Isolation) selection {
	t.Helper()
	spec := &v1alpha1.QASuiteSpec{Concurrency: 2, Isolation: isolation}
	spec.Provider.Mode, spec.Transport.Driver = mockopenai.Mode, transport.DefaultDriver
	spec.Timeout = &metav1.Duration{Duration: 2 * time.Hour}
	run, refusal := prepare.Suite(spec, []catalog.Source{source})
	if refusal != nil {
		t.Fatal(refusal)
	}
	return selection{spec: spec, entries: run.Entries}
}

func (s sample) selection(t *testing.T, isolation v1alpha1.Isolation) selection {
	t.Helper()
	all := selectFrom(t, s.source, isolation)
	if all.expected = s.expected; len(all.entries) != len(s.expected) {
		t.Fatalf("%d files loaded, and scenarios.tsv lists %d", len(all.entries), len(s.expected))
	}
	return all
}

func (s selection) keeping(keeps func(id string) bool) selection {
	s.entries = slices.DeleteFunc(slices.Clone(s.entries), func(e prepare.Entry) bool { return !keeps(e.Scenario.ID) })
	return s
}

func (s selection) ids() (ids []string) {
	for _, entry := range s.entries {
		ids = append(ids, entry.Scenario.ID)
	}
	return ids
}

// check runs the scenarios, and fails for each that ends otherwise than expected or depends on the order.
func (s selection) check(t *testing.T) {
	t.Helper()
	wanted := must[*regexp.Regexp](t)(regexp.Compile(*only))
	if s = s.keeping(wanted.MatchString); len(s.entries) == 0 {
		t.Fatalf("no id matches %s", wanted)
	}
	t.Logf("%d files, in this order: %s", len(s.entries), strings.Join(s.ids(), " "))
	session := suite.Session{Spec: s.spec, Install: must[local.Install](t)(local.Find(t.Context(), "", os.Stdout)), Progress: os.Stdout}
	outcome := must[suite.Outcome](t)(session.Run(t.Context(), s.entries))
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
		want := s.expected[id]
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
		if scenario.OrderDependent {
			t.Errorf("%s depends on the order: it failed after others, and passed in a fresh lab", scenario.Scenario.ID)
		}
	}
	t.Logf("%s; %d labs", outcome.Message, len(outcome.Report.Labs))
}

func TestEveryFileEndsAsThePageSays(t *testing.T) {
	readSample(t).selection(t, v1alpha1.IsolationAuto).check(t)
}
