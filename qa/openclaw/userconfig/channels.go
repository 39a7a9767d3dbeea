package userconfig

import (
	"cmp"
	"reflect"
	"regexp"
	"slices"

	"github.com/clawqa/clawqa/qa/openclaw/mergepatch"
)

var (
	// policyKeys are where OpenClaw's channels say who may talk to the bot.
	policyKeys = []string{"dmPolicy", "allowFrom", "groupPolicy", "groupAllowFrom", "requireMention", "dm", "groups", "guilds", "channels"}
	roomKeys   = []string{"groups", "guilds", "channels"}
	senderKeys = []string{"allowFrom", "groupAllowFrom", "users"}
	// connectionKey names a setting of a channel that says how it reaches its service.
	connectionKey = regexp.MustCompile(`(?i)(url|root|proxy|host|port|path|file|dir)$|^webhook|^(network|mode|relay|enabled|name)$`)
	// builtinSenders are the senders of the built-in scenarios whom a bot is expected to answer.
	builtinSenders = []string{builtinOwner, "bob", "driver"}
)

// builtinOwner is the one among them who gives commands.
const builtinOwner = "alice"

// Channels returns the channels that the config turns on.
func (c Config) Channels() []string {
	return slices.DeleteFunc(c.channelBlocks(), func(id string) bool { return at(c.Settings, "channels", id)["enabled"] == false })
}

func (c Config) channelBlocks() []string {
	return slices.DeleteFunc(keysOf(at(c.Settings, "channels")), func(id string) bool {
		return id == "defaults" || id == "modelByChannel" || at(c.Settings, "channels", id) == nil
	})
}

// bindingsOf returns those that route an account.
func (c Config) bindingsOf(account Account) []object {
	return slices.DeleteFunc(objects(c.Settings["bindings"]), func(binding object) bool {
		match := at(binding, "match")
		id := cmp.Or(text(match["accountId"]), c.accounts(account.Channel())[0].id())
		return text(match["channel"]) != account.Channel() || id != Anyone && id != account.id()
	})
}

func coversChannel(binding object) bool {
	match := at(binding, "match")
	return match["peer"] == nil && match["guildId"] == nil && match["teamId"] == nil
}

// policies returns the settings of the tested account, without its credentials and endpoints. The lab's senders and
// rooms stand in for those that the user has listed, since no scenario of ours knows their ids.
func (c Config) policies(senders []any, asWritten bool) (policies object, untested []string) {
	prefix := "channels." + c.Channel
	if policies = c.settingsOf(c.tested()); policies == nil {
		return object{"dmPolicy": "disabled", "groupPolicy": "disabled"}, []string{prefix + ": it is off, so the lab's channel answers nobody"}
	}
	if asWritten {
		return policies, nil
	}
	var others []string
	for _, other := range c.accounts(c.Channel) {
		if other != c.tested() {
			others = append(others, prefix+".accounts."+other.id())
		}
	}
	return policies, slices.Concat(note(others, "this transport runs one account, %s", c.tested().id()),
		note(admit(policies, prefix, senders), "the scenarios' senders count as listed or paired"), standInForRooms(policies, prefix))
}

// admit adds senders to each list that has entries, and to those who are paired. It returns the paths of the lists.
func admit(policies object, prefix string, senders []any) (lists []string) {
	visit(policies, prefix, func(holder object, key, path string) {
		if listed := list(holder[key]); slices.Contains(senderKeys, key) && len(listed) > 0 && !slices.Contains(listed, Anyone) {
			holder[key], lists = append(listed, senders...), append(lists, path)
		}
	})
	if cmp.Or(text(policies["dmPolicy"]), text(at(policies, "dm")["policy"]), "pairing") == "pairing" && len(list(policies["allowFrom"])) == 0 {
		policies["allowFrom"], lists = senders, append(lists, prefix+".dmPolicy")
	}
	return lists
}

// standInForRooms gives every room the rules of the first, unless the config has rules for all.
func standInForRooms(holder object, path string) (untested []string) {
	for _, key := range roomKeys {
		rooms, below := at(holder, key), join(path, key)
		if len(rooms) == 0 {
			continue
		}
		named := slices.DeleteFunc(keysOf(rooms), func(id string) bool { return id == "*" })
		if len(named) > 0 && rooms["*"] == nil {
			rooms["*"] = mergepatch.Apply(at(rooms, named[0]), nil)
			untested = append(untested, below+": the scenarios' rooms get the rules of "+named[0])
			named = named[1:]
		}
		for i, id := range named {
			named[i] = join(below, id)
		}
		untested = append(untested, note(named, "no built-in scenario speaks in this room")...)
		untested = append(untested, standInForRooms(at(rooms, "*"), below+".*")...)
	}
	return untested
}

// keep lays the lab's block for its channel over the user's policies, and returns the keys that it overrode.
func keep(policies, labs object) (block object, overridden []string) {
	labs = mergepatch.Apply(labs, nil)
	scopes := []object{labs}
	for id := range at(labs, "accounts") {
		scopes = append(scopes, at(labs, "accounts", id))
	}
	for _, scope := range scopes {
		for _, key := range keysOf(scope) {
			if slices.Contains(policyKeys, key) {
				delete(scope, key)
			} else if theirs, set := policies[key]; set && !reflect.DeepEqual(theirs, scope[key]) {
				overridden = append(overridden, key)
			}
		}
	}
	return mergepatch.Apply(policies, labs), overridden
}

// mergeChannel puts the lab's channel in the settings, with the user's policies if the transport can keep them.
func (c Config) mergeChannel(lab Target) (untested []string) {
	channels, labs := at(c.Settings, "channels"), at(lab.Transport, "channels", lab.Channel)
	maps := c.StandsIn(lab)
	tested := !maps && lab.NativeSender != nil && c.Channel == lab.Channel
	var senders []any
	if maps || tested {
		labels := lab.Senders
		if len(labels) == 0 {
			labels = builtinSenders
		}
		for _, label := range labels {
			senders = append(senders, lab.NativeSender(label))
		}
	}
	if tested {
		var policies object
		var overridden []string
		policies, untested = c.policies(senders, lab.AsWritten)
		labs, overridden = keep(policies, labs)
		untested = append(untested, note(below("channels."+c.Channel, overridden), "the lab sets its own")...)
	}
	if maps {
		labs, untested = c.standIn(lab, senders)
	} else {
		c.bind(lab, tested)
	}

	var validated, absent []string
	for _, id := range c.channelBlocks() {
		switch path := "channels." + id; {
		case id == lab.Channel && !tested:
			untested = append(untested, path+": this transport uses policies of its own")
		case id == lab.Channel:
		case slices.Contains(lab.Installed, id):
			// The Gateway checks the block of a channel that is off, so a key that it has dropped still shows.
			if at(channels, id)["enabled"] = false; !maps && !lab.AsWritten {
				validated = append(validated, path)
			}
		default:
			delete(channels, id)
			absent = append(absent, path)
		}
	}
	channels[lab.Channel] = labs
	untested = append(untested, note(validated, "validated, but this transport runs one channel")...)
	return append(untested, note(absent, "not validated, since this Gateway lacks the channel's plugin")...)
}

// StandsIn says whether the lab's channel has an account for each of the user's.
func (c Config) StandsIn(lab Target) bool {
	return lab.MapAccounts != nil && lab.NativeSender != nil && c.Channel != lab.Channel
}

// bind routes the lab's channel as the tested one is routed.
func (c Config) bind(lab Target, tested bool) {
	channel := lab.Channel
	theirs := c.bindingsOf(c.tested())
	if tested && len(theirs) == 0 || len(c.agents()) < 2 {
		return
	}
	var bindings []any
	for _, binding := range theirs {
		bindings = append(bindings, mergepatch.Apply(binding, object{"match": object{"channel": channel, "accountId": "*"}}))
	}
	if !slices.ContainsFunc(theirs, coversChannel) && !lab.AsWritten {
		bindings = append(bindings, object{"agentId": c.Agent, "match": object{"channel": channel, "accountId": "*"}})
	}
	c.Settings["bindings"] = append(bindings, list(c.Settings["bindings"])...)
}
