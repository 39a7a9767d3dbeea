package bisect

import (
	"fmt"
	"strings"
	"testing"

	"github.com/clawqa/clawqa/qa/report"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/verdict"
)

// search takes a letter for each release, whose name is its place.
func search(t *testing.T, marks string) (answer string, tries int) {
	var releases []string
	for i := range marks {
		releases = append(releases, string(rune('a'+i)))
	}
	found, err := Search(releases, func(release string, ids []string, _ int) (Trial, error) {
		if tries++; (tries > 1) != (len(ids) == 1) {
			t.Errorf("try %d is of %v", tries, ids)
		}
		return Trial{Release: release, Mark: map[byte]Mark{'+': Good, '-': Bad, '?': Undecided}[marks[release[0]-'a']], Broken: []string{"dm"}}, nil
	})
	if err != nil {
		return err.Error(), tries
	}
	return fmt.Sprint(found.LastGood, found.Undecided, found.FirstBad.Release), tries
}

func TestEachPlaceOfTheBreakIsFoundInFewTries(t *testing.T) {
	for good := 1; good < 19; good++ {
		got, tries := search(t, strings.Repeat("+", good)+strings.Repeat("-", 19-good))
		if want := fmt.Sprintf("%c[]%c", 'a'+good-1, 'a'+good); got != want || tries > 7 {
			t.Errorf("got %s in %d tries, want %s", got, tries, want)
		}
	}
}

func TestUndecidedReleasesAreSteppedRoundAndWrongEndsRefused(t *testing.T) {
	for marks, want := range map[string]string{
		"++?+-": "d[]e", "+-?--": "a[]b", "+??--": "a[b c]d",
		"+++": "c is not bad", "++?": "c is not bad", "---": "a is not good", "?+-": "a is not good",
	} {
		if got, _ := search(t, marks); !strings.HasPrefix(got, want) {
			t.Errorf("%s: got %q, want %q", marks, got, want)
		}
	}
}

func TestOnlyTheGatewaysFaultMakesAReleaseBad(t *testing.T) {
	ended := func(phase verdict.Phase, reason string) report.Scenario {
		return report.Scenario{Scenario: &catalog.Scenario{ID: "dm"}, Attempts: []verdict.Result{{Phase: phase, Reason: reason}}}
	}
	flaky, baselineDown := ended(verdict.Failed, ""), ended(verdict.Error, verdict.ReasonGatewayExited)
	flaky.Diagnosis, baselineDown.Rehearsal = verdict.Passed, true
	for name, test := range map[string]struct {
		scenario report.Scenario
		want     Mark
	}{
		"a pass":                    {ended(verdict.Passed, ""), Good},
		"a failure":                 {ended(verdict.Failed, ""), Bad},
		"a crash":                   {ended(verdict.Error, verdict.ReasonGatewayExited), Bad},
		"a fault of ours":           {ended(verdict.Error, verdict.ReasonRunnerFault), Undecided},
		"a skip":                    {ended(verdict.Skipped, ""), Undecided},
		"a failure that went again": {flaky, Undecided},
		"a baseline that crashed":   {baselineDown, Undecided},
	} {
		if got := Judge("r", report.Run{Scenarios: []report.Scenario{ended(verdict.Passed, ""), test.scenario}}); got.Mark != test.want {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}
