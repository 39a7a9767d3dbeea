package flow

import (
	"cmp"
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/clawqa/clawqa/internal/spelling"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/transport/bus"
	"github.com/clawqa/clawqa/qa/verdict"
)

// inOtherCase returns how the bot has written a text, if that differs only in case and is the scenario's own spelling.
func (s *session) inOtherCase(text string) string {
	anyCase, err := regexp.Compile("(?i)" + regexp.QuoteMeta(text))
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

func (s *session) writtenTo() (conversations []string) {
	for _, m := range s.transcript(unused{}, transcriptFilter{Direction: bus.DirectionInbound}) {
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

// ownFiles returns the paths that the scenario's model writes, and those that it starts with.
func (t *turn) ownFiles() (written, given []string) {
	for _, step := range t.s.scenario.Flow.Steps {
		if other, ok := step.Actions[0].(*catalog.Turn); ok {
			written, given = append(written, pathsOf(other.Calls, true)...), append(given, slices.Sorted(maps.Keys(other.Files))...)
		}
	}
	return written, given
}

// misspeltPath returns a mistake if a file that is named is not there, and its name is a slip for one that is made.
func (t *turn) misspeltPath(named, made []string) error {
	for _, name := range named {
		if meant := spelling.SlipOf(name, made); meant != "" {
			if _, err := t.s.files.Stat(t.s.inWorkspace(name)); err != nil {
				return mistake("the scenario makes the file %s, and this turn names %s", meant, name)
			}
		}
	}
	return nil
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
		return t.misspeltPath(t.Expect.NoFiles, written)
	}
	if phase, _ := classify(outcome); phase != verdict.Failed {
		return outcome
	}
	named := pathsOf(t.Calls, false)
	for _, file := range t.Expect.Files {
		named = append(named, file.Path)
	}
	return cmp.Or(t.misspeltPath(named, append(written, given...)), t.unknownAgent(ctx), outcome)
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
