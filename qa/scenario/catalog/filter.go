package catalog

import (
	"fmt"
	"slices"
)

// filter narrows a selection by one kind of label.
type filter struct {
	name    string
	entries []string
	labels  func(*Scenario) []string
	// valid are labels that are no mistake even when no scenario has them.
	valid []string
}

// filters returns those that the selector sets.
func (s Selector) filters() []filter {
	return slices.DeleteFunc([]filter{
		{name: "theme", entries: s.Themes, labels: func(s *Scenario) []string { return nonBlank(s.Theme) }},
		{name: "category", entries: s.Categories, labels: func(s *Scenario) []string { return nonBlank(s.Category) }},
		{name: "capability", entries: s.Capabilities, labels: func(s *Scenario) []string { return s.Capabilities }},
		{name: "lane", entries: s.Lanes, labels: laneLabels},
		{name: "risk", entries: s.Risks, labels: func(s *Scenario) []string { return nonBlank(s.Risk, s.RiskLevel) }, valid: riskLevels},
	}, func(f filter) bool { return len(f.entries) == 0 })
}

func (f filter) keeps(s *Scenario) bool {
	return slices.ContainsFunc(f.labels(s), func(label string) bool { return matchesAny(f.entries, label) })
}

func (f filter) unknownEntries(scenarios []*Scenario) (faults []string) {
	known := slices.Clone(f.valid)
	for _, s := range scenarios {
		known = append(known, f.labels(s)...)
	}
	slices.Sort(known)
	known = slices.Compact(known)
	for _, entry := range f.entries {
		if matchingIDs(entry, known) == nil {
			faults = append(faults, fmt.Sprintf("no scenario has the %s %.120q%s", f.name, entry, choices(entry, known)))
		}
	}
	return faults
}

// laneLabels gives `lane: {smoke: true, tier: fast}` the labels smoke, tier, fast and tier=fast.
func laneLabels(s *Scenario) []string {
	labels := nonBlank(s.RuntimeParityTier, s.RuntimePairLane)
	for key, value := range s.Lane {
		switch value {
		case "false":
		case "true":
			labels = append(labels, key)
		default:
			labels = append(labels, key, value, key+"="+value)
		}
	}
	return labels
}

func nonBlank(labels ...string) []string {
	return slices.DeleteFunc(labels, func(label string) bool { return label == "" })
}
