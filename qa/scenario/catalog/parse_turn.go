package catalog

import (
	"cmp"
	"encoding/base64"
	"strings"
	"time"

	"github.com/clawqa/clawqa/internal/yamldoc"
)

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
	if !e.closedObject("text", "includes", "excludes", "matches", "noMatch", "replies", "in", "attachment", "reaction", "agent",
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
		NoMatches: all("noMatch"), ModelGets: all("modelGets"), ModelLacks: all("modelLacks"),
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
