package catalog

import (
	"fmt"
	"maps"
	"slices"

	"github.com/clawqa/clawqa/internal/yamldoc"
)

// The limits on all the files of one Load together, with their aliases expanded. Without them, many small
// files that are each within their own limits could exhaust the manager's memory.
const (
	MaxTotalValues = 2_000_000
	MaxTotalBytes  = 32 << 20
)

// BaselinePack is the pack that the built-in source gives when nothing is selected.
const BaselinePack = "baseline"

// Catalog is the scenarios of several sources, one for each id.
type Catalog struct {
	// Scenarios are in the order of their sources and files. One that overrides another takes its place.
	Scenarios []*Scenario
	Overrides []Override

	// packs gives each pack's ids and patterns.
	packs map[string][]string
	// defaults gives the ids that an empty selector takes from each source, when the built-in one gives that pack.
	defaults []func(pack string) []string
}

// Override records that a later source replaced an earlier one's scenario.
type Override struct {
	ID string
	// Source is the file that runs, and Replaced the one that does not.
	Source   string
	Replaced string
}

func (o Override) String() string {
	return fmt.Sprintf("%s: %s overrides %s", o.ID, o.Source, o.Replaced)
}

// Load parses the sources in order. One invalid file, or an id that repeats within a source, fails the whole load
// with an error of type Problems.
func Load(sources ...Source) (*Catalog, error) {
	c := &Catalog{packs: openClawPacks()}
	var (
		problems Problems
		total    yamldoc.Size
	)
	positions := map[string]int{}
	for _, source := range sources {
		content := source.read(&total)
		problems = append(problems, content.problems...)
		if pastTotalLimit(total) {
			break
		}
		var ids []string
		for _, s := range content.scenarios {
			ids = append(ids, s.ID)
			s.Checkout = source.checkoutAmong(sources)
			if i, overrides := positions[s.ID]; overrides {
				c.Overrides = append(c.Overrides, Override{ID: s.ID, Source: s.Source, Replaced: c.Scenarios[i].Source})
				c.Scenarios[i] = s
				continue
			}
			positions[s.ID] = len(c.Scenarios)
			c.Scenarios = append(c.Scenarios, s)
		}
		for name, members := range content.packs {
			c.packs[name] = preferOwn(members, ids)
		}
		c.defaults = append(c.defaults, func(pack string) []string {
			if source.Builtin {
				return preferOwn(content.packs[pack], ids)
			}
			return ids
		})
	}
	if problems != nil {
		return nil, problems
	}
	return c, nil
}

// checkoutAmong returns the source's own checkout, or else the last one among sources. Built-in scenarios get none,
// since they need their fixture tree.
func (s Source) checkoutAmong(sources []Source) *Checkout {
	if s.Checkout != nil || s.Builtin {
		return s.Checkout
	}
	for _, other := range slices.Backward(sources) {
		if other.Checkout != nil {
			return other.Checkout
		}
	}
	return nil
}

// Parse returns the source's valid scenarios, and everything that would make Load refuse it.
func (s Source) Parse() ([]*Scenario, Problems) {
	content := s.read(&yamldoc.Size{})
	return content.scenarios, content.problems
}

type sourceContent struct {
	scenarios []*Scenario
	packs     map[string][]string
	problems  Problems
}

func (s Source) read(total *yamldoc.Size) sourceContent {
	content := sourceContent{packs: map[string][]string{}}
	maps.Copy(content.packs, s.Packs)
	files := slices.DeleteFunc(slices.Clone(s.Files), File.ignored)
	if len(files) == 0 {
		content.problems = Problems{{Source: s.Name, Message: "holds no scenario file"}}
	}
	first := map[string]*Scenario{}
	for _, file := range files {
		origin := s.origin(file)
		doc, problems := parseDocument(origin, file.Data)
		if problems != nil {
			content.problems = append(content.problems, problems...)
			continue
		}
		total.Values += doc.Size.Values
		total.Bytes += doc.Size.Bytes
		if pastTotalLimit(*total) {
			content.problems = append(content.problems, Problem{Source: origin, Message: fmt.Sprintf(
				"with this file, the scenarios together are past the limit of %d values or %d MiB", MaxTotalValues, MaxTotalBytes>>20)})
			break
		}
		if file.isIndex() {
			content.problems = append(content.problems, readPacks(origin, doc, content.packs)...)
			continue
		}
		scenario, problems := readScenario(origin, doc)
		if problems != nil {
			content.problems = append(content.problems, problems...)
			continue
		}
		scenario.Theme, scenario.Builtin = file.theme(), s.Builtin
		if earlier, repeats := first[scenario.ID]; repeats {
			content.problems = append(content.problems, Problem{Source: origin, Line: scenario.IDLine, Path: "scenario.id",
				Message: fmt.Sprintf("duplicate id %.120q, first used at %s:%d; give one of them another id", scenario.ID, earlier.Source, earlier.IDLine)})
		} else {
			first[scenario.ID] = scenario
		}
		content.scenarios = append(content.scenarios, scenario)
	}
	return content
}

func pastTotalLimit(total yamldoc.Size) bool {
	return total.Values > MaxTotalValues || total.Bytes > MaxTotalBytes
}
