package main

import (
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/transport"
)

func TestTheTableIsCurrent(t *testing.T) {
	saved, err := os.ReadFile("../../../docs/lanes.md")
	if err != nil {
		t.Fatal(err)
	}
	want, err := render()
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, string(saved)); diff != "" {
		t.Errorf("docs/lanes.md is stale: run go generate ./qa/lanes (-want +got):\n%s", diff)
	}
}

func TestNoLaneSkipsTheCanaryOrTheRestart(t *testing.T) {
	pack, err := contractPack()
	if err != nil {
		t.Fatal(err)
	}
	for _, factory := range transport.All() {
		if factory.Lacks["rooms"] != "" && factory.Lacks["direct-messages"] != "" {
			t.Errorf("%s on %s has no kind of chat for the canary", factory.Driver, factory.Channel)
		}
		skips := map[string]string{}
		for _, scenario := range pack {
			skips[scenario.ID] = scenario.Fits(factory.Offer(catalog.Capabilities{}))
		}
		for _, id := range []string{"channel-canary", "channel-restart-resume"} {
			if why, inPack := skips[id]; !inPack || why != "" {
				t.Errorf("%s does not run with %s on %s: %q", id, factory.Driver, factory.Channel, why)
			}
		}
	}
}
