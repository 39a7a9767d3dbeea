package userconfig

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Survey is what the configs of a run name, together. Each side has the same, so both test the same things.
type Survey struct {
	// Compared is true if the run has a baseline.
	Compared bool     `json:"compared,omitempty"`
	Accounts []People `json:"accounts,omitempty"`
	Agents   []string `json:"agents,omitempty"`
	// Allowed and Denied are the entries of the lists of tools.
	Allowed []string `json:"allowed,omitempty"`
	Denied  []string `json:"denied,omitempty"`
	// Servers, Skills and Plugins are the names of the MCP servers, skills and plugins that have an entry.
	Servers []string `json:"servers,omitempty"`
	Skills  []string `json:"skills,omitempty"`
	Plugins []string `json:"plugins,omitempty"`
	// Names are the plain words among the patterns by which a room calls the bot. Triggers are those, other than commands,
	// that start a new conversation.
	Names    []string `json:"names,omitempty"`
	Triggers []string `json:"triggers,omitempty"`
	// FiltersServers is true if an MCP server has a filter on its tools.
	FiltersServers bool `json:"filtersServers,omitempty"`
	// LimitsToolsByChat is true if a room or a sender has limits on tools.
	LimitsToolsByChat bool `json:"limitsToolsByChat,omitempty"`
}

// People are the senders and the rooms that an account names.
type People struct {
	Account Account  `json:"account"`
	Senders []string `json:"senders,omitempty"`
	Rooms   []string `json:"rooms,omitempty"`
}

// SurveyOf surveys a config, or the baseline's and the candidate's.
func SurveyOf(configs ...Config) (s Survey) {
	s.Compared = len(configs) > 1
	var accounts []Account
	for _, c := range configs {
		for _, channel := range c.Channels() {
			accounts = append(accounts, slices.DeleteFunc(c.accounts(channel), func(a Account) bool { return c.settingsOf(a) == nil })...)
		}
		s.Agents, s.Servers = append(s.Agents, c.Agents()...), append(s.Servers, keysOf(at(c.Settings, "mcp", "servers"))...)
		s.Skills = sortedSet(append(s.Skills, keysOf(at(c.Settings, "skills", "entries"))...))
		s.Plugins = sortedSet(append(s.Plugins, keysOf(at(c.Settings, "plugins", "entries"))...))
		visit(c.Settings, "", func(holder object, key, path string) {
			s.LimitsToolsByChat = s.LimitsToolsByChat || key == "toolsBySender" || key == "tools" && strings.HasPrefix(path, "channels.")
			s.FiltersServers = s.FiltersServers || key == "toolFilter"
			for _, word := range texts(holder[key]) {
				if name := patternMarks.ReplaceAllString(word, ""); key == "mentionPatterns" && plainWord.MatchString(name) {
					s.Names = sortedSet(append(s.Names, name))
				} else if key == "resetTriggers" && !strings.HasPrefix(word, "/") {
					s.Triggers = sortedSet(append(s.Triggers, word))
				}
			}
			if match := toolList.FindStringSubmatch(path); match != nil && key == "deny" {
				s.Denied = append(s.Denied, texts(holder[key])...)
			} else if match != nil {
				s.Allowed = append(s.Allowed, texts(holder[key])...)
			}
		})
	}
	for _, account := range sortedSet(accounts) {
		people := People{Account: account}
		for _, c := range configs {
			senders, rooms := c.named(account)
			people.Senders, people.Rooms = append(people.Senders, senders...), append(people.Rooms, rooms...)
		}
		people.Senders, people.Rooms = withoutAnyone(people.Senders), withoutAnyone(people.Rooms)
		s.Accounts = append(s.Accounts, people)
	}
	s.Agents, s.Servers, s.Allowed, s.Denied = sortedSet(s.Agents), sortedSet(s.Servers), sortedSet(s.Allowed), sortedSet(s.Denied)
	return s
}

var (
	toolList = regexp.MustCompile(`(^|\.)(tools|toolsBySender\..+|tools\.byProvider\..+)\.(allow|alsoAllow|deny)$`)
	// patternMarks are the parts of a pattern that a word need not have.
	patternMarks = regexp.MustCompile(`\\b|@\?|^\^|\(\?i\)`)
	plainWord    = regexp.MustCompile(`^@?[\pL\pN][\pL\pN _-]*$`)
)

// named returns the senders and the rooms that the config names for an account.
func (c Config) named(account Account) (senders, rooms []string) {
	access := c.Access(account)
	senders, rooms = slices.Concat(access.Senders, c.Owners(account)), keysOf(access.Rooms)
	for _, room := range access.Rooms {
		senders = append(senders, room.Senders...)
	}
	for _, binding := range c.bindingsOf(account) {
		if peer := at(binding, "match", "peer"); isDirect(peer) {
			senders = append(senders, bareID(account.Channel(), peer["id"]))
		} else if peer != nil {
			rooms = append(rooms, bareID(account.Channel(), peer["id"]))
		}
	}
	return senders, rooms
}

func isDirect(peer object) bool { return peer["kind"] == "direct" || peer["kind"] == "dm" }

func sortedSet[T cmp.Ordered](items []T) []T {
	return slices.Compact(slices.Sorted(slices.Values(items)))
}

func withoutAnyone(ids []string) []string {
	return slices.DeleteFunc(sortedSet(ids), func(id string) bool { return id == Anyone || id == "" })
}

func texts(value any) (found []string) {
	for _, element := range list(value) {
		if s, isText := element.(string); isText {
			found = append(found, s)
		}
	}
	return found
}

// ShortID stands for the id of a person or a room wherever others may read it. It has the id's end, by which its owner
// knows it, and too little of a hash to find the rest.
func ShortID(id string) string {
	local, _, _ := strings.Cut(strings.TrimPrefix(id, "@"), "@")
	end := []rune(local)
	end = end[len(end)-min(2, len(end)/2):]
	return fmt.Sprintf("…%s~%.2x", string(end), sha256.Sum256([]byte(id)))
}

// RealID returns the surveyed id that a ShortID stands for, and any other text as it is.
func (s Survey) RealID(id string) string {
	for _, people := range s.Accounts {
		for _, known := range slices.Concat(people.Senders, people.Rooms) {
			if ShortID(known) == id {
				return known
			}
		}
	}
	return id
}

// Find returns the account with that name, or the first of the channel with that name.
func (s Survey) Find(name string) (Account, bool) {
	for _, matches := range []func(People) bool{
		func(p People) bool { return string(p.Account) == name }, func(p People) bool { return p.Account.Channel() == name },
	} {
		if i := slices.IndexFunc(s.Accounts, matches); i >= 0 {
			return s.Accounts[i].Account, true
		}
	}
	return "", false
}

// Channels returns the ids of the surveyed accounts' channels.
func (s Survey) Channels() (channels []string) {
	for _, people := range s.Accounts {
		channels = append(channels, people.Account.Channel())
	}
	return sortedSet(channels)
}
