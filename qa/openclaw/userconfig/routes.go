package userconfig

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Direct is the lab's own account on a channel that stands in for others. Through it each agent can be reached by an
// owner, whatever the user's rules, so that a change in those does not look like a change in every agent.
const Direct Account = "clawqa"

// DirectSender returns who reaches an agent through Direct.
func DirectSender(agent string) string { return "clawqa-" + agent }

// OtherDirectSender returns a second person who does.
func OtherDirectSender(agent string) string { return "clawqa-other-" + agent }

// Strangers are in no config.
const (
	Stranger     = "stranger-1"
	UnlistedRoom = "unlisted-room"
)

var notInAccountID = regexp.MustCompile(`[^a-z0-9_]+`)

// LabAccount returns the id of the lab's account that stands in for one of the user's.
func (c Config) LabAccount(account Account) string {
	if account == c.tested() {
		return defaultAccount
	}
	return notInAccountID.ReplaceAllString(strings.ToLower(string(account)), "-")
}

// Route returns the account to which a message goes. named is the channel that it names, if any, and scenario is the text
// of a scenario that a user wrote, or empty.
func (c Config) Route(named, sender, scenario string) (Account, error) {
	var names []string
	var bySender, byScenario []Account
	for _, people := range c.Survey.Accounts {
		names = append(names, string(people.Account))
		if slices.Contains(people.Senders, sender) {
			bySender = append(bySender, people.Account)
		}
		if slices.ContainsFunc(slices.Concat(people.Senders, people.Rooms), func(id string) bool { return holdsID(scenario, id) }) {
			byScenario = append(byScenario, people.Account)
		}
	}
	if named != "" {
		if account, found := c.Survey.Find(named); found || Account(named) == Direct {
			return cmp.Or(account, Direct), nil
		}
		return "", fmt.Errorf("your config has no channel or account %q, only %s", named, strings.Join(names, ", "))
	}
	if c.ChannelChosen {
		elsewhere := func(account Account) bool { return account.Channel() != c.Channel }
		bySender, byScenario = slices.DeleteFunc(bySender, elsewhere), slices.DeleteFunc(byScenario, elsewhere)
	}
	switch {
	case scenario == "" || len(bySender) == 0 && isLabSender(sender):
	case len(bySender) == 1:
		return bySender[0], nil
	case len(byScenario) == 1:
		return byScenario[0], nil
	case len(c.Survey.Channels()) > 1 && !c.ChannelChosen:
		return "", fmt.Errorf("the sender could be on any of %s: give the message an `on`, or set configFrom.channel", strings.Join(names, ", "))
	}
	return c.tested(), nil
}

func isLabSender(sender string) bool {
	return slices.Contains(builtinSenders, sender) || strings.HasPrefix(sender, "pairing:") || strings.HasPrefix(sender, "paired:")
}

func holdsID(scenario, id string) bool {
	return strings.Contains(scenario, id) && regexp.MustCompile(`(?m)(^|[\s"':,{\[])`+regexp.QuoteMeta(id)+`($|[\s"',}\]])`).MatchString(scenario)
}
