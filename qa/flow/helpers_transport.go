package flow

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/internal/spelling"
	"github.com/clawqa/clawqa/qa/transport"
	"github.com/clawqa/clawqa/qa/transport/bus"
	"github.com/clawqa/clawqa/qa/verdict"
)

func init() {
	register("Transport actions",
		helper{name: "transport", value: func(s *session) any { return s.transportFacts() },
			doc: "`id`, `label`, `accountId`, `state`, `requiredPluginIds`, `supportedActions`, `lacks` (why, by [capability](lanes.md)) and the methods below. An action such as `sendInbound:` calls the method of its name."},
		helper{name: "transport.buildAgentDelivery", signature: "(destination)", fn: (*session).agentDelivery,
			doc: "`{channel, replyChannel, replyTo, to?, threadId?}`: how the Gateway addresses a `target` on this channel."},
		helper{name: "transport.waitForCondition", signature: "(fn, timeoutMs=15000, everyMs=100)", check: true, fn: (*session).waitForCondition, doc: "As `waitForCondition`."},
		helper{name: "transport.waitReady", signature: "(options)", fn: (*session).waitReady, doc: "As `waitForTransportReady`."},
		helper{name: "transport.handleAction", signature: "(call)", fn: (*session).handleAction, doc: "As `handleQaAction`, with the payload in `details`."},
		helper{name: "transport.reset", signature: "()", doc: "As `resetTransport`.", fn: (*session).resetTransport},
		helper{name: "transport.sendInbound", signature: "(message)", doc: "As `injectInboundMessage`.", fn: (*session).inject},
		helper{name: "transport.sendNativeCommand", signature: "(command)", fn: (*session).sendNativeCommand,
			doc: "Sends `/<command>` as if from the channel's command menu."},
		helper{name: "transport.waitForOutbound", signature: "(criteria)", check: true, fn: (*session).waitForOutbound,
			doc: "The first undeleted message of the bot's that meets every criterion, within `timeoutMs` (15000). `mimeType` is the start of an attachment's. Fails at once on a failure reply."},
		helper{name: "transport.waitForOutboundSequence", signature: "(criteria)", check: true, fn: (*session).waitForSequence,
			doc: "`{events, final}` of a message that reached `finalTextIncludes` after `minimumPreviewEvents` (1) other " +
				"versions and then stayed unchanged for `finalSettleMs` (300)."},
		helper{name: "transport.waitForNoOutbound", signature: "(options)", check: true, quiet: true, doc: "As `waitForNoTransportOutbound`.", fn: (*session).waitForNoOutbound},
	)
}

func (s *session) transportFacts() map[string]any {
	lacks := map[string]string{}
	for capability, why := range s.Lane.Lacks {
		lacks[string(capability)] = why
	}
	id, label, actions := s.Lane.Driver, s.Lane.Driver+" local "+s.channel(), []string{}
	factory, _ := transport.Open(v1alpha1.Transport{Driver: s.Lane.Driver, Channel: s.Lane.Channel}) // A user's own adapter is in no registry.
	switch {
	case s.Lane.Driver == transport.DefaultDriver:
		label, actions = id+" + qa-lab bus", []string{"delete", "edit", "react", "thread-create"}
	case factory.Live && s.ofLaterCatalog:
		id, label = s.channel(), s.channel()+" live"
	}
	return map[string]any{
		"id": id, "label": label, "accountId": s.Transport.AccountID(), "lacks": lacks,
		"supportedActions": actions, "requiredPluginIds": append([]string{}, factory.Allowed()...),
	}
}

type destination struct {
	Target   required `json:"target"`
	ThreadID string   `json:"threadId"`
}

func (s *session) agentDelivery(to destination) (params, error) {
	conversation, thread, err := bus.ParseTarget(string(to.Target))
	if err != nil {
		return nil, mistake("buildAgentDelivery: %v", err)
	}
	at, err := s.address(conversation)
	delivery := params{"channel": at.Channel, "replyChannel": at.Channel, "replyTo": at.To}
	if s.Lane.Driver != transport.DefaultDriver {
		delivery["to"] = at.To
	}
	if thread = cmp.Or(to.ThreadID, thread); thread != "" {
		delivery["threadId"] = thread
	}
	return delivery, err
}

type readyOptions struct {
	Gateway        unused `json:"gateway"`
	PollIntervalMs unused `json:"pollIntervalMs"`
	TimeoutMs      millis `json:"timeoutMs"`
}

func (s *session) waitReady(ctx context.Context, options readyOptions) error {
	return s.waitForChannel(ctx, unused{}, options.TimeoutMs)
}

type actionCall struct {
	Action    string         `json:"action"`
	Args      map[string]any `json:"args"`
	Cfg       unused         `json:"cfg"`
	AccountID unused         `json:"accountId"`
}

func (s *session) handleAction(ctx context.Context, call actionCall) (map[string]any, error) {
	payload, err := s.Transport.Action(ctx, call.Action, call.Args)
	return map[string]any{"details": payload}, refused(ctx, err)
}

type nativeCommand struct {
	bus.Inbound
	Command string `json:"command"`
}

func (s *session) sendNativeCommand(ctx context.Context, input nativeCommand) error {
	words := strings.Fields(input.Command)
	if len(words) == 0 {
		return mistake("sendNativeCommand needs a command")
	}
	input.Text, input.NativeCommand = "/"+input.Command, &bus.NativeCommand{Name: words[0]}
	_, err := s.inject(ctx, input.Inbound)
	return err
}

type outboundCriteria struct {
	Conversation bus.Conversation `json:"conversation,omitzero"`
	SenderID     string           `json:"senderId,omitempty"`
	ThreadID     string           `json:"threadId,omitempty"`
	TextIncludes string           `json:"textIncludes,omitempty"`
	// MimeType is the start of an attachment's type.
	MimeType   string `json:"mimeType,omitempty"`
	SinceIndex *int   `json:"sinceIndex,omitempty"`
	TimeoutMs  millis `json:"timeoutMs,omitempty"`
}

func (s *session) waitForOutbound(ctx context.Context, want outboundCriteria) (bus.Message, error) {
	isUser := func(m bus.Message) bool { return m.Direction == bus.DirectionInbound && m.SenderID == want.SenderID }
	if want.SenderID != "" && want.SenderID != bus.BotID && slices.ContainsFunc(s.snapshot().Messages, isUser) {
		return bus.Message{}, mistake("senderId is that of the reply's author, and %s is a user: leave it out", want.SenderID)
	}
	limit := want.TimeoutMs
	want.TimeoutMs = 0
	reply, err := s.awaitReply(ctx, limit, sinceOptions{want.SinceIndex}, strings.TrimSuffix("a reply with "+compactJSON(want), " with {}"), func(_ context.Context, m bus.Message) (bool, error) {
		return !differs(want.Conversation.ID, m.Conversation.ID) && !differs(want.Conversation.Kind, m.Conversation.Kind) &&
			!differs(want.SenderID, m.SenderID) && !differs(want.ThreadID, m.ThreadID) && strings.Contains(m.Text, want.TextIncludes) &&
			(want.MimeType == "" || slices.ContainsFunc(m.Attachments, func(file bus.Attachment) bool { return strings.HasPrefix(file.MimeType, want.MimeType) })), nil
	})
	if !isTimeout(err) {
		return reply, err
	}
	if kind := s.otherKind(want.Conversation); kind != "" {
		return reply, ifUncaught(verdict.ReasonScriptError, fmt.Errorf(
			"the flow wrote to %s with the kind %s, and waits there with the kind %s: %w", want.Conversation.ID, kind, want.Conversation.Kind, err))
	}
	if said := s.inOtherSpelling(want.TextIncludes); said != "" {
		return reply, ifUncaught(verdict.ReasonScriptError, fmt.Errorf("the wait is for %q, and the file itself has it as %q: %w", want.TextIncludes, said, err))
	}
	if s.isUnusedThread(want.ThreadID) {
		return reply, ifUncaught(verdict.ReasonScriptError, fmt.Errorf("the flow waits in a thread that it never wrote in: %w", err))
	}
	if meant := spelling.SlipOf(want.Conversation.ID, s.writtenTo()); meant != "" {
		return reply, ifUncaught(verdict.ReasonScriptError, fmt.Errorf("the flow wrote to %s, and waits in %s: %w", meant, want.Conversation.ID, err))
	}
	return reply, err
}

type quietOptions struct {
	silenceOptions
	QuietMs millis `json:"quietMs"`
}

func (s *session) waitForNoOutbound(ctx context.Context, options quietOptions) error {
	return s.waitForSilence(ctx, unused{}, options.QuietMs, options.silenceOptions)
}

type sequenceCriteria struct {
	FinalTextIncludes    string `json:"finalTextIncludes"`
	ConversationID       string `json:"conversationId"`
	ThreadID             string `json:"threadId"`
	SinceCursor          int64  `json:"sinceCursor"`
	MinimumPreviewEvents *int   `json:"minimumPreviewEvents"`
	FinalSettleMs        millis `json:"finalSettleMs"`
	TimeoutMs            millis `json:"timeoutMs"`
}

type sequenceEvent struct {
	Cursor  int64       `json:"cursor"`
	Kind    string      `json:"kind"`
	Message bus.Message `json:"message"`
}

type sequence struct {
	Events []sequenceEvent `json:"events"`
	Final  bus.Message     `json:"final"`
}

var sequenceKinds = map[bus.EventKind]string{bus.OutboundMessage: "sent", bus.MessageEdited: "edited", bus.MessageDeleted: "deleted"}

func (s *session) waitForSequence(ctx context.Context, want sequenceCriteria) (found sequence, err error) {
	if want.FinalTextIncludes == "" {
		return found, mistake("waitForOutboundSequence needs finalTextIncludes")
	}
	previews := *cmp.Or(want.MinimumPreviewEvents, new(1))
	var settling int64
	var since time.Time
	what := fmt.Sprintf("a reply that ends up with %q after %d previews", want.FinalTextIncludes, previews)
	if end := s.Transport.State().Cursor(); want.SinceCursor > end {
		return found, mistake("sinceCursor is %d, and the bus ends at %d", want.SinceCursor, end)
	}
	try := func(context.Context) error {
		snapshot := s.snapshot()
		if err := s.refuseFailureReply(sentAfter(snapshot, want.SinceCursor)); err != nil {
			return err
		}
		events := want.events(snapshot)
		versions := want.finished(events, previews)
		if versions == nil {
			return notYet(fmt.Sprintf("saw %d sends, edits and deletions", len(events)))
		}
		last := versions[len(versions)-1]
		if last.Cursor != settling {
			settling, since = last.Cursor, time.Now()
		}
		if time.Since(since) < want.FinalSettleMs.or(300) {
			return notYet("the message was still changing")
		}
		found = sequence{Events: versions, Final: last.Message}
		return nil
	}
	err = s.waitPastFirstTurn(ctx, want.TimeoutMs, 15_000, func(limit time.Duration) error { return poll(ctx, limit, pollInterval, what, try) })
	return found, err
}

func (c sequenceCriteria) events(snapshot bus.Snapshot) (events []sequenceEvent) {
	for _, event := range snapshot.Events {
		kind, message := sequenceKinds[event.Kind], event.Message
		if kind != "" && event.Cursor > c.SinceCursor && message.Direction == bus.DirectionOutbound &&
			!differs(c.ConversationID, message.Conversation.ID) && !differs(c.ThreadID, message.ThreadID) {
			events = append(events, sequenceEvent{event.Cursor, kind, *message})
		}
	}
	return events
}

// finished returns the events of a message whose latest version is final and came after enough previews.
func (c sequenceCriteria) finished(events []sequenceEvent, previews int) []sequenceEvent {
	isFinal := func(e sequenceEvent) bool {
		return !e.Message.Deleted && strings.Contains(e.Message.Text, c.FinalTextIncludes)
	}
	for _, candidate := range slices.Backward(events) {
		if !isFinal(candidate) {
			continue
		}
		versions := slices.DeleteFunc(slices.Clone(events), func(e sequenceEvent) bool { return e.Message.ID != candidate.Message.ID })
		if isFinal(versions[len(versions)-1]) && len(slices.DeleteFunc(slices.Clone(versions), isFinal)) >= previews {
			return versions
		}
	}
	return nil
}
