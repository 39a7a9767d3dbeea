package userconfig

import (
	"slices"
	"strings"

	"github.com/clawqa/clawqa/qa/openclaw/mergepatch"
)

// standIn gives the lab's channel an account for each of the user's, with its rules, its agents and its owners.
func (c Config) standIn(lab Target, senders []any) (block object, untested []string) {
	tested := c.tested()
	accounts := map[string]Access{}
	var bindings, direct []any
	var lost []string
	for _, account := range c.labAccounts() {
		settings := c.settingsOf(account)
		if account == tested && settings != nil {
			admit(settings, "", senders)
		}
		access, unread := c.readAccess(account, settings)
		if account == tested {
			access.openRoomsTo(texts(senders))
		}
		accounts[c.LabAccount(account)], lost = access, append(lost, below("channels."+account.Channel(), unread)...)
		bindings = append(bindings, c.standInBindings(account, access, lab.Channel)...)
	}
	for _, agent := range c.Agents() {
		for _, sender := range []string{DirectSender(agent), OtherDirectSender(agent)} {
			direct = append(direct, sender)
			bindings = append(bindings, object{"agentId": agent, "match": object{
				"channel": lab.Channel, "accountId": c.LabAccount(Direct), "peer": object{"kind": "direct", "id": sender},
			}})
		}
	}
	accounts[c.LabAccount(Direct)] = Access{DMPolicy: "allowlist", Senders: texts(direct), Rooms: map[string]Room{Anyone: {}}}
	if len(c.agents()) > 1 {
		if tested == "" {
			bindings = append(bindings, object{"agentId": c.Agent, "match": object{"channel": lab.Channel, "accountId": defaultAccount}})
		}
		c.Settings["bindings"] = append(bindings, list(c.Settings["bindings"])...)
	}
	lost = append(lost, c.nameLabChannel(lab.Channel)...)
	if commands := at(c.Settings, "commands"); len(list(commands["ownerAllowFrom"])) > 0 {
		for _, sender := range append(direct, builtinOwner) {
			commands["ownerAllowFrom"] = append(list(commands["ownerAllowFrom"]), lab.Channel+":"+text(sender))
		}
	}
	block = at(lab.Transport, "channels", lab.Channel)
	if tested != "" {
		block, _ = keep(nil, block)
	}
	return mergepatch.Apply(block, lab.MapAccounts(accounts)), note(sortedSet(lost), "not mapped onto %s", lab.Channel)
}

// labAccounts returns the accounts that the lab stands in for.
func (c Config) labAccounts() (accounts []Account) {
	for _, people := range c.Survey.Accounts {
		accounts = append(accounts, people.Account)
	}
	if tested := c.tested(); tested != "" && !slices.Contains(accounts, tested) {
		accounts = append(accounts, tested)
	}
	return accounts
}

// openRoomsTo lets the lab's senders talk in any room, under the rules of the first that the user has listed.
func (a Access) openRoomsTo(senders []string) {
	for _, id := range keysOf(a.Rooms) {
		if room := a.Rooms[id]; len(room.Senders) > 0 && len(a.Rooms[Anyone].Senders) == 0 {
			room.Senders = senders
			a.Rooms[Anyone] = room
		}
	}
}

// standInBindings routes the lab's account as the user's is routed.
func (c Config) standInBindings(account Account, access Access, channel string) (bindings []any) {
	add := func(binding, peer object) {
		match := object{"channel": channel, "accountId": c.LabAccount(account)}
		if peer != nil {
			match["peer"] = peer
		}
		binding = mergepatch.Copy(binding)
		binding["match"], bindings = match, append(bindings, binding)
	}
	var ofGuilds, wide []object
	for _, binding := range c.bindingsOf(account) {
		match := at(binding, "match")
		switch peer := at(match, "peer"); {
		case startsHarness(binding) || match["roles"] != nil:
		case peer != nil:
			add(binding, object{"kind": peer["kind"], "id": bareID(account.Channel(), peer["id"])})
		case match["guildId"] != nil:
			ofGuilds = append(ofGuilds, binding)
		default:
			wide = append(wide, binding)
		}
	}
	for _, binding := range ofGuilds {
		for _, id := range keysOf(access.Rooms) {
			if access.Rooms[id].guild == at(binding, "match")["guildId"] {
				add(binding, object{"kind": "channel", "id": id})
			}
		}
	}
	// A binding of one account outranks that of all.
	if i := slices.IndexFunc(wide, func(b object) bool { return at(b, "match")["accountId"] != Anyone }); len(wide) > 0 {
		add(wide[max(i, 0)], nil)
	}
	return bindings
}

// nameLabChannel repeats for the lab's channel what the config says of the user's outside their blocks: owners, linked
// identities and lists by channel. It returns the paths of the settings that cannot hold for several channels at once.
func (c Config) nameLabChannel(labs string) (lost []string) {
	channels := c.channelBlocks()
	visit(c.Settings, "", func(holder object, key, path string) {
		if strings.HasPrefix(path, "plugins.") || strings.HasPrefix(path, "channels.") || strings.HasPrefix(path, "bindings.") {
			return
		}
		if entries := list(holder[key]); slices.Contains(channels, key) && entries != nil {
			for _, entry := range entries {
				holder[labs] = append(list(holder[labs]), bareID(key, entry))
			}
		} else if slices.Contains(channels, key) {
			lost = append(lost, path)
		}
		for _, entry := range texts(holder[key]) {
			if channel, id, named := strings.Cut(entry, ":"); named && slices.Contains(channels, channel) {
				holder[key] = append(list(holder[key]), labs+":"+bareID(channel, id))
			}
		}
		// A rule for one channel can be kept only if the lab's stands for no other.
		if path == "session.sendPolicy.rules.match.channel" && slices.Equal(c.Survey.Channels(), []string{text(holder[key])}) {
			holder[key] = labs
		} else if key == "channel" && slices.Contains(channels, text(holder[key])) {
			lost = append(lost, path)
		}
	})
	return append(lost, below("channels.modelByChannel", keysOf(at(c.Settings, "channels", "modelByChannel")))...)
}
