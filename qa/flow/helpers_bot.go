package flow

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/clawqa/clawqa/qa/flow/probe"
	"github.com/clawqa/clawqa/qa/openclaw/userconfig"
	"github.com/clawqa/clawqa/qa/transport/bus"
	"github.com/clawqa/clawqa/qa/verdict"
)

type senderProbe struct {
	On   string `json:"on"`
	From string `json:"from"`
}

type roomProbe struct {
	On      string   `json:"on"`
	Room    string   `json:"room"`
	Members []string `json:"members"`
}

type sharingProbe struct {
	On   string   `json:"on"`
	From []string `json:"from"`
}

func init() {
	onAccount := func(s *session, on string, ids []string, observe func(*probe.Probe, userconfig.Account, []string) error) error {
		return s.observe(func(p *probe.Probe) error {
			config := s.Bot.Own().Config
			account, err := config.Route(on, "", "")
			if err != nil || len(ids) < 1 || slices.Contains(ids, "") {
				return mistake("%v", cmp.Or(err, errors.New("an id is missing")))
			}
			for i, id := range ids {
				ids[i] = config.Survey.RealID(id)
			}
			return observe(p, account, ids)
		})
	}
	onAgent := func(observe func(*probe.Probe, context.Context, string) error) any {
		return func(s *session, ctx context.Context, agent required) error {
			return s.observe(func(p *probe.Probe) error {
				if agents := s.Bot.Own().Survey.Agents; !slices.Contains(agents, string(agent)) {
					return mistake("your config has no agent %q, only %s", agent, strings.Join(agents, ", "))
				}
				return observe(p, ctx, string(agent))
			})
		}
	}
	register("Observing your bot",
		helper{name: "observeSender", signature: "(who)", check: true, doc: "How a DM `from` a sender `on` an account is taken, and whether they count as an owner.",
			fn: func(s *session, ctx context.Context, who senderProbe) error {
				return onAccount(s, who.On, []string{who.From}, func(p *probe.Probe, on userconfig.Account, ids []string) error { return p.Sender(ctx, on, ids[0]) })
			}},
		helper{name: "observeReply", signature: "(who)", check: true, doc: "How a short answer reaches a sender: `on` and `from`.",
			fn: func(s *session, ctx context.Context, who senderProbe) error {
				return onAccount(s, who.On, []string{who.From}, func(p *probe.Probe, on userconfig.Account, ids []string) error { return p.Reply(ctx, on, ids[0]) })
			}},
		helper{name: "observeRoom", signature: "(where)", check: true,
			doc: "Who of the `members` and a stranger is answered in a `room` `on` an account, with and without a mention, and what a chosen silence posts.",
			fn: func(s *session, ctx context.Context, where roomProbe) error {
				return onAccount(s, where.On, append([]string{where.Room}, where.Members...), func(p *probe.Probe, on userconfig.Account, ids []string) error {
					return p.Room(ctx, on, ids[0], ids[1:])
				})
			}},
		helper{name: "observeSharing", signature: "(who)", check: true, doc: "Whether the DMs of the two senders in `from`, `on` an account, share their history.",
			fn: func(s *session, ctx context.Context, who sharingProbe) error {
				if len(who.From) != 2 {
					return mistake("from takes two senders")
				}
				return onAccount(s, who.On, who.From, func(p *probe.Probe, on userconfig.Account, ids []string) error {
					return p.Sharing(ctx, on, ids[0], ids[1])
				})
			}},
		helper{name: "observePrompt", signature: "(agent)", check: true, fn: onAgent((*probe.Probe).Prompt),
			doc: "What an agent's model is sent: its files, skills and tools, the request's size, and what stays the same between turns."},
		helper{name: "observeTools", signature: "(agent)", check: true, fn: onAgent((*probe.Probe).Tools),
			doc: "What comes of calls of an agent's file tools, a shell command, and the tools of your plugins and MCP servers."},
		helper{name: "observeReplies", signature: "(agent)", check: true, fn: onAgent((*probe.Probe).Replies),
			doc: "How short, long, non-Latin and media replies arrive, and what a turn costs."},
		helper{name: "observeConfig", signature: "()", check: true, doc: "What the Gateway says of your config as you wrote it, and of your plugins.",
			fn: func(s *session, ctx context.Context) error {
				return s.observe(func(p *probe.Probe) error { return p.Config(ctx) })
			}},
	)
}

// observe runs a probe. With no baseline to compare with, it fails on whatever goes against the config.
func (s *session) observe(run func(*probe.Probe) error) error {
	if s.Bot == nil || !s.Bot.Own().Mapped || s.Mock == nil {
		return skip("observing a bot needs gateway.configFrom, the default transport and the default provider")
	}
	if s.probe == nil {
		s.probe = &probe.Probe{Gateway: s.Bot, Client: s.client(rpcTimeout), Files: s.files, Exchange: s.probeExchange, Note: s.record.observe}
	}
	earlier := len(s.record.observed())
	err := run(s.probe)
	// Any other error is of the probe's own calls and files, and says nothing about the bot.
	if err != nil && !isTimeout(err) {
		return verdict.WithReason(context.Background(), verdict.ReasonRunnerFault, asMistake(err))
	}
	if err != nil || s.Bot.Own().Survey.Compared {
		return err
	}
	var unmet []string
	for _, seen := range s.record.observed()[earlier:] {
		if seen.Expected != "" {
			got := cmp.Or(seen.Value, strings.Join(seen.Items, ", "))
			unmet = append(unmet, strings.TrimSuffix(fmt.Sprintf("%s: expected %q, got %q: %s", seen.Subject, seen.Expected, got, s.excerpt(seen.Evidence)), ": "))
		}
	}
	if unmet != nil {
		return errors.New(strings.Join(unmet, "\n"))
	}
	return nil
}

const probeRule = "the probe"

// probeExchange implements probe.Probe's Exchange.
func (s *session) probeExchange(ctx context.Context, m probe.Message) (o probe.Outcome, err error) {
	rule := map[string]any{"name": probeRule, "match": map[string]any{"task": regexp.QuoteMeta(m.Marker)}, "reply": map[string]any{"text": m.Reply, "reasoning": m.Reasoning}}
	if m.Calls != nil {
		rule["calls"] = m.Calls
	}
	// A Gateway that rewrites the message beyond recognition is observed too, so no request may go unanswered.
	script, _ := json.Marshal(map[string]any{"rules": []any{rule, map[string]any{"match": map[string]any{"task": ""}, "reply": "I did not get that."}}}) // It holds only data.
	if err := s.Mock.LoadRules(ctx, script); err != nil {
		return o, verdict.WithReason(ctx, verdict.ReasonProviderUnavailable, err)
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
	var requests []probe.Request
	journal, err := s.fetchJSON(ctx, address(fmt.Sprintf("%s/debug/requests?after=%d", s.Lane.MockURL, s.probedRequests)))
	if err == nil {
		err = json.Unmarshal(journal, &requests)
	}
	for _, request := range requests {
		if s.probedRequests = request.Cursor; request.Rule == probeRule {
			o.Requests = append(o.Requests, request)
		}
	}
	return err
}
