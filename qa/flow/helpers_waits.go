package flow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/dop251/goja"

	"github.com/clawqa/clawqa/internal/pause"
	"github.com/clawqa/clawqa/qa/flow/script"
	"github.com/clawqa/clawqa/qa/transport/bus"
	"github.com/clawqa/clawqa/qa/verdict"
)

func init() {
	register("Waits",
		helper{name: "waitForOutboundMessage", signature: "(state, predicate, timeoutMs=15000, options)", generic: true, check: true,
			fn: (*session).waitForOutboundMessage, aliases: []string{"waitForTransportOutboundMessage", "waitForChannelOutboundMessage"},
			doc: "The first undeleted message of the bot's that satisfies `predicate`, earlier ones included. " +
				"One that a wait returned before the flow last sent something counts only if `sinceIndex` is given, which counts the bot's messages alone. " +
				"Fails at once on a failure reply."},
		helper{name: "waitForNoTransportOutbound", signature: "(state, quietMs=1200, options)", generic: true, check: true,
			quiet: true, fn: (*session).waitForSilence, aliases: []string{"waitForNoOutbound"},
			doc: "Fails if the bot has said anything since the last reset, or since `sinceIndex`. The window starts once " +
				"the Gateway has taken every message, and lasts until it has finished with them. Its reactions since the reset count only against `maxReactions`."},
		helper{name: "waitForCondition", signature: "(fn, timeoutMs=15000, everyMs=100)", check: true, fn: (*session).waitForCondition,
			doc: "Calls `fn` until it gives a truthy value other than an empty list or -1, and returns that. Fails at once on a new failure reply."},
		helper{name: "waitForFailedTurn", signature: "(timeoutMs=120000)", generic: true, check: true, fn: (*session).waitForFailedTurn,
			doc: "Waits until a turn fails, and returns the notice that the chat got, or null. That failure then does not fail the scenario."},
		helper{name: "sleep", signature: "(ms)", doc: "Waits.",
			fn: func(ctx context.Context, ms millis) error { return pause.For(ctx, ms.or(0)) }},
		helper{name: "liveTurnTimeoutMs", signature: "(env, ms)", aliases: []string{"resolveQaLiveTurnTimeoutMs"},
			doc: "`ms` with a mock model, and at least 180000 with a live one.",
			fn:  func(s *session, _ unused, ms millis) int64 { return s.turnTimeout(ms).Milliseconds() }},
	)
}

const (
	pollInterval = 100 * time.Millisecond
	// previewSettle is how long a match may be held back in case its turn goes on to delete or rewrite it.
	previewSettle = 500 * time.Millisecond
)

func (s *session) turnTimeout(ms millis) time.Duration {
	if s.Lane.LiveModel {
		ms = max(ms, 180_000)
	}
	return ms.or(0)
}

// outboundSince returns the bot's messages from an index. Deleted ones keep their place.
func (s *session) outboundSince(index int) []bus.Message {
	messages := s.transcript(transcriptFilter{Direction: bus.DirectionOutbound})
	return messages[min(max(index, 0), len(messages)):]
}

type sinceOptions struct {
	SinceIndex *int `json:"sinceIndex"`
}

func (o sinceOptions) index() int { return *cmp.Or(o.SinceIndex, new(0)) }

// pastTheEnd returns a script error if the index is outside the bot's messages, and otherwise nil.
func (s *session) pastTheEnd(o sinceOptions) error {
	if count := len(s.outboundSince(0)); o.index() < 0 || o.index() > count {
		return mistake("sinceIndex is %d, and the bot had sent %d messages: the index counts only the bot's", o.index(), count)
	}
	return nil
}

type accountOptions struct {
	sinceOptions
	AccountID string `json:"accountId"`
}

func (s *session) waitForOutboundMessage(ctx context.Context, _ unused, predicate script.Func, limit millis, options accountOptions) (bus.Message, error) {
	if err := predicate.CheckCondition(); err != nil {
		return bus.Message{}, err
	}
	return s.awaitReply(ctx, limit, options.sinceOptions, "a reply for which "+predicate.Source, func(ctx context.Context, message bus.Message) (bool, error) {
		if differs(options.AccountID, message.AccountID) {
			return false, nil
		}
		return predicate.Holds(ctx, message)
	})
}

type matcher func(context.Context, bus.Message) (bool, error)

func (s *session) awaitReply(ctx context.Context, limit millis, since sinceOptions, what string, matches matcher) (reply bus.Message, err error) {
	// An index may name a message that is still to come. If none does, the index is the likelier fault.
	wrongIndex := s.pastTheEnd(since)
	if since.index() < 0 {
		return reply, wrongIndex
	}
	err = s.waitPastFirstTurn(ctx, limit, 15_000, func(limit time.Duration) error {
		return pollOrWake(ctx, limit, pollInterval, s.Transport.State().Changed, what, func(ctx context.Context) (err error) {
			if reply, err = s.findReply(ctx, since, matches); wrongIndex != nil && errors.As(err, new(notYet)) && !s.isBusy(ctx) {
				if reply, err = s.findReply(ctx, since, matches); errors.As(err, new(notYet)) {
					return wrongIndex
				}
			}
			return err
		})
	})
	if err != nil {
		return reply, err
	}
	s.exchange.answered(reply.Timestamp)
	s.stimuli.take(reply.ID)
	return reply, s.refuseFallback(ctx, reply.Text)
}

func (s *session) findReply(ctx context.Context, since sinceOptions, matches matcher) (reply bus.Message, err error) {
	messages := s.outboundSince(since.index())
	if err := s.refuseFailureReply(messages); err != nil {
		return reply, err
	}
	messages = slices.DeleteFunc(messages, func(m bus.Message) bool { return m.Deleted || s.isNotice(m) })
	aside := ""
	for _, reply = range messages {
		found, err := matches(ctx, reply)
		switch {
		case err != nil:
			return reply, err
		case found && since.SinceIndex == nil && s.stimuli.answeredEarlier(reply.ID):
			aside = "; an earlier reply matches, but it answered an earlier message, and counts again only with sinceIndex"
		case found && s.staysUnchanged(ctx, reply):
			// The Gateway says that a turn has failed only once it has posted the notice.
			return reply, s.refuseFailureReply([]bus.Message{reply})
		}
	}
	switch {
	case len(messages) == 0 && since.index() > 0:
		return reply, notYet(fmt.Sprintf("the bot said nothing from sinceIndex %d on", since.index()))
	case len(messages) == 0:
		return reply, notYet("the bot said nothing")
	}
	return reply, notYet(fmt.Sprintf("none of the bot's %d messages matched, and the last was: %s (in %s)%s", len(messages), s.quote(reply), reply.Conversation.ID, aside))
}

// staysUnchanged reports whether a message is still unchanged once its turn has ended or previewSettle has passed.
func (s *session) staysUnchanged(ctx context.Context, message bus.Message) bool {
	// A turn that goes on is no fault: flows also wait for progress messages.
	_ = within(ctx, previewSettle, "the turn to end", s.Transport.WaitFinished)
	now, err := s.Transport.State().Read(bus.MessageRef{AccountID: message.AccountID, MessageID: message.ID})
	return err == nil && !now.Deleted && now.Text == message.Text
}

type silenceOptions struct {
	sinceOptions
	MaxReactions *int `json:"maxReactions"`
}

// brokenSilence is the error of a bot that spoke where it should not have.
type brokenSilence string

func (b brokenSilence) Error() string { return string(b) }

func isBrokenSilence(err error) bool { return errors.As(err, new(brokenSilence)) }

func (s *session) waitForSilence(ctx context.Context, _ unused, quiet millis, options silenceOptions) error {
	if err := s.pastTheEnd(options.sinceOptions); err != nil {
		return err
	}
	if slices.ContainsFunc(s.outboundSince(options.index()), func(m bus.Message) bool { return s.stimuli.wasTaken(m.ID) }) {
		return mistake("the silence would include a reply that the flow has waited for: give sinceIndex: %d, or reset the transport first", len(s.outboundSince(0)))
	}
	window, spoke := context.WithCancel(ctx)
	defer spoke()
	go func() {
		defer spoke()
		// An overflow of the bus ends the window too, and is reported below.
		_ = s.Transport.State().Until(window, func(bus.Snapshot) bool { return len(s.outboundSince(options.index())) > 0 })
	}()
	err := s.awaitMeaningfulSilence(window, quiet.or(1200))
	if said := s.outboundSince(options.index()); len(said) > 0 {
		return brokenSilence(fmt.Sprintf("expected no outbound messages, saw %d; the first was to %s: %s", len(said), said[0].Conversation.ID, s.quote(said[0])))
	}
	if made := len(botReactions(s.snapshot().Messages...)); options.MaxReactions != nil && made > *options.MaxReactions {
		return brokenSilence(fmt.Sprintf("expected at most %d reactions of the bot's, saw %d", *options.MaxReactions, made))
	}
	return cmp.Or(refused(ctx, s.Transport.State().Err()), err, s.refuseLostMessage())
}

// refuseLostMessage returns an Error if the bot may be silent only because its channel broke on the last message.
func (s *session) refuseLostMessage() error {
	if err := s.refuseStarvedTurn(); err != nil {
		return err
	}
	if problem := s.loggedInsteadOfAnswer(s.profile().Log.LostMessage); problem != "" && s.stimuli.last().to != "" {
		return verdict.Failuref(verdict.ReasonTransportUnavailable, "the silence proves nothing, since the channel's plugin may have lost the message: it logged %q", problem)
	}
	return nil
}

// awaitMeaningfulSilence waits until the lack of a reply shows that the bot chose not to reply, and not only that it is slow.
func (s *session) awaitMeaningfulSilence(ctx context.Context, quiet time.Duration) error {
	limit := s.turnTimeout(120_000)
	if err := within(ctx, limit, "the Gateway to take the messages before the quiet window", s.Transport.WaitTaken); err != nil {
		return err
	}
	if err := pause.For(ctx, quiet); err != nil {
		return err
	}
	if err := s.finishTurns(ctx, limit, "after the quiet window"); err != nil {
		return err
	}
	return s.awaitIdle(ctx, limit)
}

func (s *session) waitForCondition(ctx context.Context, condition script.Func, limit, every millis) (result goja.Value, err error) {
	if err := condition.CheckCondition(); err != nil {
		return nil, err
	}
	start := s.Transport.State().Cursor()
	var got script.Outcome
	err = s.waitPastFirstTurn(ctx, limit, 15_000, func(limit time.Duration) error {
		return poll(ctx, limit, every.or(100), "a value from "+condition.Source, func(ctx context.Context) error {
			if err := condition.Call(ctx, &got); err != nil {
				return err
			}
			// It comes second, since the condition may be looking for that very failure.
			if err := s.refuseFailureReply(sentAfter(s.snapshot(), start)); err != nil {
				return err
			}
			if got.Err == nil && !got.Holds {
				return notYet("")
			}
			return got.Err
		})
	})
	if err != nil {
		return nil, err
	}
	return got.Value, s.refuseFallback(ctx, got.Text)
}

// sentAfter returns, as they are now, the messages that the bot sent after a cursor.
func sentAfter(snapshot bus.Snapshot, cursor int64) []bus.Message {
	sent := map[string]bool{}
	for _, event := range snapshot.Events {
		if event.Cursor > cursor && event.Kind == bus.OutboundMessage {
			sent[event.Message.ID] = true
		}
	}
	return slices.DeleteFunc(snapshot.Messages, func(m bus.Message) bool { return !sent[m.ID] })
}
