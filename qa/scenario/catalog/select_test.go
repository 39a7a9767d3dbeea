package catalog

import (
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func source(name string, pathsAndTexts ...string) Source {
	s := Source{Name: name, Builtin: name == "builtin"}
	for i := 0; i < len(pathsAndTexts); i += 2 {
		s.Files = append(s.Files, File{Path: pathsAndTexts[i], Data: []byte(pathsAndTexts[i+1])})
	}
	return s
}

func twoSources(t *testing.T) *Catalog {
	t.Helper()
	c, err := Load(
		source("builtin",
			"chat/dm.yaml", file("chat-dm", "category: chat.dm\n  risk: low\n  capabilities: [dm]"),
			"chat/deep/room.yaml", file("chat-room", "category: chat.room\n  risk: high\n  lane: {smoke: true, slow: false}"),
			"index.yaml", "packs: {baseline: [chat-*], partial: [cron, elsewhere]}",
			"jobs/cron.yaml", file("cron", "risk: high\n  lane: {tier: fast}")),
		source("configMap/mine",
			"index.yaml", "title: Mine\npack: {version: 1}\npacks: {mine: [live, cron]}",
			"live.yml", file("live", "runtimeParityTier: live-only"),
			"no-extension", file("chat-mine", "")))
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestSelect(t *testing.T) {
	c := twoSources(t)
	for _, tc := range []struct {
		name     string
		selector Selector
		want     string
	}{
		{"the baseline and all of other sources", Selector{}, "chat-dm chat-room (live) chat-mine"},
		{"exclude alone narrows the defaults", Selector{Exclude: []string{"chat-*", "none-*"}}, "(live)"},
		{"ids keep their order, once each", Selector{IDs: []string{" cron ", "chat-*", "chat-dm"}}, "cron chat-dm chat-room chat-mine"},
		{"a pack's globs stay in its source", Selector{Packs: []string{"baseline"}}, "chat-dm chat-room"},
		{"ids and packs add up", Selector{IDs: []string{"chat-dm"}, Packs: []string{"mine"}}, "chat-dm (live) cron"},
		{"a missing member may be excluded", Selector{Packs: []string{"partial"}, Exclude: []string{"elsewhere"}}, "cron"},
		{"themes", Selector{Themes: []string{"chat"}}, "chat-dm chat-room"},
		{"a filter starts from everything", Selector{Risks: []string{"high", "medium"}}, "chat-room cron"},
		{"filters narrow each other", Selector{Risks: []string{"high"}, Categories: []string{"chat.*"}}, "chat-room"},
		{"filters narrow packs", Selector{Packs: []string{"baseline"}, Capabilities: []string{"dm"}}, "chat-dm"},
		{"lanes", Selector{Lanes: []string{"smoke", "tier=fast", "live-only"}}, "chat-room cron (live)"},
		{"unfit by glob is skipped", Selector{IDs: []string{"liv*"}}, "(live)"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			selected, err := c.Select(tc.selector, mockLane)
			if err != nil {
				t.Fatal(err)
			}
			var got []string
			for _, s := range selected {
				if s.SkipReason != "" {
					got = append(got, "("+s.Scenario.ID+")")
				} else {
					got = append(got, s.Scenario.ID)
				}
			}
			if diff := cmp.Diff(tc.want, strings.Join(got, " ")); diff != "" {
				t.Errorf("skipped ids are in brackets (-want +got):\n%s", diff)
			}
		})
	}
}

func wantRefusal(t *testing.T, selector Selector, reason, message string) {
	t.Helper()
	selected, err := twoSources(t).Select(selector, mockLane)
	refusal, ok := errors.AsType[*SelectionError](err)
	if !ok || selected != nil || refusal.Reason != reason || !strings.Contains(refusal.Message, message) {
		t.Errorf("%+v: got %v, %#v, want %s with %q", selector, selected, err, reason, message)
	}
}

func TestSelectorThatMatchesNothingIsRefused(t *testing.T) {
	wantRefusal(t, Selector{Exclude: []string{"*"}}, ReasonEmptySelection, "matches none of the sources' 5 scenarios")
	wantRefusal(t, Selector{Themes: []string{"jobs"}, Risks: []string{"low"}}, ReasonEmptySelection, "matches none")
}

func TestBlankAndUnknownNamesAreRefused(t *testing.T) {
	wantRefusal(t, Selector{IDs: []string{" "}}, ReasonInvalidSelection, "ids[0] is blank")
	wantRefusal(t, Selector{Themes: []string{"chat", ""}}, ReasonInvalidSelection, "themes[1] is blank")
	wantRefusal(t, Selector{IDs: []string{"chat-["}}, ReasonInvalidSelection, "not a valid glob")
	wantRefusal(t, Selector{IDs: []string{"cron", "chat-rom"}}, ReasonUnknownScenario, `"chat-rom"; did you mean "chat-room"?`)
	wantRefusal(t, Selector{IDs: []string{"cron", "none-*"}}, ReasonUnknownScenario, `"none-*"`)
	wantRefusal(t, Selector{Exclude: []string{"corn"}}, ReasonUnknownScenario, `exclude: no scenario has the id "corn"`)
	wantRefusal(t, Selector{Packs: []string{"basline"}}, ReasonUnknownScenario, `did you mean "baseline"?`)
	wantRefusal(t, Selector{Packs: []string{"partial"}}, ReasonUnknownScenario, `pack "partial" needs "elsewhere"`)
	wantRefusal(t, Selector{Themes: []string{"chat", "memory"}}, ReasonUnknownScenario, `theme "memory"; the sources have chat, jobs`)
	wantRefusal(t, Selector{Lanes: []string{"slow"}}, ReasonUnknownScenario, `lane "slow"`)
}

func TestNamedScenarioThatDoesNotFitIsRefused(t *testing.T) {
	wantRefusal(t, Selector{IDs: []string{"cron", "live"}}, ReasonScenarioUnfit, `scenario "live" cannot run: needs a live model`)
}
