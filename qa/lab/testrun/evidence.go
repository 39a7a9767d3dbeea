package testrun

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/clawqa/clawqa/qa/verdict"
)

const (
	evidenceFile = "qa-evidence.json"
	// pointerFile names the evidence of a script that keeps a directory for each of its runs.
	pointerFile = "latest-run.json"
	maxFindings = 1000
)

// scriptError matches what Node prints when a script ends on a mistake of its own.
var scriptError = regexp.MustCompile(`(?m)^((Syntax|Reference)Error\b|TypeError: .*(is not a function|Cannot read properties)|Error.*: Cannot find (module|package))`)

// evidenceEntry is what versions 2 and 3 of OpenClaw's evidence summary have in common.
type evidenceEntry struct {
	Test     struct{ Kind, ID, Title string }
	Coverage []struct{ ID, Role string }
	Result   struct {
		Status  string
		Failure struct{ Reason string }
		Timing  struct{ WallMs float64 }
	}
	// Effective is false for an entry that a retry has replaced.
	Effective *bool
}

// byEvidence judges a script by the evidence file that it writes. With no evidence it cannot pass, whatever its exit
// code.
func (r *run) byEvidence(end exitResult) (verdict.Result, error) {
	execution := r.scenario.Execution
	findings, err := r.readFindings()
	hasFailure := slices.ContainsFunc(findings, func(f verdict.Finding) bool { return f.Status == "fail" })
	decisive := slices.IndexFunc(findings, func(f verdict.Finding) bool {
		return f.Status == "fail" || f.Status == "blocked" && !execution.AllowBlockedEvidence
	})
	switch {
	case end.Code == codeNotFound && len(findings) == 0:
		return verdict.Result{}, failure(verdict.ReasonInstallFailed, "the script's image may have no node%s", end.output())
	case err != nil:
		return verdict.Result{}, failure(verdict.ReasonReportUnusable, "read the script's evidence: %v", err)
	case !hasFailure && (end.killed() || end.Code != 0 && scriptError.MatchString(end.excerpt)):
		return verdict.Result{}, failure(verdict.ReasonTestNotRun, "the script %s%s", end, end.output())
	case end.Code != 0 && len(findings) == 0:
		return failed(verdict.ReasonTestFailed, execution.Path, fmt.Sprintf("the script %s%s", end, end.output())), nil
	case len(findings) == 0:
		return verdict.Result{}, failure(verdict.ReasonNoTests,
			"%s exited with code 0 and left no entry in ${outputDir}/%s, so nothing shows that it tested anything", execution.Path, evidenceFile)
	}

	steps := make([]verdict.Step, len(findings))
	for i, finding := range findings {
		status := map[string]verdict.StepStatus{"pass": verdict.StepPass, "fail": verdict.StepFail}[finding.Status]
		steps[i] = verdict.Step{
			Name: cmp.Or(finding.Title, finding.ID), Status: cmp.Or(status, verdict.StepSkip), Details: finding.Reason, DurationMs: finding.WallMs,
		}
	}
	result, err := conclude(execution.Path, steps, end)
	if (end.Code == 0 || !hasFailure) && decisive >= 0 && findings[decisive].Status == "blocked" {
		blocked := findings[decisive]
		err = nil
		result.Phase, result.Reason, result.Step = verdict.Error, verdict.ReasonTestBlocked, cmp.Or(blocked.Title, blocked.ID)
		result.Message = "blocked: " + cmp.Or(blocked.Reason, "no reason is given")
	}
	result.Findings = findings
	return result, err
}

// readFindings returns none, and no error, if the script wrote no evidence.
func (r *run) readFindings() (findings []verdict.Finding, err error) {
	var pointer struct{ QAEvidence string }
	if err := r.readOutput(pointerFile, &pointer); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var summary struct{ Entries []evidenceEntry }
	err = r.readOutput(cmp.Or(pointer.QAEvidence, evidenceFile), &summary)
	switch {
	case errors.Is(err, fs.ErrNotExist) && pointer.QAEvidence == "":
		return nil, nil
	case err != nil:
		return nil, err
	case len(summary.Entries) > maxFindings:
		return nil, fmt.Errorf("it is past the limit of %d entries", maxFindings)
	}
	for i, entry := range summary.Entries {
		if !slices.Contains([]string{"pass", "fail", "blocked", "skipped"}, entry.Result.Status) || entry.Test.ID == "" {
			return nil, fmt.Errorf("entries[%d] needs a test.id, and a result.status of pass, fail, blocked or skipped", i)
		}
		if entry.Effective == nil || *entry.Effective {
			findings = append(findings, entry.finding())
		}
	}
	return findings, nil
}

// readOutput decodes a file of the output directory. Its name may be absolute, or relative to that or to the checkout.
func (r *run) readOutput(name string, into any) error {
	for _, candidate := range []string{name, r.path(RepoDir, name), r.path(outputDir, name)} {
		inside, found := strings.CutPrefix(filepath.Clean(candidate), r.path(outputDir)+"/")
		if !found {
			continue
		}
		data, err := r.files.ReadFile(filepath.Join(outputDir, inside))
		if err != nil {
			return err
		}
		if err := json.Unmarshal(data, into); err != nil {
			return fmt.Errorf("%s: %w", inside, err)
		}
		return nil
	}
	return fmt.Errorf("%s names a file outside the output directory", pointerFile)
}

func (e evidenceEntry) finding() verdict.Finding {
	finding := verdict.Finding{
		Kind: e.Test.Kind, ID: e.Test.ID, Title: e.Test.Title,
		Status: e.Result.Status, Reason: e.Result.Failure.Reason, WallMs: int64(e.Result.Timing.WallMs),
	}
	for _, covered := range e.Coverage {
		switch {
		case covered.ID == "":
		case covered.Role == "primary":
			finding.Primary = append(finding.Primary, covered.ID)
		default:
			finding.Secondary = append(finding.Secondary, covered.ID)
		}
	}
	return finding
}
