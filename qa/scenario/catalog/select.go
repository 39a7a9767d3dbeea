package catalog

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/clawqa/clawqa/internal/spelling"
)

// Selector chooses scenarios. IDs and Packs add up. Each of Themes, Categories, Capabilities, Lanes and Risks then
// keeps the scenarios that match any of its entries, and Exclude removes ids last. With only the narrowing fields
// the start is the whole catalog; with none of either it is the sources' defaults. All but Packs take globs.
type Selector struct {
	IDs, Exclude, Packs                            []string
	Themes, Categories, Capabilities, Lanes, Risks []string
}

// Selected is a chosen scenario. It runs only if SkipReason is empty.
type Selected struct {
	Scenario   *Scenario
	SkipReason string
	// Named is true if the selector has its exact id, which makes it an error if it cannot run.
	Named bool
}

// SelectionError says why a selector cannot be run.
type SelectionError struct {
	// Reason is one of the Reason constants, fit for a condition.
	Reason  string
	Message string
}

func (e *SelectionError) Error() string { return e.Message }

// The reasons of a SelectionError.
const (
	// ReasonInvalidSelection is a blank entry or a malformed glob.
	ReasonInvalidSelection = "InvalidSelection"
	// ReasonUnknownScenario is an id, pack or other entry that matches nothing.
	ReasonUnknownScenario = "UnknownScenario"
	// ReasonScenarioUnfit is a scenario that is named exactly and cannot run on the lane.
	ReasonScenarioUnfit = "ScenarioUnfit"
	// ReasonEmptySelection means that the entries together leave nothing.
	ReasonEmptySelection = "EmptySelection"
)

// Select is Match for a run: scenarios that do not fit the lane get a SkipReason, or are an error if IDs names them
// exactly. The result is never empty, but all of it may be skipped. Every error is a *SelectionError.
func (c *Catalog) Select(selector Selector, lane Capabilities) ([]Selected, error) {
	scenarios, err := c.match(selector, cmp.Or(lane.DefaultPack, BaselinePack))
	if err != nil {
		return nil, err
	}
	var unfit []string
	selected := make([]Selected, len(scenarios))
	for i, s := range scenarios {
		named := slices.ContainsFunc(selector.IDs, func(id string) bool { return strings.TrimSpace(id) == s.ID })
		selected[i] = Selected{Scenario: s, SkipReason: s.Fits(lane), Named: named}
		if named && selected[i].SkipReason != "" {
			unfit = append(unfit, fmt.Sprintf("scenario %.120q cannot run: %s", s.ID, selected[i].SkipReason))
		}
	}
	if unfit != nil {
		return nil, selectionError(ReasonScenarioUnfit, unfit)
	}
	return selected, nil
}

// Match returns the selector's scenarios, each once: IDs in the order given, then Packs, or else in catalog order.
// Every error is a *SelectionError.
func (c *Catalog) Match(selector Selector) ([]*Scenario, error) {
	return c.match(selector, BaselinePack)
}

func (c *Catalog) match(selector Selector, defaultPack string) ([]*Scenario, error) {
	selector, err := selector.trimmed()
	if err != nil {
		return nil, err
	}
	byID := map[string]*Scenario{}
	var all []string
	for _, s := range c.Scenarios {
		byID[s.ID] = s
		all = append(all, s.ID)
	}
	filters := selector.filters()
	ids, unknown := c.candidates(selector, defaultPack, all, len(filters) > 0)
	for _, id := range selector.Exclude {
		// An id that only a pack knows may be excluded: that is how to run a pack from part of its files.
		if !isGlob(id) && byID[id] == nil && !c.inPacks(selector.Packs, id) {
			unknown = append(unknown, fmt.Sprintf("exclude: no scenario has the id %.120q%s", id, spelling.Hint(id, all)))
		}
	}
	for _, f := range filters {
		unknown = append(unknown, f.unknownEntries(c.Scenarios)...)
	}
	if unknown != nil {
		return nil, selectionError(ReasonUnknownScenario, unknown)
	}
	var scenarios []*Scenario
	for _, id := range ids {
		s := byID[id]
		delete(byID, id)
		if s != nil && !matchesAny(selector.Exclude, id) && !slices.ContainsFunc(filters, func(f filter) bool { return !f.keeps(s) }) {
			scenarios = append(scenarios, s)
		}
	}
	if scenarios == nil {
		return nil, &SelectionError{ReasonEmptySelection, fmt.Sprintf("the selection matches none of the sources' %d scenarios", len(all))}
	}
	return scenarios, nil
}

// candidates returns the ids that the selection starts from, and a message for each entry that matches nothing.
func (c *Catalog) candidates(selector Selector, defaultPack string, all []string, filtered bool) (ids, unknown []string) {
	exact := make(map[string]bool, len(all))
	for _, id := range all {
		exact[id] = true
	}
	// A default set names every id, so each must not cost a search.
	matching := func(pattern string) []string {
		if exact[pattern] {
			return []string{pattern}
		}
		return matchingIDs(pattern, all)
	}
	addMembers := func(pack string, members []string) {
		for _, member := range members {
			found := matching(member)
			if ids = append(ids, found...); found == nil && !matchesAny(selector.Exclude, member) {
				unknown = append(unknown, fmt.Sprintf("pack %.120q needs %.120q, which no source has; add it or exclude it", pack, member))
			}
		}
	}
	if len(selector.IDs)+len(selector.Packs) == 0 {
		if filtered {
			return all, nil
		}
		for _, ofSource := range c.defaults {
			addMembers(defaultPack, ofSource(defaultPack))
		}
	}
	for _, id := range selector.IDs {
		found := matching(id)
		if ids = append(ids, found...); found == nil {
			unknown = append(unknown, fmt.Sprintf("no scenario has the id %.120q%s", id, spelling.Hint(id, all)))
		}
	}
	for _, pack := range selector.Packs {
		members, known := c.packs[pack]
		if !known {
			unknown = append(unknown, fmt.Sprintf("unknown pack %.120q%s", pack, choices(pack, slices.Sorted(maps.Keys(c.packs)))))
		}
		addMembers(pack, members)
	}
	return ids, unknown
}

func (c *Catalog) inPacks(packs []string, id string) bool {
	return slices.ContainsFunc(packs, func(pack string) bool { return slices.Contains(c.packs[pack], id) })
}

// trimmed refuses blank entries: dropping one could turn a narrow selection into the default set.
func (s Selector) trimmed() (Selector, error) {
	var faults []string
	trim := func(field string, entries []string) (clean []string) {
		for i, entry := range entries {
			entry = strings.TrimSpace(entry)
			if entry == "" {
				faults = append(faults, fmt.Sprintf("%s[%d] is blank", field, i))
			} else if _, err := path.Match(entry, ""); err != nil {
				faults = append(faults, fmt.Sprintf("%s[%d]: %.120q is not a valid glob", field, i, entry))
			}
			clean = append(clean, entry)
		}
		return clean
	}
	s = Selector{
		IDs: trim("ids", s.IDs), Exclude: trim("exclude", s.Exclude), Packs: trim("packs", s.Packs),
		Themes: trim("themes", s.Themes), Categories: trim("categories", s.Categories),
		Capabilities: trim("capabilities", s.Capabilities), Lanes: trim("lanes", s.Lanes), Risks: trim("risks", s.Risks),
	}
	if faults != nil {
		return s, selectionError(ReasonInvalidSelection, faults)
	}
	return s, nil
}

func selectionError(reason string, faults []string) *SelectionError {
	const shown = 10
	if more := len(faults) - shown; more > 0 {
		faults = append(faults[:shown], fmt.Sprintf("and %d more", more))
	}
	return &SelectionError{Reason: reason, Message: strings.Join(faults, "\n")}
}

// choices suggests the nearest of the known names, or else lists them.
func choices(name string, known []string) string {
	if hint := spelling.Hint(name, known); hint != "" || len(known) == 0 {
		return hint
	}
	return fmt.Sprintf("; the sources have %.300s", strings.Join(known, ", "))
}

func isGlob(pattern string) bool { return strings.ContainsAny(pattern, "*?[") }

// matches lets * cover a slash too, since an id is not a path.
func matches(pattern, name string) bool {
	if pattern == name || !isGlob(pattern) {
		return pattern == name
	}
	matched, _ := path.Match(strings.ReplaceAll(pattern, "/", "\x00"), strings.ReplaceAll(name, "/", "\x00"))
	return matched
}

func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return matches(pattern, name) })
}

// matchingIDs takes an entry that is exactly an id as that id, even if it looks like a glob.
func matchingIDs(pattern string, ids []string) (found []string) {
	if slices.Contains(ids, pattern) {
		return []string{pattern}
	}
	for _, id := range ids {
		if matches(pattern, id) {
			found = append(found, id)
		}
	}
	return found
}
