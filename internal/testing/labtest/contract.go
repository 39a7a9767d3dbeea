package labtest

import (
	"slices"
	"testing"

	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/local"
	"github.com/clawqa/clawqa/qa/openclaw/needs"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/transport"
	"github.com/clawqa/clawqa/qa/verdict"
)

// PassContract runs, in one lab on a local server, all of the channel-contract pack that fits the options' lane.
// The definitions in first run before it. It returns the lab closed.
func PassContract(t *testing.T, options local.Options, first ...string) Fixture {
	t.Helper()
	factory, err := transport.Lookup(options.Driver, options.Channel)
	if err != nil {
		t.Fatal(err)
	}
	builtin, err := catalog.Load(catalog.Builtin())
	if err != nil {
		t.Fatal(err)
	}
	pack, err := builtin.Match(catalog.Selector{Packs: []string{"channel-contract"}})
	if err != nil {
		t.Fatal(err)
	}
	// The restart comes last.
	shared := slices.DeleteFunc(slices.Clone(pack), needs.Isolated)
	pack = slices.Concat(shared, slices.DeleteFunc(pack, func(s *catalog.Scenario) bool { return !needs.Isolated(s) }))
	options.Setup = needs.Setup(pack[0])
	lab := Open(t, options)
	used := false
	mustPass := func(definition string) labapi.Outcome {
		t.Helper()
		outcome := lab.Run(t, definition)
		// A run gives such a lab's scenario another try too.
		if !used && outcome.Result.Reason == verdict.ReasonGatewayStarved {
			t.Logf("a new lab takes over: %s", outcome.Result.Message)
			lab.mustClose(t)
			lab = Open(t, options)
			outcome = lab.Run(t, definition)
		}
		used = true
		return requirePass(t, outcome)
	}
	for _, definition := range first {
		mustPass(definition)
	}
	for _, scenario := range pack {
		if why := scenario.Fits(factory.Offer(catalog.Capabilities{})); why != "" {
			t.Logf("%s is skipped: it %s", scenario.ID, why)
			continue
		}
		outcome := mustPass(scenario.Text)
		t.Logf("%s passed in %s", scenario.ID, outcome.Result.FinishedAt.Sub(outcome.Result.StartedAt))
		if outcome.Result.LiveChannel {
			t.Errorf("%s claims a live channel", scenario.ID)
		}
		if !outcome.Reusable && !needs.Isolated(scenario) {
			t.Fatalf("the lab could not be reset after %s: %q", scenario.ID, outcome.Result.Notes)
		}
	}
	if err := lab.Close(); err != nil {
		t.Fatal(err)
	}
	return lab
}
