package flow

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/clawqa/clawqa/qa/transport/bus"
)

func init() {
	const reply = "Waits until the Gateway has finished with that message, and returns the last undeleted reply to it in its conversation and thread. " +
		"It fails if there is none."
	register("Waits",
		helper{name: "waitForQaInboundCompletion", signature: "(state, inbound, timeoutMs=15000)", check: true, onlyEnds: true, fn: (*session).waitForCompletion,
			doc: "Waits until the Gateway has finished with that message, with a reply or without."},
		helper{name: "waitForCompletedQaReply", signature: "(state, inbound, timeoutMs=15000)", check: true, fn: (*session).waitForCompletedReply, doc: reply},
	)
	register("Transport actions", helper{name: "transport.waitForCompletedReply", signature: "(criteria)", check: true, fn: (*session).completedReplyTo,
		doc: "As `waitForCompletedQaReply`."})
	register("The bus",
		helper{name: "state.hasCompletedInboundEvent", signature: "(accountId, cursor)", blocking: true, fn: (*session).hasCompleted,
			doc: "Whether the Gateway has finished with the user's message that has this event cursor. False after a reset."},
		helper{name: "state.getAcknowledgedPollCursor", signature: "(accountId)", blocking: true, fn: (*session).lastCompleted,
			doc: "The highest such cursor, or 0."},
	)
}

// finishedGlance is what a channel that cannot tell one message from another gets to say that all are finished.
const finishedGlance = 300 * time.Millisecond

// completed returns the events of the users' messages that the Gateway has finished with.
func (s *session) completed(ctx context.Context) []bus.Event {
	events := slices.DeleteFunc(s.snapshot().Events, func(e bus.Event) bool { return e.Kind != bus.InboundMessage })
	known := s.Transport.State().Reached(bus.Completed)
	if len(known) < len(events) && within(ctx, finishedGlance, "the turns to end", s.Transport.WaitFinished) == nil {
		return events
	}
	return slices.DeleteFunc(events, func(e bus.Event) bool { return !slices.Contains(known, e.Cursor) })
}

func (s *session) hasCompleted(ctx context.Context, account required, cursor int64) bool {
	return slices.ContainsFunc(s.completed(ctx), func(e bus.Event) bool { return e.AccountID == string(account) && e.Cursor == cursor })
}

func (s *session) lastCompleted(ctx context.Context, account required) (cursor int64) {
	for _, event := range s.completed(ctx) {
		if event.AccountID == string(account) {
			cursor = event.Cursor
		}
	}
	return cursor
}

// sentMessage is a message that a flow got from sending it.
type sentMessage bus.Message

func (m *sentMessage) UnmarshalJSON(data []byte) error {
	return json.Unmarshal(data, (*bus.Message)(m))
}

func (s *session) waitForCompletion(ctx context.Context, _ unused, inbound sentMessage, limit millis) error {
	if inbound.Direction != bus.DirectionInbound {
		return mistake("inbound must be the message that sendInbound returned")
	}
	return s.waitPastFirstTurn(ctx, limit, 15_000, func(limit time.Duration) error {
		return pollOrWake(ctx, limit, pollInterval, s.Transport.State().Changed, "the Gateway to finish with the message", func(ctx context.Context) error {
			if !slices.ContainsFunc(s.completed(ctx), func(e bus.Event) bool { return e.Message.ID == inbound.ID }) {
				return notYet("")
			}
			return nil
		})
	})
}

func (s *session) waitForCompletedReply(ctx context.Context, _ unused, inbound sentMessage, limit millis) (bus.Message, error) {
	if err := s.waitForCompletion(ctx, unused{}, inbound, limit); err != nil {
		return bus.Message{}, err
	}
	replies := slices.DeleteFunc(s.outboundSince(0), func(m bus.Message) bool {
		return m.Deleted || m.ReplyToID != inbound.ID || m.Conversation.ID != inbound.Conversation.ID || m.ThreadID != inbound.ThreadID
	})
	if err := s.refuseFailureReply(replies); err != nil {
		return bus.Message{}, err
	} else if len(replies) == 0 {
		return bus.Message{}, fmt.Errorf("the Gateway has finished with the message in %s, and nothing replies to it", inbound.Conversation.ID)
	}
	reply := replies[len(replies)-1]
	s.exchange.answered(reply.Timestamp)
	s.stimuli.take(reply.ID)
	return reply, s.refuseFallback(ctx, reply.Text)
}

type completionCriteria struct {
	Inbound   sentMessage `json:"inbound"`
	Gateway   unused      `json:"gateway"`
	TimeoutMs millis      `json:"timeoutMs"`
}

func (s *session) completedReplyTo(ctx context.Context, want completionCriteria) (bus.Message, error) {
	return s.waitForCompletedReply(ctx, unused{}, want.Inbound, want.TimeoutMs)
}
