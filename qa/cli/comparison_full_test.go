//go:build gateway && full

package cli

import "testing"

// In one run, a room that has gone dead hides behind a failure of the baseline, and another failure is the same on both.
func TestAnOldFailureExcusesItselfButNoCandidateThatFailsSooner(t *testing.T) {
	const dir = "testdata/still-failing/"
	expectLocalRun(t, false, "--config "+dir+"new.json5 --baseline-config "+dir+"old.json5 "+dir,
		"Regressed support-room: Failed on the baseline, Failed on the candidate; the candidate fails sooner",
		"StillFailing known-failure", "Failed (Regressed): 1 regressed, 1 still failing, 0 fixed, 1 unchanged")
}
