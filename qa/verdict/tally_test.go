package verdict

import "testing"

func TestVerdict(t *testing.T) {
	for _, test := range []struct {
		name       string
		phases     []Phase
		clean      bool
		want       Phase
		wantReason string
	}{
		{"a pass beside a skip", []Phase{Passed, Skipped}, true, Passed, ReasonPassed},
		{"nothing selected", nil, true, Error, ReasonNothingRan},
		{"only skips", []Phase{Skipped, Skipped}, true, Error, ReasonNothingRan},
		{"one unfinished", []Phase{Passed, ""}, true, Error, ReasonScenariosErrored},
		{"a failure outranks an error", []Phase{Error, Failed, Passed}, false, Failed, ReasonScenariosFailed},
		{"one cancelled", []Phase{Passed, Cancelled}, true, Cancelled, ReasonCancelled},
		{"a failed teardown", []Phase{Passed}, false, Error, ReasonTeardownFailed},
	} {
		var tally Tally
		for _, phase := range test.phases {
			tally.Add(phase, 1)
		}
		if got, reason := tally.Verdict(test.clean); got != test.want || reason != test.wantReason {
			t.Errorf("%s: got %s, %s", test.name, got, reason)
		}
	}
}

func TestAPassOnARetryIsFlakyAndStillPasses(t *testing.T) {
	var tally Tally
	tally.Add(Passed, 2)
	if phase, _ := tally.Verdict(true); phase != Passed || tally.String() != "0 of 1 passed, 1 flaky (passed on a retry)" {
		t.Errorf("got %s: %s", phase, tally)
	}
}
