package flow

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/clawqa/clawqa/qa/transport/bus"
)

func init() {
	register("The bus",
		helper{name: "state", doc: "The record of the conversation. Only `poll` and `waitFor` return promises.",
			value: func(s *session) any { return s.loop.VM.NewObject() }},
		helper{name: "state.getSnapshot", signature: "()", fn: (*session).snapshot,
			doc: "A copy of `{cursor, conversations, threads, messages, events}`. Deleted messages are in it, with `deleted` set."},
		helper{name: "state.addInboundMessage", signature: "(message)", doc: "As `injectInboundMessage`.", fn: (*session).inject, blocking: true},
		helper{name: "state.addOutboundMessage", signature: "(message)", doc: "As `injectOutboundMessage`.", fn: onBus((*bus.Bus).AddOutbound)},
		helper{name: "state.createThread", signature: "(thread)", doc: "Opens a thread in a room.", fn: onBus((*bus.Bus).CreateThread)},
		helper{name: "state.readMessage", signature: "(message)", doc: "The message as it is now.", fn: onBus((*bus.Bus).Read)},
		helper{name: "state.reactToMessage", signature: "(reaction)", doc: "Adds `emoji` to a message.", fn: onBus((*bus.Bus).React)},
		helper{name: "state.editMessage", signature: "(edit)", doc: "Replaces a message's `text`.", fn: onBus((*bus.Bus).Edit)},
		helper{name: "state.deleteMessage", signature: "(message)", doc: "Marks a message as deleted.", fn: onBus((*bus.Bus).Delete)},
		helper{name: "state.searchMessages", signature: "(query)", doc: "The newest messages whose text, attachment labels or tool names hold `query`.",
			fn: func(s *session, query bus.Query) []bus.Message { return s.Transport.State().Search(query) }},
		helper{name: "state.poll", signature: "(request)", doc: "`{cursor, events}` after a cursor.",
			fn: (*session).pollBus},
		helper{name: "state.waitFor", signature: "(request)", check: true, fn: (*session).waitOnBus,
			doc: "Waits (5000) for `kind` `event-kind`, `message-text` or `thread-id`."},
		helper{name: "state.reset", signature: "()", doc: "Clears the bus at once, even with a turn in flight.",
			fn: func(s *session) { s.readFailedTurns(); s.Transport.State().Reset() }},
	)
	register("Transport",
		helper{name: "getTransportSnapshot", signature: "()", generic: true, doc: "As `state.getSnapshot`.", fn: (*session).snapshot},
		helper{name: "injectInboundMessage", signature: "(message)", generic: true, fn: (*session).inject, blocking: true,
			doc: "Says `text` as `senderId` in `conversation` (`{id, kind}`; kind is direct, channel or group). Returns the message."},
		helper{name: "injectOutboundMessage", signature: "(message)", generic: true, fn: onBus((*bus.Bus).AddOutbound),
			doc: "Records a message of the bot's. `to` is `dm:<id>`, `channel:<id>`, `group:<id>` or `thread:<room>/<thread>`."},
		helper{name: "readTransportMessage", signature: "(message)", generic: true, doc: "The message with `messageId`, as it is now.", fn: onBus((*bus.Bus).Read)},
		helper{name: "readTransportTranscript", signature: "(state, filter)", generic: true, fn: (*session).readChat,
			doc: "The matching messages, or the last `limit` of them."},
		helper{name: "formatTransportTranscript", signature: "(state, filter)", generic: true, fn: (*session).formatTranscript,
			aliases: []string{"formatConversationTranscript"}, doc: "`readTransportTranscript` as text: `USER <name>: …` and `ASSISTANT <name>: …`."},
		helper{name: "recentOutboundSummary", signature: "(state, n=5)", fn: (*session).recentOutbound,
			doc: "The bot's last messages as `<conversation>:<text>`, on one line."},
		helper{name: "resetTransport", signature: "()", generic: true, aliases: []string{"reset", "resetBus"}, fn: (*session).resetTransport,
			doc: "Waits for the Gateway to finish with what it was sent, then clears the bus. Sessions and the mock's journal stay."},
		helper{name: "handleQaAction", signature: "(call)", fn: (*session).channelAction,
			doc: "Runs a channel action as the bot: send, thread-create, thread-reply, react, reactions, edit, delete, read or search."},
		helper{name: "qaChannelPlugin.actions.handleAction", signature: "(call)", fn: (*session).pluginAction,
			doc: "As `handleQaAction`, with the payload in `details`."},
	)
}

func onBus[In, Out any](method func(*bus.Bus, In) (Out, error)) func(*session, In) (Out, error) {
	return func(s *session, in In) (Out, error) {
		out, err := method(s.Transport.State(), in)
		return out, refused(context.Background(), err)
	}
}

func (s *session) snapshot() bus.Snapshot { return s.Transport.State().Snapshot() }

// directAlias is a kind that a message may be sent with. The bus never has it, so nothing may look for it.
const directAlias = "dm"

func (s *session) inject(ctx context.Context, message bus.Inbound) (bus.Message, error) {
	if message.Conversation.Kind == directAlias {
		message.Conversation.Kind = bus.Direct
	}
	if err := message.Check(); err != nil {
		return bus.Message{}, mistake("%v", err)
	}
	if message.Text == "" && len(message.Attachments) == 0 && message.Poll == nil && message.Location == nil && message.Contact == nil {
		return bus.Message{}, mistake("the message has no text, and nothing in its place")
	}
	if err := s.route(&message); err != nil {
		return bus.Message{}, mistake("%v", err)
	}
	if err := s.stimulate(ctx, stimulus{text: message.Text, to: message.Conversation.Target()}); err != nil {
		return bus.Message{}, err
	}
	sent, err := s.Transport.Inject(ctx, message)
	s.exchange.stimulated(sent.Timestamp)
	return sent, refused(ctx, err)
}

func (s *session) pollBus(ctx context.Context, request bus.PollRequest) (bus.Page, error) {
	return s.Transport.State().Poll(ctx, request)
}

func (s *session) waitOnBus(ctx context.Context, request bus.WaitRequest) (any, error) {
	if err := request.Check(); err != nil {
		return nil, mistake("%v", err)
	}
	return s.Transport.State().WaitFor(ctx, request)
}

func (s *session) resetTransport(ctx context.Context) error {
	return within(ctx, s.turnTimeout(60_000), "the Gateway to finish its turns before the reset", func(ctx context.Context) error {
		if s.Saboteur.finishChatter(); len(s.stimuli.all()) > 0 {
			if err := s.Transport.WaitFinished(ctx); err != nil {
				return err
			}
			// The notices are about to go.
			s.readFailedTurns()
		}
		return s.Transport.Reset(ctx)
	})
}

type transcriptFilter struct {
	ConversationID string        `json:"conversationId"`
	ThreadID       string        `json:"threadId"`
	Direction      bus.Direction `json:"direction"`
	Limit          int           `json:"limit"`
}

func (s *session) readChat(_ unused, filter transcriptFilter) ([]bus.Message, error) {
	return s.transcript(filter), s.misspeltConversation(filter.ConversationID)
}

func (s *session) transcript(filter transcriptFilter) []bus.Message {
	messages := slices.DeleteFunc(s.snapshot().Messages, func(m bus.Message) bool {
		return differs(filter.ConversationID, m.Conversation.ID) || differs(filter.ThreadID, m.ThreadID) || differs(filter.Direction, m.Direction)
	})
	if filter.Limit > 0 {
		return messages[max(0, len(messages)-filter.Limit):]
	}
	return messages
}

// differs reports whether a criterion is given and not met.
func differs[T ~string](want, have T) bool { return want != "" && want != have }

func (s *session) formatTranscript(_ unused, filter transcriptFilter) string {
	var entries []string
	for _, message := range s.transcript(filter) {
		entries = append(entries, formatMessage(message))
	}
	return strings.Join(entries, "\n\n")
}

func formatMessage(message bus.Message) string {
	role := "USER"
	if message.Direction == bus.DirectionOutbound {
		role = "ASSISTANT"
	}
	line := fmt.Sprintf("%s %s: %s", role, cmp.Or(message.SenderName, message.SenderID), message.Text)
	var files []string
	for _, file := range message.Attachments {
		files = append(files, file.Kind+":"+cmp.Or(file.FileName, file.ID))
	}
	if len(files) > 0 {
		line += " [attachments: " + strings.Join(files, ", ") + "]"
	}
	return line
}

func (s *session) recentOutbound(_ unused, count int) string {
	var entries []string
	for _, message := range s.transcript(transcriptFilter{Direction: bus.DirectionOutbound, Limit: cmp.Or(count, 5)}) {
		entry := message.Conversation.ID + ":" + message.Text
		if s.ofLaterCatalog {
			entry = fmt.Sprintf("%s:%s:%s", message.AccountID, message.Conversation.Kind, entry)
		}
		entries = append(entries, entry)
	}
	return strings.Join(entries, " | ")
}

func (s *session) channelAction(ctx context.Context, call struct {
	Env    unused         `json:"env"`
	Action string         `json:"action"`
	Args   map[string]any `json:"args"`
},
) (map[string]any, error) {
	payload, err := s.Transport.Action(ctx, call.Action, call.Args)
	return payload, refused(ctx, err)
}

func (s *session) pluginAction(ctx context.Context, call struct {
	Action    string         `json:"action"`
	Params    map[string]any `json:"params"`
	Channel   unused         `json:"channel"`
	Cfg       unused         `json:"cfg"`
	AccountID unused         `json:"accountId"`
},
) (map[string]any, error) {
	payload, err := s.Transport.Action(ctx, call.Action, call.Params)
	return map[string]any{"details": payload}, refused(ctx, err)
}
