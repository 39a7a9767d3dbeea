package userconfig

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/clawqa/clawqa/qa/openclaw/mergepatch"
)

const (
	defaultAccount = "default"
	// Anyone stands for every sender in a list, and for every other room in Access.Rooms.
	Anyone = "*"
)

// Account is one account of a channel. Its text is the channel's id, and after a slash that of any account but the default.
type Account string

func accountOf(channel, id string) Account {
	if id == defaultAccount {
		return Account(channel)
	}
	return Account(channel + "/" + id)
}

// Channel returns the id of the account's channel.
func (a Account) Channel() string { return strings.Split(string(a), "/")[0] }

func (a Account) id() string {
	_, id, _ := strings.Cut(string(a), "/")
	return cmp.Or(id, defaultAccount)
}

// Access says who may talk to an account, with the defaults that OpenClaw's chat channels share filled in.
type Access struct {
	// DMPolicy is open, allowlist, pairing or disabled.
	DMPolicy string
	Senders  []string
	// Rooms has the rules of each room by its id, and of all others under Anyone.
	Rooms map[string]Room
	// Settings are those that the Gateway reads of any channel's account.
	Settings map[string]any
}

// Room is the rules of a room. One with no Senders is off.
type Room struct {
	Senders        []string
	RequireMention bool
	// Tools has the room's limits on tools, under the Gateway's keys.
	Tools map[string]any
	// guild is the server that the room is in, if any.
	guild string
}

// Room returns the rules of a room, listed or not.
func (a Access) Room(id string) Room {
	if room, listed := a.Rooms[id]; listed {
		return room
	}
	return a.Rooms[Anyone]
}

// Answers says whether a sender may write a DM.
func (a Access) Answers(sender string) bool {
	return a.DMPolicy != "disabled" && admits(a.Senders, sender)
}

// Answers says whether a sender may talk to the bot in the room.
func (r Room) Answers(sender string) bool { return admits(r.Senders, sender) }

func admits(senders []string, sender string) bool {
	return slices.Contains(senders, sender) || slices.Contains(senders, Anyone)
}

var (
	// commonKeys are the settings of an account that do not depend on its channel's plugin.
	commonKeys = []string{"responsePrefix", "dmHistoryLimit", "configWrites"}
	toolKeys   = []string{"tools", "toolsBySender"}
)

// accounts returns those of a channel that the config has, the one that it prefers first.
func (c Config) accounts(channel string) (accounts []Account) {
	block := at(c.Settings, "channels", channel)
	ids := keysOf(at(block, "accounts"))
	// Credentials beside the named accounts are those of one more.
	hasOwn := slices.ContainsFunc(keysOf(block), func(key string) bool { return block[key] == Placeholder })
	if len(ids) == 0 || hasOwn && !slices.Contains(ids, defaultAccount) {
		ids = append(ids, defaultAccount)
	}
	for _, id := range append([]string{text(block["defaultAccount"]), defaultAccount}, ids...) {
		if account := accountOf(channel, id); slices.Contains(ids, id) && !slices.Contains(accounts, account) {
			accounts = append(accounts, account)
		}
	}
	return accounts
}

// tested returns the account that the built-in scenarios talk to. It is empty if the config has no channel.
func (c Config) tested() Account {
	if c.Channel == "" {
		return ""
	}
	return cmp.Or(c.Account, c.accounts(c.Channel)[0])
}

// settingsOf returns an account's settings without its credentials and endpoints, or nil if it is off.
func (c Config) settingsOf(account Account) object {
	block := at(c.Settings, "channels", account.Channel())
	settings := mergepatch.Apply(block, at(block, "accounts", account.id()))
	if block == nil || block["enabled"] == false || settings["enabled"] == false || !slices.Contains(c.accounts(account.Channel()), account) {
		return nil
	}
	for key, value := range settings {
		if key == "accounts" || key == "defaultAccount" || connectionKey.MatchString(key) || value == Placeholder {
			delete(settings, key)
		}
	}
	return settings
}

// Access returns the rules of an account, as the user wrote them. One that the config lacks answers nobody.
func (c Config) Access(account Account) Access {
	c.Settings = c.Written
	access, _ := c.readAccess(account, c.settingsOf(account))
	return access
}

// readAccess also returns the paths, below the account, of the settings that Access has no place for.
func (c Config) readAccess(account Account, settings object) (access Access, lost []string) {
	if settings == nil {
		return Access{DMPolicy: "disabled", Rooms: map[string]Room{Anyone: {}}}, nil
	}
	dm := at(settings, "dm")
	access = Access{
		DMPolicy: cmp.Or(text(settings["dmPolicy"]), text(dm["policy"]), "pairing"), Rooms: map[string]Room{}, Settings: object{},
		Senders: c.senderIDs(account, slices.Concat(list(settings["allowFrom"]), list(dm["allowFrom"]))),
	}
	if dm["enabled"] == false {
		access.DMPolicy = "disabled"
	}
	for _, key := range keysOf(settings) {
		if slices.Contains(commonKeys, key) {
			access.Settings[key] = settings[key]
		} else if !slices.Contains(policyKeys, key) {
			lost = append(lost, key)
		}
	}

	policy := cmp.Or(text(settings["groupPolicy"]), text(at(c.Settings, "channels", "defaults")["groupPolicy"]), "allowlist")
	// A channel with guilds or channels lists its rooms, and lets anyone in them speak. The others list the senders.
	listsRooms := settings["guilds"] != nil || settings["channels"] != nil
	common := Room{Senders: []string{Anyone}, RequireMention: settings["requireMention"] != false}
	if inRooms := c.senderIDs(account, list(settings["groupAllowFrom"])); policy == "allowlist" && len(inRooms) > 0 {
		common.Senders = inRooms
	} else if policy == "allowlist" && !listsRooms {
		common.Senders = access.Senders
	}
	reader := roomReader{c, account, access.Rooms, &lost}
	for _, key := range roomKeys {
		reader.read(key, at(settings, key), common)
	}
	if _, given := access.Rooms[Anyone]; !given {
		if listsRooms && policy == "allowlist" || len(at(settings, "groups")) > 0 {
			common.Senders = nil
		}
		access.Rooms[Anyone] = common
	}
	if policy == "disabled" {
		for id := range access.Rooms {
			access.Rooms[id] = Room{}
		}
	}
	return access, lost
}

type roomReader struct {
	config  Config
	account Account
	rooms   map[string]Room
	lost    *[]string
}

// read adds the rooms of one list. Each inherits from the list's own Anyone, and that from above.
func (r roomReader) read(path string, rooms object, above Room) {
	for _, id := range keysOf(rooms) {
		settings, room := at(rooms, id), r.over(at(rooms, id), r.over(at(rooms, Anyone), above))
		if settings["enabled"] == false || settings["allow"] == false || rooms[id] == false {
			room.Senders = nil
		}
		for _, key := range keysOf(settings) {
			if !slices.Contains(slices.Concat(toolKeys, senderKeys, []string{"requireMention", "enabled", "allow", "channels", "groupPolicy"}), key) {
				*r.lost = append(*r.lost, join(path, id+"."+key))
			}
		}
		if path == "guilds" && id != Anyone {
			room.guild = id
		}
		switch inside := at(settings, "channels"); {
		case len(inside) > 0:
			r.read(join(path, id+".channels"), inside, room)
		case id == Anyone && room.guild != "":
			r.rooms[room.guild] = room // The guild's id stands for any room in it.
		default:
			r.rooms[id] = room
		}
	}
}

func (r roomReader) over(settings object, room Room) Room {
	if required, set := settings["requireMention"].(bool); set {
		room.RequireMention = required
	}
	if senders := r.config.senderIDs(r.account, slices.Concat(list(settings["allowFrom"]), list(settings["users"]))); len(senders) > 0 {
		room.Senders = senders
	} else if settings["groupPolicy"] == "open" {
		room.Senders = []string{Anyone}
	}
	if settings["groupPolicy"] == "disabled" {
		room.Senders = nil
	}
	for _, key := range toolKeys {
		if settings[key] != nil {
			room.Tools = mergepatch.Apply(room.Tools, object{key: settings[key]})
		}
	}
	return room
}

// senderIDs returns the ids in a list of senders, with no prefix, and the members of each group that it names.
func (c Config) senderIDs(account Account, entries []any) (ids []string) {
	for _, entry := range entries {
		members := []any{entry}
		if group, isGroup := strings.CutPrefix(text(entry), "accessGroup:"); isGroup {
			byChannel := at(c.Settings, "accessGroups", group, "members")
			members = slices.Concat(list(byChannel[Anyone]), list(byChannel[account.Channel()]))
		}
		for _, member := range members {
			if id := bareID(account.Channel(), member); id != "" && !slices.Contains(ids, id) {
				ids = append(ids, id)
			}
		}
	}
	return ids
}

func bareID(channel string, entry any) string {
	if number, isNumber := entry.(float64); isNumber {
		return strconv.FormatFloat(number, 'f', -1, 64)
	}
	id := strings.TrimSpace(text(entry))
	for _, prefix := range []string{channel, "tg", "user"} {
		id = strings.TrimPrefix(id, prefix+":")
	}
	return id
}

// Owners returns the senders of an account whom the config names as owners.
func (c Config) Owners(account Account) (owners []string) {
	for _, entry := range list(at(c.Written, "commands")["ownerAllowFrom"]) {
		channel, _, hasPrefix := strings.Cut(text(entry), ":")
		if id := bareID(account.Channel(), entry); id != Anyone && (!hasPrefix || channel == account.Channel()) {
			owners = append(owners, id)
		}
	}
	return owners
}
