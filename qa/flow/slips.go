package flow

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/clawqa/clawqa/internal/spelling"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/transport/bus"
	"github.com/clawqa/clawqa/qa/verdict"
)

var separator = regexp.MustCompile(`[-_ ]`)

// inOtherSpelling returns how the bot has written a text, if that differs only in case or separators and is the scenario's own spelling.
func (s *session) inOtherSpelling(text string) string {
	anyCase, err := regexp.Compile("(?i)" + separator.ReplaceAllString(regexp.QuoteMeta(text), separator.String()))
	for _, m := range s.outboundSince(0) {
		if err != nil || strings.Contains(m.Text, text) {
			break
		}
		if said := anyCase.FindString(m.Text); said != "" && strings.Contains(s.scenario.Text, said) {
			return said
		}
	}
	return ""
}

// isUnusedThread reports whether the flow has made a thread, and neither written in it nor told the Gateway of it.
func (s *session) isUnusedThread(id string) bool {
	now := s.snapshot()
	return slices.ContainsFunc(now.Threads, func(t bus.Thread) bool { return t.ID == id && t.CreatedBy != bus.BotID }) &&
		!slices.ContainsFunc(now.Messages, func(m bus.Message) bool { return m.ThreadID == id || strings.Contains(m.Text, id) }) &&
		!slices.ContainsFunc(s.stimuli.all(), func(sent stimulus) bool { return sent.byCall })
}

// addressSign is what a chat's address has before its id.
var addressSign = regexp.MustCompile(`^(?:[#@]|\w+:)`)

// misspeltConversation returns a mistake for an id that has no messages, and is another way to write one that has.
func (s *session) misspeltConversation(id string) error {
	messages := s.snapshot().Messages
	if id == "" || slices.ContainsFunc(messages, func(m bus.Message) bool { return m.Conversation.ID == id }) {
		return nil
	}
	for _, m := range messages {
		if strings.EqualFold(addressSign.ReplaceAllString(id, ""), m.Conversation.ID) {
			return mistake("there is no conversation %q; did you mean %q?", id, m.Conversation.ID)
		}
	}
	return nil
}

func (s *session) writtenTo() (conversations []string) {
	for _, m := range s.transcript(transcriptFilter{Direction: bus.DirectionInbound}) {
		conversations = append(conversations, m.Conversation.ID)
	}
	return conversations
}

// otherKind returns the kind with which the flow has written to a conversation, unless it ever used the given one.
func (s *session) otherKind(conversation bus.Conversation) (kind bus.Kind) {
	for _, m := range s.snapshot().Messages {
		if m.Direction == bus.DirectionInbound && m.Conversation.ID == conversation.ID {
			if kind = m.Conversation.Kind; !differs(conversation.Kind, kind) {
				return ""
			}
		}
	}
	return kind
}

// turns returns those of a chat scenario, as they are written.
func (s *session) turns() (turns []*catalog.Turn) {
	for _, step := range s.scenario.Flow.Steps {
		if turn, ok := step.Actions[0].(*catalog.Turn); ok {
			turns = append(turns, turn)
		}
	}
	return turns
}

// ownFiles returns the paths that the scenario's model writes, and those that it starts with.
func (t *turn) ownFiles() (written, given []string) {
	for _, other := range t.s.turns() {
		written, given = append(written, pathsOf(other.Calls, true)...), append(given, slices.Sorted(maps.Keys(other.Files))...)
	}
	return written, given
}

// misspeltPath returns a mistake if a file that is named is not there, and its name is a slip for one that is made.
func (s *session) misspeltPath(named, made []string) error {
	exists := func(name string) bool {
		_, err := s.files.Stat(s.inWorkspace(name))
		return err == nil
	}
	for _, name := range named {
		meant := spelling.SlipOf(name, made)
		if i := slices.IndexFunc(made, func(other string) bool { return path.Base(other) == path.Base(name) && exists(other) }); i >= 0 && !slices.Contains(made, name) {
			meant = made[i]
		}
		if meant != "" && !exists(name) {
			return mistake("the scenario makes the file %s, and then names %s", meant, name)
		}
	}
	return nil
}

func (s *session) noteWritten(file string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if name, inside := strings.CutPrefix(file, s.inWorkspace("")+"/"); inside {
		s.written[name] = true
	}
}

// misspeltPathInRules returns a mistake if a mock rule reads a path that is a slip for one that the flow has written.
func (s *session) misspeltPathInRules() error {
	var calls []catalog.ModelCall
	_ = json.Unmarshal([]byte(gjson.GetBytes(s.scenario.Mock, "rules.#.calls|@flatten").Raw), &calls) // With no rules there are none.
	s.mu.Lock()
	written := slices.Sorted(maps.Keys(s.written))
	s.mu.Unlock()
	return s.misspeltPath(pathsOf(calls, false), written)
}

// repeatsOwnFile reports whether a reply is just the text of a file that the scenario gives, and that nothing may have changed.
func (t *turn) repeatsOwnFile(said string) bool {
	repeats := false
	for _, other := range t.s.turns() {
		if slices.ContainsFunc(other.Calls, func(call catalog.ModelCall) bool {
			return len(gjson.ParseBytes(call.Args).Map()) != 1 || !gjson.GetBytes(call.Args, "path").Exists()
		}) {
			return false
		}
		for _, name := range pathsOf(t.Calls, false) {
			repeats = repeats || said != "" && said == strings.TrimSpace(other.Files[name])
		}
	}
	return repeats && t.s.Bot == nil && t.s.Mock != nil
}

// pathsOf returns the paths of the calls that write a file, or of those that do not.
func pathsOf(calls []catalog.ModelCall, written bool) (paths []string) {
	for _, call := range calls {
		if name := gjson.GetBytes(call.Args, "path").Str; name != "" && written == gjson.GetBytes(call.Args, "content").Exists() {
			paths = append(paths, name)
		}
	}
	return paths
}

// blameSlips returns the author's mistake behind a turn's outcome, or else that outcome.
func (t *turn) blameSlips(ctx context.Context, outcome error) error {
	if outcome == nil && len(t.Expect.NoFiles) == 0 {
		return nil
	}
	written, given := t.ownFiles()
	if outcome == nil {
		return t.s.misspeltPath(t.Expect.NoFiles, written)
	}
	if phase, _ := classify(outcome); phase != verdict.Failed {
		return outcome
	}
	named := pathsOf(t.Calls, false)
	for _, file := range t.Expect.Files {
		named = append(named, file.Path)
	}
	return cmp.Or(t.s.misspeltPath(named, append(written, given...)), t.unknownAgent(ctx), outcome)
}

// unknownAgent lets a candidate be blamed for an agent that only its baseline has.
func (t *turn) unknownAgent(ctx context.Context) error {
	agent := strings.ToLower(t.Expect.Agent)
	if agent == "" || t.s.Bot != nil && slices.ContainsFunc(t.s.Bot.Own().Survey.Agents, func(id string) bool { return strings.EqualFold(id, agent) }) {
		return nil
	}
	if exists, err := t.s.client(rpcTimeout).HasAgent(ctx, agent); err == nil && !exists {
		return mistake("the turn expects the agent %s, which the Gateway does not have; its default one is %s", agent, t.s.agentID())
	}
	return nil
}

// refuseCommonWords returns a mistake if the model is to remember a user's words that it was given before anyone had said them.
func (t *turn) refuseCommonWords(requests []modelRequest) error {
	earlier := slices.DeleteFunc(t.s.stimuli.all(), func(sent stimulus) bool { return sent.cursor >= t.cursor })
	for _, text := range slices.Concat(t.Expect.ModelGets, t.Expect.ModelLacks) {
		if len(requests) > 0 && strings.Contains(requests[0].Instructions, text) &&
			slices.ContainsFunc(earlier, func(sent stimulus) bool { return strings.Contains(sent.text, text) }) {
			return mistake("the model's instructions hold %q anyway, so it shows nothing of what the bot remembers: use a rarer text, such as {{token}}", text)
		}
	}
	return nil
}
