package flow

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/google/uuid"

	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/transport"
	"github.com/clawqa/clawqa/qa/transport/bus"
	"github.com/clawqa/clawqa/qa/verdict"
)

func init() {
	register("Transport",
		helper{name: "newMarker", signature: "(prefix)", generic: true, fn: func(prefix required) string { return newMarker(string(prefix)) },
			doc: "`prefix`, an underscore and eight random hex digits, so that no earlier message can hold it."},
		helper{name: "askForMarker", signature: "(request)", generic: true, check: true, fn: (*session).askForMarker,
			doc: "Asks for a new marker as `senderId` (`driver`), with a mention unless the `conversation` is direct, and waits " +
				"`timeoutMs` (120000) for it there. Returns `{marker, asked, reply}`."},
		helper{name: "askBot", signature: "(request)", generic: true, check: true, fn: (*session).askBot,
			doc: "Says `text` as `senderId` (`driver`), waits `timeoutMs` (120000) for the Gateway to finish with it, and returns the " +
				"first reply in that `conversation`. Silence fails as soon as the turn is over."},
		helper{name: "injectReaction", signature: "(reaction)", fn: (*session).injectReaction,
			doc: "Reacts with `emoji` to the message `messageId` as `senderId` (`driver`). It is an Error on a lane whose driver cannot."},
		helper{name: "waitForReactions", signature: "(criteria)", generic: true, check: true, fn: (*session).waitForReactions,
			doc: "Waits `timeoutMs` (120000) until the bot has put `emojis` on the message `messageId` in that order, with any others " +
				"between them. With no `emojis`, any one will do. Returns all of the bot's."},
	)
}

// replyTimeout has room for a Gateway's first turn on a busy machine.
const replyTimeout millis = 120_000

func newMarker(prefix string) string { return prefix + "_" + strings.ToUpper(uuid.NewString()[:8]) }

type markerRequest struct {
	Conversation bus.Conversation `json:"conversation"`
	Prefix       string           `json:"prefix"`
	SenderID     string           `json:"senderId"`
	Attachments  []bus.Attachment `json:"attachments"`
	TimeoutMs    millis           `json:"timeoutMs"`
}

type markerExchange struct {
	Marker string      `json:"marker"`
	Asked  bus.Message `json:"asked"`
	Reply  bus.Message `json:"reply"`
}

func (s *session) askForMarker(ctx context.Context, request markerRequest) (done markerExchange, err error) {
	done.Marker = newMarker(cmp.Or(request.Prefix, "QA"))
	text := "Reply with only this exact marker: " + done.Marker
	if request.Conversation.Kind != bus.Direct {
		text = "@" + bus.BotID + " " + text
	}
	if done.Asked, err = s.inject(ctx, bus.Inbound{
		Conversation: request.Conversation, SenderID: cmp.Or(request.SenderID, catalog.DefaultSender), Text: text, Attachments: request.Attachments,
	}); err != nil {
		return done, err
	}
	done.Reply, err = s.waitForOutbound(ctx, outboundCriteria{
		Conversation: done.Asked.Conversation, TextIncludes: done.Marker,
		TimeoutMs: millis(s.turnTimeout(cmp.Or(request.TimeoutMs, replyTimeout)).Milliseconds()),
	})
	return done, err
}

type question struct {
	Conversation bus.Conversation `json:"conversation"`
	SenderID     string           `json:"senderId"`
	Text         string           `json:"text"`
	TimeoutMs    millis           `json:"timeoutMs"`
}

// deliveryTimeout is what a reply gets to arrive after its turn has ended.
const deliveryTimeout millis = 5000

func (s *session) askBot(ctx context.Context, q question) (bus.Message, error) {
	earlier := len(s.outboundSince(0))
	asked, err := s.inject(ctx, bus.Inbound{Conversation: q.Conversation, SenderID: cmp.Or(q.SenderID, catalog.DefaultSender), Text: q.Text})
	if err == nil {
		err = s.finishTurns(ctx, s.turnTimeout(cmp.Or(q.TimeoutMs, replyTimeout)), "after the question")
	}
	if err != nil {
		return bus.Message{}, err
	}
	return s.waitForOutbound(ctx, outboundCriteria{Conversation: asked.Conversation, SinceIndex: &earlier, TimeoutMs: deliveryTimeout})
}

type userReaction struct {
	MessageID string `json:"messageId"`
	Emoji     string `json:"emoji"`
	SenderID  string `json:"senderId"`
}

func (s *session) injectReaction(ctx context.Context, reaction userReaction) (bus.Message, error) {
	reactor, ok := s.Transport.(transport.Reactor)
	if !ok {
		return bus.Message{}, &verdict.Failure{Reason: verdict.ReasonScenarioInvalid, Message: "the " + s.Lane.Driver + " driver cannot react"}
	}
	if err := s.stimulate(ctx, stimulus{}); err != nil {
		return bus.Message{}, err
	}
	message, err := reactor.InjectReaction(ctx, bus.MessageRef{
		MessageID: reaction.MessageID, Emoji: reaction.Emoji, SenderID: cmp.Or(reaction.SenderID, catalog.DefaultSender),
	})
	return message, refused(ctx, err)
}

type reactionCriteria struct {
	MessageID string   `json:"messageId"`
	Emojis    []string `json:"emojis"`
	TimeoutMs millis   `json:"timeoutMs"`
}

func (s *session) waitForReactions(ctx context.Context, want reactionCriteria) (reactions []bus.Reaction, err error) {
	if want.MessageID == "" {
		return nil, mistake("waitForReactions needs messageId")
	}
	what := strings.TrimSpace("the bot to react " + strings.Join(want.Emojis, " then "))
	err = poll(ctx, s.turnTimeout(cmp.Or(want.TimeoutMs, replyTimeout)), pollInterval, what, func(context.Context) error {
		message, err := s.Transport.State().Read(bus.MessageRef{AccountID: s.Transport.AccountID(), MessageID: want.MessageID})
		if err := cmp.Or(refused(ctx, err), s.refuseFailureReply(s.outboundSince(0))); err != nil {
			return err
		}
		reactions = botReactions(message)
		missing := want.Emojis
		for _, reaction := range reactions {
			if len(missing) > 0 && reaction.Emoji == missing[0] {
				missing = missing[1:]
			}
		}
		if len(reactions) == 0 || len(missing) > 0 {
			return notYet(fmt.Sprintf("it made %d reactions, and %d of those wanted are missing", len(reactions), len(missing)))
		}
		s.exchange.answered(reactions[0].Timestamp)
		return nil
	})
	return reactions, err
}

func botReactions(messages ...bus.Message) (reactions []bus.Reaction) {
	for _, message := range messages {
		for _, reaction := range message.Reactions {
			if reaction.SenderID == bus.BotID {
				reactions = append(reactions, reaction)
			}
		}
	}
	return reactions
}
