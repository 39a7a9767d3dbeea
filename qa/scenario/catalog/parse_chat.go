package catalog

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/clawqa/clawqa/internal/spelling"
	"github.com/clawqa/clawqa/internal/text"
	"github.com/clawqa/clawqa/internal/yamldoc"
)

// DefaultSender is the label of the chat user that every lane has.
const DefaultSender = "driver"

// Mention is how a message mentions the bot, on any channel.
const Mention = "@openclaw"

// readChat returns the flow of a chat scenario, and the file in the long form but for its flow.
func readChat(root entry) (*Flow, *yamldoc.Node) {
	root.closedObject("id", "title", "scenario", "files", "chat")
	chat := root.get("chat")
	flow, needs := &Flow{Line: chat.line}, chatNeeds{}
	items := chat.oneOrMore()
	for i, item := range items {
		turn := readTurn(item)
		if i == 0 {
			turn.Files = readFiles(root.get("files"))
		}
		if approval := turn.Expect.Approval; approval != nil && *approval && i < len(items)-1 {
			item.failf("waits for an approval, so it must be the last turn")
		}
		needs.add(turn, item.get("on"))
		name := fmt.Sprintf("turn %d, %s: %s", i+1, turn.From, text.Head(text.Line(turn.Say), 60))
		flow.Steps = append(flow.Steps, StepDefinition{Line: item.line, Name: name, Actions: []Action{turn}})
	}

	id := cmp.Or(root.get("id").text(), idOfFile(root.source))
	block := &yamldoc.Node{Kind: yamldoc.Map}
	if root.get("scenario").isMap() {
		block = root.get("scenario").node
	}
	block = needs.addTo(withDefault(withDefault(block, "id", id), "surface", "chat"))
	return flow, withField(withDefault(root.node, "title", cmp.Or(block.Get("id").Text, id)), "scenario", block)
}

// idOfFile returns "chat" for a source that is no file.
func idOfFile(source string) string {
	name := path.Base(filepath.ToSlash(source))
	if extension := path.Ext(name); strings.EqualFold(extension, ".yaml") || strings.EqualFold(extension, ".yml") {
		return strings.TrimSuffix(name, extension)
	}
	return "chat"
}

func textNode(value string) *yamldoc.Node { return &yamldoc.Node{Value: value, Text: value} }

func withDefault(node *yamldoc.Node, key, value string) *yamldoc.Node {
	if node.Get(key).IsNull() {
		return withField(node, key, textNode(value))
	}
	return node
}

// chatNeeds is what a chat asks of its lane.
type chatNeeds struct {
	channel, sender string
	capabilities    []Capability
}

func (n *chatNeeds) add(turn *Turn, on entry) {
	channel := on.matching(channelID, "a lowercase id such as telegram")
	if n.channel = cmp.Or(n.channel, channel); channel != "" && channel != n.channel {
		on.failf("is %s, and an earlier turn is on %s: a run has one channel", channel, n.channel)
	}
	n.sender = cmp.Or(n.sender, turn.From)
	for capability, needed := range map[Capability]bool{
		DirectMessages: turn.In.Room == "", Rooms: turn.In.Room != "", Threads: turn.In.Thread != "", SecondSender: turn.From != n.sender,
	} {
		if needed && !slices.Contains(n.capabilities, capability) {
			n.capabilities = append(n.capabilities, capability)
		}
	}
}

// addTo puts the needs where a file in the long form states them. A part that is no map is left for its reader to refuse.
func (n *chatNeeds) addTo(block *yamldoc.Node) *yamldoc.Node {
	part := func(parent *yamldoc.Node, key string) *yamldoc.Node {
		if parent.Get(key).IsNull() {
			return &yamldoc.Node{Kind: yamldoc.Map}
		}
		return parent.Get(key)
	}
	execution := part(block, "execution")
	config := part(execution, "config")
	if execution.Kind != yamldoc.Map || config.Kind != yamldoc.Map {
		return block
	}
	list := &yamldoc.Node{Kind: yamldoc.List, Items: slices.Clone(part(config, "requiredCapabilities").Items)}
	for _, capability := range slices.Sorted(slices.Values(n.capabilities)) {
		list.Items = append(list.Items, textNode(string(capability)))
	}
	execution = withField(execution, "config", withField(config, "requiredCapabilities", list))
	if n.channel != "" {
		execution = withField(execution, "channel", textNode(n.channel))
	}
	return withField(block, "execution", execution)
}

func readFiles(e entry) map[string]string {
	files := e.scalars()
	for _, file := range e.fields() {
		checkInWorkspace(file, file.name)
	}
	return files
}

func checkInWorkspace(e entry, name string) string {
	if name != "" && !filepath.IsLocal(name) {
		e.failf("must be a path inside the workspace")
	}
	return name
}

func readTurn(e entry) *Turn {
	turn := &Turn{At: At{e.line}}
	if !e.closedObject("from", "on", "in", "say", "attach", "model", "expect") {
		return turn
	}
	turn.From, turn.In, turn.Say = cmp.Or(e.get("from").words(), DefaultSender), readPlace(e.get("in")), e.get("say").words()
	for _, file := range e.get("attach").oneOrMore() {
		turn.Attach = append(turn.Attach, readAttachment(file))
	}
	if turn.Attach == nil && !e.get("say").present() {
		e.get("say").failf("is required")
	}
	for _, step := range e.get("model").oneOrMore() {
		readModelStep(step, turn)
	}
	turn.Expect = readExpectation(e.get("expect"))
	checkPlaceholders(e, turn)
	return turn
}

func readPlace(e entry) Place {
	room, thread, hasThread := strings.Cut(e.words(), "/")
	if hasThread && (room == "" || thread == "") {
		e.failf("must be ROOM or ROOM/THREAD")
	}
	return Place{Room: room, Thread: thread}
}

func readAttachment(e entry) Attachment {
	if !e.closedObject("name", "text", "base64") {
		return Attachment{}
	}
	data, err := base64.StdEncoding.DecodeString(e.get("base64").words())
	if err != nil {
		e.get("base64").failf("is not base64: %v", err)
	} else if e.get("text").present() == e.get("base64").present() {
		e.failf("needs either text or base64")
	}
	return Attachment{Name: e.need("name").text(), Data: append(data, e.get("text").words()...)}
}

func readModelStep(e entry, turn *Turn) {
	if turn.Reply != nil {
		e.failf("comes after the reply, which ends the model's turn")
	}
	switch {
	case e.node.Kind == yamldoc.Scalar:
		turn.Reply = new(e.words())
	case !e.closedObject("call", "reply"):
	case e.get("call").present() == e.get("reply").present():
		e.failf("needs either call or reply; put each in an item of its own")
	case e.get("reply").present():
		turn.Reply = new(e.get("reply").words())
	case e.get("call").closedObject("tool", "args"):
		call := ModelCall{Tool: e.get("call").need("tool").text()}
		if args := e.get("call").get("args"); args.isMap() {
			call.Args = args.node.JSON()
		}
		turn.Calls = append(turn.Calls, call)
	}
}

func readExpectation(e entry) (x Expectation) {
	if e.present() && e.node.Kind != yamldoc.Map {
		if x.Silence = e.node.Value == "silence"; !x.Silence {
			e.failf("must be silence, or a map such as {includes: TEXT}")
		}
		return x
	}
	if !e.closedObject("text", "includes", "excludes", "matches", "replies", "in", "attachment", "reaction", "agent",
		"tool", "noTool", "approval", "file", "noFile", "modelGets", "modelLacks", "later") {
		return x
	}
	all := func(key string) (texts []string) {
		for _, item := range e.get(key).oneOrMore() {
			texts = append(texts, item.words())
		}
		return texts
	}
	x = Expectation{
		Text: e.get("text").words(), Includes: all("includes"), Excludes: all("excludes"), Matches: all("matches"), In: readPlace(e.get("in")),
		Attachments: all("attachment"), Reaction: e.get("reaction").words(), Agent: e.get("agent").words(), Tools: all("tool"), NoTools: all("noTool"),
		ModelGets: all("modelGets"), ModelLacks: all("modelLacks"),
	}
	if replies := e.get("replies"); replies.present() {
		if x.Replies = new(replies.integer(0, 1000)); *x.Replies == 0 && (x.ChecksText() || x.Attachments != nil) {
			replies.failf("is 0, which contradicts what the replies must hold")
		}
	}
	if approval := e.get("approval"); approval.present() {
		x.Approval = new(approval.flag())
	}
	for _, file := range e.get("noFile").oneOrMore() {
		x.NoFiles = append(x.NoFiles, checkInWorkspace(file, file.words()))
	}
	for _, file := range e.get("file").oneOrMore() {
		name := file
		if file.node.Kind == yamldoc.Map && file.closedObject("path", "includes") {
			name = file.need("path")
		}
		x.Files = append(x.Files, FileExpectation{checkInWorkspace(name, name.words()), file.get("includes").words()})
	}
	if later := e.get("later"); later.closedObject("includes", "within") {
		x.Later = &Later{Includes: later.need("includes").words()}
		var err error
		if x.Later.Within, err = time.ParseDuration(cmp.Or(later.get("within").words(), "2m")); err != nil || x.Later.Within < time.Second {
			later.get("within").failf("must be a second or more, with its unit, such as 90s")
		}
	}
	return x
}

var anyPlaceholder = regexp.MustCompile(`\{\{\s*\w+\s*\}\}`)

// checkPlaceholders refuses one that nothing would fill in. Lint checks those of the model's script.
func checkPlaceholders(e entry, turn *Turn) {
	for _, key := range []string{"say", "model", "expect"} {
		part := e.get(key)
		if !part.present() {
			continue
		}
		written := string(part.node.JSON())
		if other := anyPlaceholder.FindString(turnPlaceholder.ReplaceAllString(written, "")); other != "" && key == "expect" {
			part.failf("has %s, which is no placeholder", other)
		}
		for _, groups := range turnPlaceholder.FindAllStringSubmatch(written, -1) {
			_, err := time.ParseDuration(groups[2])
			switch name := groups[1]; {
			case name == "" && err != nil:
				part.failf("has %s, which needs a duration such as 15s", groups[0])
			case name == "result" && (key != "model" || turn.Calls == nil):
				part.failf("has {{result}}, which only the model can use, after a call")
			case name == "answer" && (key != "expect" || turn.Reply != nil):
				part.failf("has {{answer}}, which only an expectation can use, where the model has no reply")
			}
		}
	}
}

// closedObject is object for a map of our own format, in which an unknown or empty key is most likely a lost check.
func (e entry) closedObject(known ...string) bool {
	earlier := len(e.unknown)
	if !e.object(known...) {
		return false
	}
	for _, unknown := range e.unknown[earlier:] {
		e.get(unknown.Key).failf("is an unknown key%s", cmp.Or(spelling.Hint(unknown.Key, known), "; use "+strings.Join(known, ", ")))
	}
	e.unknown = e.unknown[:earlier]
	for _, field := range e.fields() {
		if !field.present() && slices.Contains(known, field.name) {
			field.failf("has no value; put a text that starts with # in quotes")
		}
	}
	return true
}

// oneOrMore returns the items of a list, or else the entry as the only one.
func (e entry) oneOrMore() []entry {
	if !e.present() {
		return nil
	} else if e.node.Kind != yamldoc.List {
		return []entry{e}
	}
	return slices.DeleteFunc(e.nonEmpty().list(), func(item entry) bool {
		if !item.present() {
			item.failf("must not be blank")
		}
		return !item.present()
	})
}

// words is text that also takes a number or a flag, as it is written.
func (e entry) words() string {
	if e.present() && e.node.Kind == yamldoc.Scalar && strings.TrimSpace(e.node.Text) != "" {
		return strings.TrimSpace(e.node.Text)
	}
	return e.text()
}
