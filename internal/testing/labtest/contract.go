package labtest

import (
	"bytes"
	"slices"
	"testing"

	"github.com/clawqa/clawqa/qa/lab/runner"
	"github.com/clawqa/clawqa/qa/local"
	"github.com/clawqa/clawqa/qa/openclaw/needs"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/transport"
	"github.com/clawqa/clawqa/qa/verdict"
)

// starvedGateway is what 2026.9.6 logs when its own upkeep after a start holds a lock for so long that a message is lost.
const starvedGateway = "another OpenClaw process owns state-lifecycle"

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
	for _, definition := range first {
		outcome := lab.Run(t, definition)
		if outcome.Result.Reason == verdict.ReasonTransportUnavailable && bytes.Contains(outcome.Result.Files[runner.LogFile], []byte(starvedGateway)) {
			t.Logf("a new lab takes over, since the Gateway lost the first message: %s", outcome.Result.Message)
			lab.mustClose(t)
			lab = Open(t, options)
			outcome = lab.Run(t, definition)
		}
		requirePass(t, outcome)
	}
	for _, scenario := range pack {
		if why := scenario.Fits(factory.Offer(catalog.Capabilities{})); why != "" {
			t.Logf("%s is skipped: it %s", scenario.ID, why)
			continue
		}
		outcome := lab.MustPass(t, scenario.Text)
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
