package flow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"time"

	"github.com/clawqa/clawqa/qa/flow/probe"
	"github.com/clawqa/clawqa/qa/transport/bus"
)

const probeRule = "the probe"

// probeExchange implements probe.Probe's Exchange.
func (s *session) probeExchange(ctx context.Context, m probe.Message) (o probe.Outcome, err error) {
	rule := map[string]any{"name": probeRule, "match": map[string]any{"task": regexp.QuoteMeta(m.Marker)}, "reply": map[string]any{"text": m.Reply, "reasoning": m.Reasoning}}
	if m.Calls != nil {
		rule["calls"] = m.Calls
	}
	// A Gateway that rewrites the message beyond recognition is observed too, so no request may go unanswered.
	anyOther := map[string]any{"match": map[string]any{"task": ""}, "reply": "I did not get that."}
	if err := s.loadRules(ctx, rule, anyOther); err != nil {
		return o, err
	}
	message := bus.Inbound{On: string(m.On), Conversation: bus.Conversation{ID: m.From, Kind: bus.Direct}, SenderID: m.From, Text: m.Text, Attachments: m.Attachments}
	if m.Room != "" {
		message.Conversation = bus.Conversation{ID: m.Room, Kind: bus.Group}
	}
	cursor, began := s.Transport.State().Cursor(), time.Now()
	if _, err := s.inject(ctx, message); err != nil {
		return o, err
	}
	if o.Held, err = s.finishDenying(ctx); err != nil {
		return o, err
	}
	s.stimuli.markChecked()
	// A rule that no request has matched would be blamed for what the probe finds.
	if err := s.loadRules(ctx); err != nil {
		return o, err
	}
	for _, post := range sentAfter(s.snapshot(), cursor) {
		if post.Conversation.ID != message.Conversation.ID {
			o.Elsewhere++
		} else if !post.Deleted {
			o.Replies, o.Took = append(o.Replies, post), time.UnixMilli(post.Timestamp).Sub(began)
		}
	}
	if err := errors.Join(s.askForFailedTurns(ctx), s.refuseLostMessage(), s.readRequests(ctx, &o)); err != nil {
		return o, err
	}
	for _, failed := range s.readFailedTurns() {
		o.Failed = true
		s.markSeen(failed)
	}
	if len(o.Requests) == 0 {
		return o, nil
	}
	times, err := s.client(rpcTimeout).ConversationTimes(ctx, s.profile())
	if len(times) > 0 {
		o.Session = slices.MaxFunc(slices.Sorted(maps.Keys(times)), func(a, b string) int { return cmp.Compare(times[a], times[b]) })
	}
	return o, err
}

// finishDenying waits for the Gateway's turns, and reports whether it had to deny an approval for that.
func (s *session) finishDenying(ctx context.Context) (denied bool, err error) {
	for {
		if _, err := s.finishOrHold(ctx, "after the message"); err != nil {
			return denied, err
		}
		count, err := s.client(rpcTimeout).DenyApprovals(ctx)
		if count == 0 || err != nil {
			return denied, err
		}
		denied = true
	}
}

// readRequests adds the model's requests for the probe since it was last called.
func (s *session) readRequests(ctx context.Context, o *probe.Outcome) error {
	requests, err := readJournal[probe.Request](ctx, s, fmt.Sprint("?after=", s.probedRequests))
	for _, request := range requests {
		if s.probedRequests = request.Cursor; request.Rule == probeRule {
			o.Requests = append(o.Requests, request)
		}
	}
	return err
}
