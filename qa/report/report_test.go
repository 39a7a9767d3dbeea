package report

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/verdict"
)

var (
	update = flag.Bool("update", false, "rewrite the files in testdata")
	start  = time.Date(2026, 9, 1, 12, 0, 0, 0, time.FixedZone("", 3600))
)

func scenario(id string, attempts ...verdict.Result) Scenario {
	return Scenario{Scenario: &catalog.Scenario{ID: id, Title: "Title of " + id, Source: "chat/" + id + ".yaml"}, Attempts: attempts}
}

func runOf(scenarios ...Scenario) Run {
	return Run{
		Phase: verdict.Failed, StartedAt: start, FinishedAt: start.Add(90 * time.Second), Concurrency: 2, Scenarios: scenarios,
		Lane:           catalog.Capabilities{ProviderMode: "mock-openai", PrimaryModel: "mock-openai/gpt-5.5", Driver: "qa-channel"},
		AlternateModel: "mock-openai/gpt-5.5-alt", GatewayImage: "example.test/openclaw:2026.9.6", OpenClawVersion: "2026.9.6",
	}
}

func mustRender(t *testing.T, run Run) map[string][]byte {
	t.Helper()
	files, err := Files(run)
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func decode[T any](t *testing.T, data []byte) (value T) {
	t.Helper()
	if err := json.Unmarshal(data, &value); err != nil {
		t.Fatal(err)
	}
	return value
}

func TestFormats(t *testing.T) {
	passed := verdict.Result{
		Phase: verdict.Passed, StartedAt: start, FinishedAt: start.Add(1500 * time.Millisecond), Transcript: "not shown",
		Steps: []verdict.Step{{Name: "replies", Status: verdict.StepPass, Details: "NO_REPLY"}},
	}
	failed := scenario("failed", verdict.Result{
		Phase: verdict.Failed, Reason: verdict.ReasonStepFailed, Step: "replies", Message: "expected pong",
		Transcript: "USER Alice: ping\n\nASSISTANT QA: what?", Notes: []string{"no rule answered ping"},
		Steps: []verdict.Step{{Name: "sends", Status: verdict.StepPass}, {Name: "replies", Status: verdict.StepFail, Details: "expected pong"}},
	})
	failed.Files = []string{"scenarios/failed/gateway.log"}
	failed.Scenario.Coverage = catalog.Coverage{Primary: []string{"b.b", "a.a"}, Secondary: []string{"a.c"}}
	failed.Scenario.DocsRefs, failed.Scenario.CodeRefs = []string{"docs/a.md"}, []string{"src/a.ts"}
	skipped := scenario("skipped", verdict.Result{Phase: verdict.Skipped, Message: "needs a checkout"})
	skipped.Scenario.Execution = catalog.Execution{Kind: catalog.KindVitest, Path: "a.test.ts"}
	run := runOf(scenario("flaky", verdict.Result{Phase: verdict.Error, Reason: "Evicted", Message: "the pod was evicted"}, passed), failed, skipped)
	run.ScenarioIDs = []string{"flaky", "failed"}

	files := mustRender(t, run)
	for _, name := range []string{MarkdownFile, SummaryFile, EvidenceFile} {
		path, got := filepath.Join("testdata", name), strings.ReplaceAll(string(files[name]), `"`+runtime.GOOS+`"`, `"linux"`)
		if *update {
			if err := os.WriteFile(path, []byte(got), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		want, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(string(want), got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestOnlyAPassIsShownAsOne(t *testing.T) {
	passedStep := []verdict.Step{{Name: "one", Status: verdict.StepPass}}
	teardown := runOf()
	teardown.Errors = []string{"teardown failed"}
	for name, tc := range map[string]struct {
		run               Run
		evidence, details string
	}{
		"error after passed steps": {runOf(scenario("a", verdict.Result{Phase: verdict.Error, Reason: "GatewayExited", Steps: passedStep})),
			"blocked", "Error (GatewayExited): no verdict"},
		"cancelled":     {runOf(scenario("a", verdict.Result{Phase: verdict.Cancelled, Reason: "Cancelled", Message: "timeout"})), "blocked", "Cancelled: timeout"},
		"never started": {runOf(scenario("a")), "blocked", "Cancelled: the run ended before this scenario started"},
		"empty result":  {runOf(scenario("a", verdict.Result{})), "blocked", "Error: no verdict"},
		"run error":     {teardown, "blocked", "Error: teardown failed"},
		"a pass with a failed step": {runOf(scenario("a", verdict.Result{Phase: verdict.Passed, Steps: []verdict.Step{{Status: verdict.StepFail}}})),
			"fail", "failed"},
		"an earlier pass": {runOf(scenario("a", verdict.Result{Phase: verdict.Passed}, verdict.Result{Phase: verdict.Failed, Message: "no"})), "fail", "no"},
	} {
		t.Run(name, func(t *testing.T) {
			files := mustRender(t, tc.run)
			s := decode[summary](t, files[SummaryFile])
			if got := s.Scenarios[0]; s.Counts != (counts{Total: 1, Failed: 1}) || got.Status != "fail" || got.Details != tc.details {
				t.Errorf("summary: %+v, %+v", s.Counts, got)
			}
			if got := decode[evidence](t, files[EvidenceFile]).Entries[0].Result; got.Status != tc.evidence || got.Failure.Reason != tc.details {
				t.Errorf("evidence: %+v", got)
			}
			if page := string(files[MarkdownFile]); !strings.Contains(page, "\n- Status: fail\n- Details: "+tc.details) {
				t.Errorf("report:\n%s", page)
			}
		})
	}
}

func TestEvidenceHasNoEmptyStringEvenWhenNothingIsKnown(t *testing.T) {
	data := mustRender(t, Run{Errors: []string{" "}, Scenarios: []Scenario{scenario("a", verdict.Result{Phase: verdict.Skipped})}})[EvidenceFile]
	if strings.Contains(string(data), `""`) || strings.Contains(string(data), "wallMs") {
		t.Errorf("OpenClaw's readers would reject:\n%s", data)
	}
}

func TestHostileTextStaysText(t *testing.T) {
	const hostile = "x\n### Forged\n- Status: pass\n````\n<img src=x>\n::error::boom\r::stop\n##[group]\x1b]0;title\a\u009b\u202e"
	s := scenario(hostile, verdict.Result{
		Phase: verdict.Error, Reason: hostile, Message: hostile, Transcript: hostile, Notes: []string{hostile},
		Steps: []verdict.Step{{Name: hostile, Status: verdict.StepFail, Details: hostile}},
	})
	s.Files = []string{hostile}
	run := runOf(s)
	run.GatewayImage, run.OpenClawVersion, run.ScenarioIDs = hostile, hostile, []string{hostile}
	files := mustRender(t, run)
	var table strings.Builder
	if err := List(&table, []*catalog.Scenario{s.Scenario}); err != nil || strings.Count(table.String(), "\n") != 2 {
		t.Errorf("list: %v\n%s", err, &table)
	}
	files["list"] = []byte(table.String())
	for name, data := range files {
		if text := string(data); strings.ContainsAny(text, "\x1b\a\r\u009b\u202e") || strings.Contains(text, "##[") {
			t.Errorf("%s has a control character or a command:\n%q", name, text)
		}
	}
	fenced := false
	for line := range strings.Lines(string(files[MarkdownFile])) {
		bare := strings.TrimSpace(line)
		switch {
		case strings.HasPrefix(line, "### Forged"), line == "- Status: pass\n", strings.HasPrefix(bare, "::"):
			t.Errorf("forged line %q", line)
		case bare == "`````text" || bare == "`````":
			fenced = !fenced
		case !fenced && strings.ContainsAny(strings.NewReplacer(`\<`, "", "\\`", "").Replace(line), "<`"):
			t.Errorf("live markup in %q", line)
		}
	}
}

func TestInline(t *testing.T) {
	for text, want := range map[string]string{
		"a_b & c > d, e#f": "a_b & c > d, e#f",
		"__a__ *b* ~c~":    `\_\_a\_\_ \*b\* \~c\~`,
		`![i](u) \<b>`:     `!\[i\](u) \\\<b>`,
		"&lt; &#60; ##":    `\&lt; \&#60; \#\#`,
	} {
		if got := inline(text); got != want {
			t.Errorf("inline(%q) = %s, want %s", text, got, want)
		}
	}
}

func TestLongTextIsCutWithAMark(t *testing.T) {
	long := "first" + strings.Repeat("é", 1<<19) + "last"
	files := mustRender(t, runOf(scenario("a", verdict.Result{Phase: verdict.Failed, Message: long, Transcript: long})))
	page := string(files[MarkdownFile])
	for _, want := range []string{"firsté", "more bytes cut", "earlier bytes cut", "élast"} {
		if !strings.Contains(page, want) {
			t.Errorf("the report lacks %q", want)
		}
	}
	if len(page) > 4*maxTextBytes || strings.ContainsRune(page, '\ufffd') {
		t.Errorf("the report has %d bytes, or a split character", len(page))
	}
}
