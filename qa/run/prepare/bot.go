package prepare

import (
	"slices"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/openclaw/userconfig"
	"github.com/clawqa/clawqa/qa/provider"
	"github.com/clawqa/clawqa/qa/run/mybot"
	"github.com/clawqa/clawqa/qa/run/runstatus"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/transport"
)

// Load selects and checks a suite's scenarios. The sources replace those that the spec names. A config of the user's adds the
// pack my-bot to the built-in source, as the default. hasLane says whether the back end has all that a lane needs.
// A suite that cannot run gives a *verdict.Failure.
func Load(spec *v1alpha1.QASuiteSpec, sources []catalog.Source, read Read, hasLane func(transport.Factory) bool) (Run, error) {
	var both *Sides
	var pack mybot.Pack
	if spec.Gateway.ConfigFrom != nil {
		sides, err := SidesOf(spec, read)
		if err != nil {
			return Run{}, err
		}
		both, pack = &sides, sides.Pack(spec, mybot.Options{HasLane: hasLane})
	}
	run, refusal := suite(spec, sources, both, pack)
	if refusal != nil {
		return Run{}, refusal
	}
	selects := func(id string) bool {
		return slices.ContainsFunc(run.Entries, func(entry Entry) bool { return entry.Scenario.ID == id })
	}
	if run.sides = both; len(pack.IDs) > 0 && !slices.ContainsFunc(pack.IDs, func(id string) bool { return !selects(id) }) {
		run.Coverage, run.Untested = both.coverage(), pack.Untested
	}
	return run, nil
}

// AnyLane is for a back end that can install what any lane needs.
func AnyLane(transport.Factory) bool { return true }

// Pack returns the pack my-bot. It is empty unless the lane can stand in for the user's channels and models.
func (s Sides) Pack(spec *v1alpha1.QASuiteSpec, options mybot.Options) mybot.Pack {
	lane, _ := LaneOf(spec.LabSettings) // SidesOf has found the lane.
	if _, standsIn := lane.Provider.(provider.StandIn); !standsIn || lane.Driver != transport.DefaultDriver || s.Candidate.Channel == lane.Channel {
		return mybot.Pack{}
	}
	options.ChangesRelease = spec.CompareWith != nil && spec.ChangesRelease()
	return mybot.Generate(s.configs(), options)
}

// WithPack returns the sources with a generated pack in the built-in one.
func WithPack(sources []catalog.Source, pack mybot.Pack) []catalog.Source {
	sources = slices.Clone(sources)
	for i, source := range sources {
		if source.Builtin && len(pack.IDs) > 0 {
			sources[i].Files, sources[i].Packs = slices.Concat(source.Files, pack.Files), map[string][]string{mybot.Name: pack.IDs}
		}
	}
	return sources
}

func (s Sides) coverage() *v1alpha1.Coverage {
	measured := userconfig.CoverageOf(s.Candidate.Config, s.Baseline.Config)
	coverage := &v1alpha1.Coverage{Settings: int32(measured.Settings), Exercised: int32(measured.Exercised)} //nolint:gosec // A config is far smaller.
	for _, path := range measured.ChangedUnexercised {
		coverage.ChangedUnexercised = runstatus.AddUntested(coverage.ChangedUnexercised, s.shorten(path))
	}
	return coverage
}
