package catalog

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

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

var anyPlaceholder = regexp.MustCompile(`\{\{\s*\w+\s*\}\}`)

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
