package verdict

import (
	"fmt"
	"strings"
)

// Reasons for the verdict of a whole run.
const (
	ReasonPassed           = "Passed"
	ReasonScenariosFailed  = "ScenariosFailed"
	ReasonScenariosErrored = "ScenariosErrored"
	ReasonNothingRan       = "NothingRan"
	ReasonReportsNotSaved  = "ReportsNotSaved"
	ReasonTeardownFailed   = "TeardownFailed"
)

// Tally counts the scenarios of a run. A finished scenario is in exactly one count besides Total.
type Tally struct {
	Total     int
	Passed    int
	Flaky     int
	Failed    int
	Errored   int
	Skipped   int
	Cancelled int
}

// Add counts one scenario by its final phase and the number of attempts that it took.
// Any other phase, such as none, counts it as unfinished.
func (t *Tally) Add(phase Phase, attempts int) {
	t.Total++
	switch phase {
	case Passed:
		if attempts > 1 {
			t.Flaky++
		} else {
			t.Passed++
		}
	case Failed:
		t.Failed++
	case Error:
		t.Errored++
	case Skipped:
		t.Skipped++
	case Cancelled:
		t.Cancelled++
	}
}

// Finished is the number of scenarios that have a final phase.
func (t Tally) Finished() int {
	return t.Passed + t.Flaky + t.Failed + t.Errored + t.Skipped + t.Cancelled
}

// Verdict adds a run up. A failure outranks an error, because it is known whatever the rest would have shown.
func (t Tally) Verdict(cleanTeardown bool) (phase Phase, reason string) {
	switch {
	case t.Failed > 0:
		return Failed, ReasonScenariosFailed
	case t.Errored > 0 || t.Finished() < t.Total:
		return Error, ReasonScenariosErrored
	case t.Cancelled > 0:
		return Cancelled, ReasonCancelled
	case !cleanTeardown:
		return Error, ReasonTeardownFailed
	case t.Passed+t.Flaky == 0:
		return Error, ReasonNothingRan
	}
	return Passed, ReasonPassed
}

// String reads like "3 of 5 passed, 1 flaky (passed on a retry), 1 failed".
func (t Tally) String() string {
	parts := []string{fmt.Sprintf("%d of %d passed", t.Passed, t.Total)}
	for _, part := range []struct {
		count int
		label string
	}{
		{t.Flaky, "flaky (passed on a retry)"}, {t.Failed, "failed"}, {t.Errored, "errored"},
		{t.Skipped, "skipped"}, {t.Cancelled, "cancelled"},
	} {
		if part.count > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", part.count, part.label))
		}
	}
	return strings.Join(parts, ", ")
}
