package flow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/clawqa/clawqa/qa/flow/probe"
	"github.com/clawqa/clawqa/qa/openclaw/userconfig"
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
		helper{name: "observeToolsFor", signature: "(who)", check: true, doc: "Which tools of your plugins and MCP servers work for a sender: `on` and `from`.",
			fn: func(s *session, ctx context.Context, who senderProbe) error {
				return onAccount(s, who.On, []string{who.From}, func(p *probe.Probe, on userconfig.Account, ids []string) error { return p.ToolsFor(ctx, on, ids[0]) })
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
	if s.Bot == nil || s.Mock == nil || !s.Bot.Own().Mapped && s.scenario.Execution.OnPlugin() != s.Lane.Channel {
		return skip("observing a bot needs gateway.configFrom, the default transport and the default provider")
	}
	if s.probe == nil {
		s.probe = &probe.Probe{Gateway: s.Bot, Client: s.client(rpcTimeout), Files: s.files, Exchange: s.probeExchange, Stored: s.storedEvents, Note: s.record.observe}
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
