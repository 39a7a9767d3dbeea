package catalog

import (
	"slices"
	"testing"
)

func TestALanesDefaultPackReplacesOnlyTheBaseline(t *testing.T) {
	builtin := source("builtin", "index.yaml", "packs: {baseline: [a], contract: [b]}", "t/a.yaml", file("a", ""), "t/b.yaml", file("b", ""))
	builtin.Builtin = true
	c, err := Load(builtin, source("sources[1].inline", "", file("mine", "")))
	if err != nil {
		t.Fatal(err)
	}
	for pack, want := range map[string][]string{"": {"a", "mine"}, "contract": {"b", "mine"}} {
		selected, err := c.Select(Selector{}, Capabilities{DefaultPack: pack})
		if err != nil || !slices.EqualFunc(selected, want, func(s Selected, id string) bool { return s.Scenario.ID == id }) {
			t.Errorf("with the default pack %q got %v and %v, want %v", pack, selected, err, want)
		}
	}
}
