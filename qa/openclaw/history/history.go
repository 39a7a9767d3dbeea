// Package history reads the conversations that a user's own Gateway has had. It changes none of its files.
package history

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/clawqa/clawqa/qa/openclaw/transcript"
	"github.com/clawqa/clawqa/qa/openclaw/wording"
)

// Conversation is one session, as far as people and the model have had a part in it.
type Conversation struct {
	Key string
	// Workspace is the directory that the paths in its calls may start with.
	Workspace string
	Turns     []Turn
}

// Turn is a person's message and what the model made of it.
type Turn struct {
	Sender Sender
	Said   string
	Calls  []Call
	// Reply is the model's last text, and Posted what the chat got of the turn.
	Reply  string
	Posted []string
}

// Sender has what the Gateway knew of a person.
type Sender struct{ ID, Name, Username string }

// Call is a call of a tool, out of any wrapper that the Gateway asked for.
type Call struct {
	Tool   string
	Args   json.RawMessage
	Worked bool
}

var (
	inRoom        = regexp.MustCompile(`:(group|channel):`)
	senderBlock   = regexp.MustCompile("(?s)```json\n(.*?)\n```")
	timestamp     = regexp.MustCompile(`^` + wording.TimestampPattern)
	ownPrompt     = regexp.MustCompile(`^(\[cron:|\[OpenClaw heartbeat|Read HEARTBEAT\.md|A new session was started|Pre-compaction memory flush)`)
	directive     = regexp.MustCompile(`(?m)^\s*MEDIA:.*$|\[\[.*?\]\]`)
	skillPath     = regexp.MustCompile(`(?:^|/)skills/([^/]+)/SKILL\.md$`)
	nameInProfile = regexp.MustCompile(`(?im)^\W*(?:name|what to call them)\W*:[*\s]*?([\pL][^\n(]*)$`)
)

// InRoom reports whether the conversation is a room's.
func (c Conversation) InRoom() bool { return inRoom.MatchString(c.Key) }

// SkillListing is how the system prompt lists the skill that the call reads, or "" if it reads none.
func (c Call) SkillListing() string {
	var args struct{ Path string }
	_ = json.Unmarshal(c.Args, &args)
	if found := skillPath.FindStringSubmatch(args.Path); found != nil && c.Tool == "read" {
		return "/" + found[1] + "/SKILL.md</location>"
	}
	return ""
}

// UserFile is the file of a workspace that tells the bot who its user is.
const UserFile = "USER.md"

// NamesIn returns the names that a UserFile gives.
func NamesIn(profile string) (names []string) {
	for _, found := range nameInProfile.FindAllStringSubmatch(profile, -1) {
		names = append(names, strings.TrimSpace(found[1]))
	}
	return names
}

func conversationOf(key string, stored []json.RawMessage) (Conversation, error) {
	events, err := transcript.Decode(stored)
	c := Conversation{Key: key}
	var starts []int
	for i, event := range events {
		if event.Type == "session" {
			var header struct{ Cwd string }
			_ = json.Unmarshal(event.Stored, &header)
			c.Workspace = header.Cwd
		}
		if text := event.Message.Text(); event.Message.Role == "user" && !wording.FollowUp.MatchString(text) && !wording.IsContext(text) {
			starts = append(starts, i)
		}
	}
	for i, start := range starts {
		if turn := turnOf(events[start:append(starts, len(events))[i+1]]); turn.Said != "" && !ownPrompt.MatchString(turn.Said) {
			c.Turns = append(c.Turns, turn)
		}
	}
	return c, err
}

// turnOf leaves Said empty for a message that the model never finished with.
func turnOf(events []transcript.Event) (turn Turn) {
	answered := false
	for _, event := range events {
		if message := event.Message; message.FromModel() {
			turn.Reply, answered = message.Text(), len(message.Calls()) == 0 && message.ErrorMessage == ""
		}
	}
	for _, call := range transcript.ToolCalls(events) {
		if wording.IsToolSearch(call.ToolName) || wording.IsCodeControl(call.ToolName, call.Input) {
			continue
		}
		turn.Calls = append(turn.Calls, Call{Tool: call.ToolName, Args: call.Input, Worked: call.Successful})
		var sent struct{ Action, Message, To, Target string }
		if call.ToolName == "message" && json.Unmarshal(call.Input, &sent) == nil && call.Successful && sent.Action == "send" && sent.To+sent.Target == "" {
			turn.Posted, answered = append(turn.Posted, sent.Message), true
		}
	}
	if !wording.IsSilent(turn.Reply) {
		turn.Posted = append(turn.Posted, strings.TrimSpace(directive.ReplaceAllString(turn.Reply, "")))
	}
	turn.Posted = slices.DeleteFunc(turn.Posted, func(text string) bool { return text == "" })
	if asked := events[0].Message; answered {
		turn.Sender = senderOf(asked)
		turn.Said = strings.TrimSpace(timestamp.ReplaceAllString(wording.Sender.ReplaceAllString(asked.Text(), ""), ""))
	}
	return turn
}

// senderOf also reads the blocks that older releases put before the person's words.
func senderOf(message transcript.Message) Sender {
	sender := Sender{ID: message.Marks.SenderID, Name: message.Marks.SenderName, Username: message.Marks.SenderUsername}
	for _, block := range senderBlock.FindAllStringSubmatch(strings.Join(wording.Sender.FindAllString(message.Text(), -1), ""), -1) {
		var info struct {
			SenderID           string `json:"sender_id"`
			ID, Name, Username string
			Sender             any
		}
		_ = json.Unmarshal([]byte(block[1]), &info) // A field of another type leaves the rest.
		label, _ := info.Sender.(string)
		sender = Sender{ID: cmp.Or(sender.ID, info.SenderID, info.ID), Name: cmp.Or(sender.Name, info.Name, label), Username: cmp.Or(sender.Username, info.Username)}
	}
	return sender
}
