package suite

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/clawqa/clawqa/internal/text"
	"github.com/clawqa/clawqa/qa/run"
	"github.com/clawqa/clawqa/qa/verdict"
)

func (r *activeRun) printStep(scenario *run.Scenario, step string) {
	if !r.showStatus(scenario.Label() + ": " + step) {
		r.printf("%-9s %s: %s", "", scenario.Label(), step)
	}
}

func (r *activeRun) printResult(scenario *run.Scenario, result verdict.Result) {
	line := fmt.Sprintf("%-9s %s", result.Phase, scenario.Label())
	if !result.StartedAt.IsZero() {
		line += fmt.Sprintf(" (%.1fs)", result.FinishedAt.Sub(result.StartedAt).Seconds())
	}
	if result.Step != "" {
		line += fmt.Sprintf(" at step %q", result.Step)
	}
	r.printf("%s", line)
	r.showStatus("waiting for a lab")
	details := result.Notes
	if result.Phase != verdict.Passed {
		details = append([]string{result.Message, result.Transcript}, details...)
	}
	for detail := range strings.Lines(text.Safe(strings.Join(details, "\n"))) {
		if detail = strings.TrimRight(detail, " \n"); detail != "" {
			_, _ = fmt.Fprintf(r.Progress, "%18s%s\n", "", detail)
		}
	}
}

// noteUntested prints the lines that are new, and keeps them for the report.
func (r *activeRun) noteUntested(lines []string) {
	status := r.state.Status
	for _, line := range lines {
		if !slices.Contains(status.Untested, line) {
			status.Untested = append(status.Untested, line)
			r.printf("%-9s %s", "Untested", line)
		}
	}
}

func (r *activeRun) showStatus(doing string) (shown bool) {
	done := 0
	for _, scenario := range r.state.Scenarios {
		if scenario.Status.Phase.Final() {
			done++
		}
	}
	return r.Status != nil && r.Status(fmt.Sprintf("%d of %d done; %s", done, len(r.state.Scenarios), doing))
}

func (r *activeRun) printf(format string, args ...any) {
	_, _ = fmt.Fprintf(r.Progress, "%5.0fs  %s\n", time.Since(r.state.Status.StartTime.Time).Seconds(), text.Line(fmt.Sprintf(format, args...)))
}
