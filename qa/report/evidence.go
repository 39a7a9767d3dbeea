package report

import (
	"cmp"
	"path"
	"runtime"
	"slices"
	"strings"

	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/verdict"
)

// evidence is version 2 of OpenClaw's evidence summary. Its readers reject unknown keys and empty strings.
// runtimeParityTier and runtimePairLane are left out, since each is rejected by some of them.
type evidence struct {
	Kind          string          `json:"kind"`
	SchemaVersion int             `json:"schemaVersion"`
	GeneratedAt   string          `json:"generatedAt"`
	EvidenceMode  string          `json:"evidenceMode"`
	Entries       []evidenceEntry `json:"entries"`
}

type evidenceEntry struct {
	Test      evidenceTest      `json:"test"`
	Coverage  []coverage        `json:"coverage"`
	Refs      []reference       `json:"refs,omitempty"`
	Posture   string            `json:"posture,omitempty"`
	Execution evidenceExecution `json:"execution"`
	Result    evidenceResult    `json:"result"`
}

type evidenceTest struct {
	Kind   string `json:"kind"`
	ID     string `json:"id"`
	Title  string `json:"title"`
	Source struct {
		Path string `json:"path"`
	} `json:"source,omitzero"`
}

type coverage struct {
	ID   string `json:"id"`
	Role string `json:"role"`
}

// reference is an entry of refs, or with Source one of artifacts.
type reference struct {
	Kind   string `json:"kind"`
	Path   string `json:"path"`
	Source string `json:"source,omitempty"`
}

type evidenceExecution struct {
	Runner      string `json:"runner"`
	Environment struct {
		Ref         *string `json:"ref"`
		OS          string  `json:"os"`
		NodeVersion string  `json:"nodeVersion"`
	} `json:"environment"`
	Provider struct {
		ID    string `json:"id"`
		Live  bool   `json:"live"`
		Model struct {
			Name *string `json:"name"`
			Ref  *string `json:"ref"`
		} `json:"model"`
		Fixture string `json:"fixture,omitempty"`
		Auth    string `json:"auth,omitempty"`
	} `json:"provider"`
	Channel       evidenceChannel `json:"channel,omitzero"`
	PackageSource struct {
		Kind string `json:"kind"`
		Spec string `json:"spec,omitempty"`
		SHA  string `json:"sha,omitempty"`
	} `json:"packageSource"`
	Artifacts []reference `json:"artifacts"`
}

type evidenceChannel struct {
	ID     string `json:"id"`
	Live   bool   `json:"live"`
	Driver string `json:"driver,omitempty"`
}

type evidenceResult struct {
	Status  string `json:"status"`
	Failure struct {
		Reason string `json:"reason"`
		Class  string `json:"class,omitempty"`
	} `json:"failure,omitzero"`
	Timing struct {
		WallMs int64 `json:"wallMs,omitempty"`
		RTTMs  int64 `json:"rttMs,omitempty"`
	} `json:"timing,omitzero"`
}

const (
	artifactSource = "qa-suite"
	unknown        = "unknown"
)

func evidenceOf(run Run, outcomes []outcome) evidence {
	e := evidence{
		Kind: "openclaw.qa.evidence-summary", SchemaVersion: 2, GeneratedAt: timestamp(run.FinishedAt),
		EvidenceMode: "full", Entries: []evidenceEntry{},
	}
	for _, o := range outcomes {
		e.Entries = append(e.Entries, evidenceEntry{
			Test: testOf(o.scenario), Coverage: coverageOf(o.scenario), Refs: refsOf(o.scenario),
			Execution: executionOf(run, o), Result: resultOf(o.final), Posture: label(string(o.final.result.Posture)),
		})
		for _, finding := range o.final.result.Findings {
			e.Entries = append(e.Entries, entryOf(finding, e.Entries[len(e.Entries)-1]))
		}
	}
	return e
}

// entryOf takes from the scenario's own entry what a script cannot know: where it ran and where its files are.
func entryOf(finding verdict.Finding, entry evidenceEntry) evidenceEntry {
	entry.Test.Kind, entry.Test.ID = cmp.Or(label(finding.Kind), "script-test"), cmp.Or(label(finding.ID), unknown)
	entry.Test.Title = cmp.Or(label(finding.Title), entry.Test.ID)
	entry.Coverage = coverageOf(&catalog.Scenario{Coverage: catalog.Coverage{Primary: finding.Primary, Secondary: finding.Secondary}})
	entry.Result = evidenceResult{Status: finding.Status}
	entry.Result.Timing.WallMs = max(finding.WallMs, 0)
	if finding.Status != "pass" {
		entry.Result.Failure.Reason = cmp.Or(head(finding.Reason), finding.Status)
	}
	return entry
}

func runsTestFile(s *catalog.Scenario) bool {
	return cmp.Or(s.Execution.Kind, catalog.KindFlow) != catalog.KindFlow
}

func testOf(s *catalog.Scenario) evidenceTest {
	test := evidenceTest{Kind: "qa-scenario", ID: cmp.Or(label(s.ID), unknown), Title: cmp.Or(label(s.Title), unknown)}
	test.Source.Path = label(s.Source)
	if runsTestFile(s) {
		test.Kind, test.Source.Path = string(s.Execution.Kind)+"-test", label(s.Execution.Path)
	}
	return test
}

func coverageOf(s *catalog.Scenario) []coverage {
	ids := []coverage{}
	add := func(role string, list []string) {
		for _, id := range slices.Sorted(slices.Values(list)) {
			ids = append(ids, coverage{ID: id, Role: role})
		}
	}
	add("primary", s.Coverage.Primary)
	add("secondary", s.Coverage.Secondary)
	return ids
}

func refsOf(s *catalog.Scenario) (refs []reference) {
	add := func(kind string, paths []string) {
		for _, p := range paths {
			refs = append(refs, reference{Kind: kind, Path: cmp.Or(label(p), unknown)})
		}
	}
	add("docs", s.DocsRefs)
	add("code", s.CodeRefs)
	return refs
}

func executionOf(run Run, o outcome) evidenceExecution {
	e := evidenceExecution{Runner: "host", Artifacts: []reference{
		{Kind: "summary", Path: SummaryFile, Source: artifactSource},
		{Kind: "report", Path: MarkdownFile, Source: artifactSource},
	}}
	for _, file := range o.files {
		kind := "log"
		if ext := path.Ext(file); ext == ".png" || ext == ".jpg" {
			kind = "screenshot"
		}
		e.Artifacts = append(e.Artifacts, reference{Kind: kind, Path: label(file), Source: artifactSource})
	}
	e.Environment.Ref, e.Environment.OS = nullable(run.GatewayImage), runtime.GOOS
	e.Environment.NodeVersion = cmp.Or(label(run.NodeVersion), unknown)

	lane := run.Lane
	vendor, _, _ := strings.Cut(lane.PrimaryModel, "/")
	// A mock is filed under the vendor that it stands in for.
	e.Provider.ID, e.Provider.Live = cmp.Or(label(strings.TrimPrefix(cmp.Or(vendor, lane.ProviderMode), "mock-")), unknown), lane.Live && !run.LocalModel
	_, e.Provider.Model.Name = splitModel(lane.PrimaryModel)
	e.Provider.Model.Ref = nullable(lane.PrimaryModel)
	if lane.Live {
		e.Provider.Auth = label(lane.ProviderMode)
	} else {
		e.Provider.Fixture = label(lane.ProviderMode)
	}

	if runsTestFile(o.scenario) {
		e.PackageSource.Kind = "source-checkout"
		if checkout := o.scenario.Checkout; checkout != nil {
			e.PackageSource.Spec, e.PackageSource.SHA = label(checkout.URL), label(checkout.Ref)
		}
		return e
	}
	e.PackageSource.Kind = "npm-package"
	if run.OpenClawVersion != "" {
		e.PackageSource.Spec = "openclaw@" + label(run.OpenClawVersion)
	}
	if channel := label(run.channel()); channel != "" {
		e.Channel = evidenceChannel{ID: channel, Live: o.final.result.LiveChannel, Driver: label(lane.Driver)}
	}
	return e
}

func resultOf(a attempt) evidenceResult {
	var r evidenceResult
	r.Timing.WallMs = elapsedMs(a.result.StartedAt, a.result.FinishedAt)
	r.Timing.RTTMs = max(a.result.RoundTripMs, 0)
	switch {
	case a.status == verdict.StepPass:
		r.Status = "pass"
		return r
	case a.status == verdict.StepSkip:
		r.Status = "skipped"
	case a.result.Phase == verdict.Failed || a.result.Phase == verdict.Passed:
		r.Status = "fail"
	default:
		r.Status = "blocked"
	}
	r.Failure.Reason, r.Failure.Class = a.details, label(a.result.Reason)
	return r
}
