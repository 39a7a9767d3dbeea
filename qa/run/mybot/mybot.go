// Package mybot writes the scenarios of the pack my-bot from a user's config, or from the two that a run compares.
package mybot

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/clawqa/clawqa/qa/openclaw/userconfig"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/transport"
)

// Name is that of the pack, and of its scenarios' theme.
const Name = "my-bot"

const (
	// maxAlike bounds the senders, and the rooms, that are tried though both configs treat them alike.
	maxAlike = 12
	// stepsPerScenario keeps a scenario within its time and within what its status holds.
	stepsPerScenario = 24
)

// Pack is the generated scenarios, and the built-in ones that go with them.
type Pack struct {
	Files []catalog.File
	IDs   []string
	// Untested has a line for what the scenarios leave out.
	Untested []string
}

type step struct {
	name, helper string
	argument     any
}

type generator struct {
	Pack
	configs []userconfig.Config
	// show writes an id as the files have it.
	show func(id string) string
	// onPlugin is the channel whose own plugin the next scenario runs on, if any.
	onPlugin string
}

// Options say what a pack is for.
type Options struct {
	// RealIDs puts those in the files. Otherwise they have the short ones, so that they can be stored anywhere.
	RealIDs bool
	// ChangesRelease is true if the two sides may run different releases.
	ChangesRelease bool
	// HasLane says whether a lane can be run.
	HasLane func(transport.Factory) bool
}

// Generate returns the pack for configs that share a survey, the baseline's first.
func Generate(configs []userconfig.Config, options Options) Pack {
	g := &generator{configs: configs, show: func(id string) string {
		if options.RealIDs || id == userconfig.Stranger || id == userconfig.UnlistedRoom {
			return id
		}
		return userconfig.ShortID(id)
	}}
	survey := configs[0].Survey
	for _, agent := range survey.Agents {
		g.add("agent-"+agent, "Agent "+agent+" has its prompt, its tools and its guards", []step{
			{"sends the model its files, skills and tools", "observePrompt", agent}, {"calls its tools", "observeTools", agent},
		})
	}
	for _, people := range survey.Accounts {
		g.add("chat-"+string(people.Account), "The right people are answered on "+string(people.Account), g.chatSteps(people))
	}
	g.add("replies", "Replies arrive whole and once", []step{{"answers in many forms", "observeReplies", g.commonAgent()}})
	if configs[0].RunsJobs() {
		g.IDs = append(g.IDs, "cron-callback")
	}
	g.add("config", "The Gateway accepts the config and runs its plugins", []step{{"reads the config as it was written", "observeConfig", nil}})
	for _, channel := range survey.Channels() {
		g.addPlugin(channel, options)
	}
	return g.Pack
}

// addPlugin repeats the chat of a channel's first account on the channel's own plugin. That takes a lab on each side, so it
// is left out where neither the plugin nor its settings change.
func (g *generator) addPlugin(channel string, options Options) {
	survey := g.configs[0].Survey
	account, _ := survey.Find(channel)
	lane, served := transport.WithRealIDs(channel)
	same := all(g.configs, func(c userconfig.Config) bool { return c.ChatText(channel) == g.configs[0].ChatText(channel) })
	if survey.Compared && same && !options.ChangesRelease {
		return
	}
	if !served || !options.HasLane(lane) {
		g.Untested = append(g.Untested, "channels."+channel+": its own plugin is not run, only its rules")
		return
	}
	people := survey.Accounts[slices.IndexFunc(survey.Accounts, func(p userconfig.People) bool { return p.Account == account })]
	// A name, such as @ann, is no id that a message could come from.
	for _, ids := range []*[]string{&people.Senders, &people.Rooms} {
		*ids = slices.DeleteFunc(slices.Clone(*ids), func(id string) bool { return !lane.RealIDs.MatchString(id) })
	}
	g.onPlugin = channel
	g.add("plugin-"+channel, "The right people are answered through the plugin of "+channel, g.chatSteps(people))
}

// commonAgent returns the baseline's default agent, or else one that both sides have.
func (g *generator) commonAgent() string {
	for _, agent := range append([]string{g.configs[0].Agent}, g.configs[0].Agents()...) {
		if all(g.configs, func(c userconfig.Config) bool { return slices.Contains(c.Agents(), agent) }) {
			return agent
		}
	}
	return g.configs[0].Agent
}

func all[T any](sides []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(sides, func(side T) bool { return !holds(side) })
}

// rules are what one config says of an account. They are read once, since a list may have thousands of senders.
type rules struct {
	userconfig.Access
	standing func(id string) any
}

func (g *generator) chatSteps(people userconfig.People) (steps []step) {
	on := people.Account
	var sides []rules
	for _, c := range g.configs {
		sides = append(sides, rules{c.Access(on), c.Standing(on)})
	}
	senders := g.choose(people.Senders, "senders", on, sides, func(r rules, id string) any { return r.standing(id) })
	for _, sender := range append(senders, userconfig.Stranger) {
		steps = append(steps, step{"takes a DM from " + g.show(sender), "observeSender", map[string]any{"on": on, "from": g.show(sender)}})
	}
	answered := slices.DeleteFunc(append(slices.Clone(people.Senders), userconfig.Stranger), func(id string) bool {
		return !all(sides, func(r rules) bool { return r.Answers(id) })
	})
	if len(answered) > 0 {
		steps = append(steps, step{"posts the model's words", "observeReply", map[string]any{"on": on, "from": g.show(answered[0])}})
	}
	owners := g.configs[0].Owners(on)
	for _, owner := range []bool{true, false} {
		i := slices.IndexFunc(answered, func(id string) bool { return slices.Contains(owners, id) == owner })
		if i >= 0 && len(g.configs[0].Plugins) > 0 && g.onPlugin == "" {
			steps = append(steps, step{"calls your tools for " + g.show(answered[i]), "observeToolsFor", map[string]any{"on": on, "from": g.show(answered[i])}})
		}
	}
	if len(answered) > 1 {
		steps = append(steps, step{"keeps two DMs apart, or not", "observeSharing", map[string]any{"on": on, "from": []string{g.show(answered[0]), g.show(answered[1])}}})
	}
	rooms := g.choose(people.Rooms, "rooms", on, sides, func(r rules, id string) any { return []any{r.Room(id), r.standing(id)} })
	for _, room := range append(rooms, userconfig.UnlistedRoom) {
		steps = append(steps, step{"keeps the rules of " + g.show(room), "observeRoom", map[string]any{"on": on, "room": g.show(room), "members": g.members(people, sides, room)}})
	}
	return steps
}

// choose returns each id that the configs treat differently, and some of the others.
func (g *generator) choose(ids []string, what string, on userconfig.Account, sides []rules, standing func(rules, string) any) (chosen []string) {
	alike := map[string]int{}
	for _, id := range ids {
		first := fmt.Sprint(standing(sides[0], id))
		if !all(sides, func(r rules) bool { return fmt.Sprint(standing(r, id)) == first }) {
			chosen = append(chosen, id)
		} else if alike[first]++; alike[first] == 1 || len(chosen) < maxAlike {
			chosen = append(chosen, id)
		}
	}
	if left := len(ids) - len(chosen); left > 0 && g.onPlugin == "" {
		g.Untested = append(g.Untested, fmt.Sprintf("%d more %s on %s: each has the same rules as one that is tried", left, what, on))
	}
	return chosen
}

// members returns someone who can speak in a room, on both sides if there is such a one, and then those who can on only one.
func (g *generator) members(people userconfig.People, sides []rules, room string) []string {
	var onBoth, onOne []string
	for _, id := range people.Senders {
		speaks := func(r rules) bool { return r.Room(room).Answers(id) }
		switch {
		case all(sides, speaks):
			onBoth = append(onBoth, id)
		case speaks(sides[0]):
			onOne = slices.Insert(onOne, 0, id)
		case slices.ContainsFunc(sides, speaks):
			onOne = append(onOne, id)
		}
	}
	members := slices.Concat(onBoth[:min(len(onBoth), 1)], onOne[:min(len(onOne), maxAlike)])
	if len(members) == 0 {
		members = append(slices.Clone(people.Senders), userconfig.Stranger)[:1]
	}
	for i, id := range members {
		members[i] = g.show(id)
	}
	return members
}

var notInID = regexp.MustCompile(`[^a-z0-9]+`)

// add writes a scenario, or several if it has many steps.
func (g *generator) add(name, title string, steps []step) {
	for part := range slices.Chunk(steps, stepsPerScenario) {
		stem := Name + "-" + notInID.ReplaceAllString(strings.ToLower(name), "-")
		id := stem
		for n := 2; slices.Contains(g.IDs, id); n++ {
			id = fmt.Sprint(stem, "-", n)
		}
		file := fmt.Appendf(nil, "title: %s\n\nscenario:\n  id: %s\n  surface: %s\n", quoted(title), id, Name)
		if g.onPlugin != "" {
			file = fmt.Appendf(file, "  execution: {config: {onPlugin: %s}}\n", g.onPlugin)
		}
		file = append(file, "\nflow:\n  steps:\n"...)
		for _, s := range part {
			file = fmt.Appendf(file, "    - name: %s\n      actions:\n        - call: %s\n", quoted(s.name), s.helper)
			if s.argument != nil {
				file = fmt.Appendf(file, "          args: [%s]\n", quoted(s.argument))
			}
		}
		g.IDs, g.Files = append(g.IDs, id), append(g.Files, catalog.File{Path: Name + "/" + id + ".yaml", Data: file})
	}
}

// quoted writes a value as JSON, which is YAML too.
func quoted(value any) []byte {
	data, _ := json.Marshal(value) // It holds only texts.
	return data
}
