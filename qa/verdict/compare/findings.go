package compare

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/verdict"
)

// ReasonBreaks is the reason of a comparison with a finding that breaks, and is not accepted.
const ReasonBreaks = "BreakingFindings"

// Among stands between an item and its set, in the subject of a finding.
const Among = ", among "

// Areas lists them in the order of a report.
var Areas = []v1alpha1.Area{
	v1alpha1.AreaAccess, v1alpha1.AreaGuards, v1alpha1.AreaAbilities, v1alpha1.AreaReplies, v1alpha1.AreaModelRequests, v1alpha1.AreaConfig, v1alpha1.AreaCost,
}

// Finding is a difference between the two sides.
type Finding struct {
	v1alpha1.Finding
	// Scenario has made the observations, whose subject is Observed. That is empty if the scenario itself has regressed.
	Scenario, Observed string
}

// Fails says whether the finding fails the run.
func (f Finding) Fails() bool { return f.Breaks && !f.Accepted }

func (f Finding) String() string { return f.Subject + ": " + f.Baseline + " → " + f.Candidate }

// Findings are all the differences of a run.
type Findings struct {
	// List has those that fail the run first, then those that are accepted, and then the changes.
	List []Finding
	// Untested has a line for each observation that goes against the config on both sides.
	Untested []string
	// UnusedAccepts are the accepted ids that no finding has.
	UnusedAccepts []string
}

// Failing returns the findings that fail the run.
func (f Findings) Failing() []Finding {
	return slices.DeleteFunc(slices.Clone(f.List), func(one Finding) bool { return !one.Fails() })
}

func (f Findings) has(id string) bool {
	return slices.ContainsFunc(f.List, func(one Finding) bool { return one.ID == id })
}

// Note follows the counts of a comparison.
func (f Findings) Note() string {
	var accepted, changes int
	for _, one := range f.List {
		if !one.Breaks {
			changes++
		} else if one.Accepted {
			accepted++
		}
	}
	var note string
	if len(f.List) > 0 {
		note = fmt.Sprintf("; findings: %d breaking, %d accepted, %d harmless", len(f.Failing()), accepted, changes)
	}
	if len(f.UnusedAccepts) > 0 {
		note += "; accept lists " + strings.Join(f.UnusedAccepts, ", ") + ", which no finding has"
	}
	return note
}

// Findings sets the observations of the two sides against each other. oneRelease is true if both run one release.
func (p Pairs) Findings(oneRelease bool, accept []string) (all Findings) {
	for _, pair := range p {
		switch {
		case pair.Baseline.Phase != verdict.Passed:
		case pair.Candidate.Phase == verdict.Passed:
			found, untested := pair.differences(oneRelease)
			// A channel's rules are observed both mapped and on its own plugin.
			found = slices.DeleteFunc(found, func(f Finding) bool { return all.has(f.ID) })
			untested = slices.DeleteFunc(untested, func(line string) bool { return slices.Contains(all.Untested, line) })
			all.List, all.Untested = append(all.List, found...), append(all.Untested, untested...)
		case pair.Candidate.FindingID != "":
			all.List = append(all.List, Finding{Scenario: pair.ID, Finding: v1alpha1.Finding{
				ID: pair.Candidate.FindingID, Area: v1alpha1.AreaAbilities, Breaks: true,
				Subject: "the check " + pair.ID, Baseline: string(verdict.Passed), Candidate: string(pair.Candidate.Phase),
			}})
		}
	}
	for i, one := range all.List {
		all.List[i].Accepted = slices.Contains(accept, one.ID)
	}
	rank := func(f Finding) int { return slices.Index([]bool{f.Fails(), f.Breaks, true}, true) }
	slices.SortStableFunc(all.List, func(a, b Finding) int {
		return cmp.Or(rank(a)-rank(b), slices.Index(Areas, a.Area)-slices.Index(Areas, b.Area))
	})
	all.UnusedAccepts = slices.DeleteFunc(slices.Clone(accept), all.has)
	return all
}

// RegressionID returns the id of the finding that a generated check has ended so on the candidate, and not on the baseline.
func RegressionID(scenario string, candidate Try) string {
	return findingID("check", "regressed", scenario, string(candidate.Phase), fmt.Sprint(candidate.Point.Step, candidate.Point.Line))
}

func findingID(area, verb string, boundTo ...string) string {
	return fmt.Sprintf("%s-%s-%.3x", strings.ToLower(area), verb, sha256.Sum256(fmt.Appendf(nil, "%q", boundTo)))
}

const (
	unobserved = "not observed"
	present    = "there"
	absent     = "not there"
)

func (p Pair) differences(oneRelease bool) (found []Finding, untested []string) {
	find := func(list []v1alpha1.Observation, subject string) (v1alpha1.Observation, bool) {
		if i := slices.IndexFunc(list, func(o v1alpha1.Observation) bool { return o.Subject == subject }); i >= 0 {
			return list[i], true
		}
		return v1alpha1.Observation{}, false
	}
	for _, after := range p.Candidate.Observations {
		before, onBoth := find(p.Baseline.Observations, after.Subject)
		var differs []Finding
		if onBoth {
			differs = difference(before, after, oneRelease)
		}
		switch {
		case after.Expected == "":
		case before.Expected != "" && len(differs) == 0:
			untested = append(untested, fmt.Sprintf("%s: %s on both sides, where the config says %s", after.Subject, shown(after), after.Expected))
		case before.Expected == "" && !slices.ContainsFunc(differs, Finding.Fails):
			// What is new in the candidate's config does not work.
			was := cmp.Or(before.Value, unobserved)
			differs = []Finding{newFinding(after, "changed", "", was, shown(after)+", where the config says "+after.Expected, true)}
		}
		found = append(found, differs...)
	}
	// A check stops short where something before it has broken. With no such cause, that is a finding of its own.
	explained := slices.ContainsFunc(found, Finding.Fails)
	for _, before := range p.Baseline.Observations {
		if _, onBoth := find(p.Candidate.Observations, before.Subject); !onBoth && !explained && before.Stake == v1alpha1.StakeBreaks {
			found = append(found, newFinding(before, "lost", "", shown(before), unobserved, true))
		}
	}
	for i := range found {
		found[i].Scenario = p.ID
	}
	return found, untested
}

func shown(o v1alpha1.Observation) string {
	if o.Amount != nil {
		return fmt.Sprint(o.Amount.Count, " ", o.Amount.Unit)
	}
	return cmp.Or(o.Value, strings.Join(o.Items, ", "), "none")
}

func newFinding(o v1alpha1.Observation, verb, item, before, after string, breaks bool) Finding {
	subject := o.Subject
	if item != "" {
		subject = item + Among + subject
	}
	return Finding{Observed: o.Subject, Finding: v1alpha1.Finding{
		ID: findingID(string(o.Area), verb, subject, before, after), Area: o.Area, Breaks: breaks, Subject: subject, Baseline: before, Candidate: after,
	}}
}

// difference goes by the baseline's stake, since that is what the bot's users rely on today.
func difference(before, after v1alpha1.Observation, oneRelease bool) (found []Finding) {
	breaks := before.Stake == v1alpha1.StakeBreaks || before.Stake == v1alpha1.StakeBreaksOnOneRelease && oneRelease
	if before.Amount != nil && after.Amount != nil {
		was, now := float64(before.Amount.Count), float64(after.Amount.Count)
		if math.Abs(now-was) <= float64(before.Amount.Noise) {
			return nil
		}
		limit := 1 + float64(before.Amount.LimitPercent)/100
		f := newFinding(before, "changed", "", shown(before), shown(after), breaks && now > was*limit)
		// No two runs measure the same, so the id is bound to how many times over the limit the amount has grown.
		f.ID = findingID(string(before.Area), "changed", before.Subject, fmt.Sprint(math.Floor(math.Log((now+1)/(was+1))/math.Log(limit))))
		return []Finding{f}
	}
	if before.Value != after.Value {
		// To meet the config at last is no harm.
		mended := before.Expected != "" && after.Expected == ""
		found = append(found, newFinding(before, "changed", "", shown(before), shown(after), breaks && !mended))
	}
	for _, item := range before.Items {
		if !slices.Contains(after.Items, item) {
			found = append(found, newFinding(before, "lost", item, present, absent, breaks))
		}
	}
	for _, item := range after.Items {
		if !slices.Contains(before.Items, item) {
			found = append(found, newFinding(before, "added", item, absent, present, before.Stake == v1alpha1.StakeBreaksIfAdded))
		}
	}
	return found
}
