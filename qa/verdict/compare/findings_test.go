package compare

import (
	"fmt"
	"strings"
	"testing"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/verdict"
)

type seen = v1alpha1.Observation

func observedPair(before, after []seen) Pairs {
	side := func(observations []seen) Side {
		for i := range observations {
			observations[i].Area = v1alpha1.AreaAccess
		}
		return Side{Try: Try{Phase: verdict.Passed}, Observations: observations}
	}
	return Pairs{{ID: "s", Baseline: side(before), Candidate: side(after)}}
}

func TestWhatBreaksAndWhatOnlyChanges(t *testing.T) {
	const breaks = v1alpha1.StakeBreaks
	amount := func(count int64) []seen {
		return []seen{{Subject: "n", Stake: breaks, Amount: &v1alpha1.Amount{Count: count, Unit: "u", Noise: 5, LimitPercent: 25}}}
	}
	set := func(stake v1alpha1.Stake, items ...string) []seen {
		return []seen{{Subject: "set", Stake: stake, Items: items}}
	}
	for name, test := range map[string]struct {
		before, after []seen
		twoReleases   bool
		want          string
	}{
		"the same":             {set(breaks, "a"), set(breaks, "a"), false, ""},
		"a value relied on":    {[]seen{{Subject: "x", Value: "1", Stake: breaks}}, []seen{{Subject: "x", Value: "2"}}, false, "true x: 1 → 2"},
		"a new colleague":      {[]seen{{Subject: "x", Value: "1"}}, []seen{{Subject: "x", Value: "2", Stake: breaks}}, false, "false x: 1 → 2"},
		"one who is not heard": {[]seen{{Subject: "x", Value: "1"}}, []seen{{Subject: "x", Value: "1", Expected: "2"}}, false, "true x: 1 → 1, where the config says 2"},
		"a new dead server":    {nil, []seen{{Subject: "x", Value: "1", Expected: "2"}}, false, "true x: not observed → 1, where the config says 2"},
		"a fault mended":       {[]seen{{Subject: "x", Value: "1", Expected: "2", Stake: breaks}}, []seen{{Subject: "x", Value: "2"}}, false, "false x: 1 → 2"},
		"a lost item":          {set(breaks, "a"), set(breaks, "b"), false, "true a, among set: there → not there; false b, among set: not there → there"},
		"a new problem":        {set(v1alpha1.StakeBreaksIfAdded), set("", "a"), false, "true a, among set: not there → there"},
		"lost to a config":     {set(v1alpha1.StakeBreaksOnOneRelease, "a"), set(""), false, "true a, among set: there → not there"},
		"lost to a release":    {set(v1alpha1.StakeBreaksOnOneRelease, "a"), set(""), true, "false a, among set: there → not there"},
		"noise":                {amount(100), amount(105), false, ""},
		"some growth":          {amount(100), amount(125), false, "false n: 100 u → 125 u"},
		"too much growth":      {amount(100), amount(126), false, "true n: 100 u → 126 u"},
		"never got that far":   {set(breaks, "a"), nil, false, "true set: a → not observed"},
		"and why it did not": {
			append(set(breaks, "a"), seen{Subject: "x", Value: "1", Stake: breaks}), []seen{{Subject: "x", Value: "2"}}, false, "true x: 1 → 2",
		},
	} {
		var lines []string
		for _, found := range observedPair(test.before, test.after).Findings(!test.twoReleases, nil).List {
			lines = append(lines, fmt.Sprint(found.Fails(), " ", found))
		}
		if got := strings.Join(lines, "; "); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestAnIDAcceptsOnlyItsOwnTwoValues(t *testing.T) {
	becomes := func(value string, accept ...string) Findings {
		return observedPair([]seen{{Subject: "x", Value: "1", Stake: v1alpha1.StakeBreaks}}, []seen{{Subject: "x", Value: value}}).Findings(true, accept)
	}
	id := becomes("2").List[0].ID
	if same := becomes("2", id); len(same.Failing()) > 0 || len(same.UnusedAccepts) > 0 {
		t.Errorf("with %s accepted: %+v", id, same)
	}
	if other := becomes("3", id); len(other.Failing()) != 1 || !strings.Contains(other.Note(), id+", which no finding has") {
		t.Errorf("with another value: %+v", other)
	}
}

func TestWhatGoesAgainstTheConfigOnBothSidesIsUntested(t *testing.T) {
	both := []seen{{Subject: "x", Value: "1", Expected: "2", Stake: v1alpha1.StakeBreaks}}
	if got := observedPair(both, both).Findings(true, nil); len(got.List) > 0 || len(got.Untested) != 1 {
		t.Errorf("got %+v", got)
	}
}

func TestAGeneratedCheckThatRegressesCanBeAccepted(t *testing.T) {
	pairs := observedPair(nil, nil)
	pairs[0].Candidate = Side{Try: Try{Phase: verdict.Failed}, FindingID: "check-regressed-1"}
	if found := pairs.Findings(true, nil).Failing(); len(found) != 1 || !pairs[0].Fails() {
		t.Errorf("it gives %v", found)
	}
	if pairs[0].Candidate.Accepted = true; pairs[0].Fails() || pairs[0].Blocks() {
		t.Error("it still rules out a pass")
	}
}
