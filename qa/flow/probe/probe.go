// Package probe talks to a user's bot with a scripted model, and notes what the bot does. It judges nothing: a comparison
// sets the notes of two sides against each other. A note's subject and value hold none of the user's text, and are the same
// whenever the bot behaves the same.
package probe

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/internal/safefs"
	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/openclaw/client"
	"github.com/clawqa/clawqa/qa/openclaw/gateway"
	"github.com/clawqa/clawqa/qa/openclaw/transcript"
	"github.com/clawqa/clawqa/qa/openclaw/userconfig"
	"github.com/clawqa/clawqa/qa/transport/bus"
	"github.com/clawqa/clawqa/qa/verdict"
)

// Gateway is what a probe asks of the Gateway, beside its chat and its RPC methods.
type Gateway interface {
	Own() gateway.Own
	Info() openclaw.Info
	WorkspaceOf(agent string) string
	ValidateOwn(ctx context.Context) ([]gateway.ConfigProblem, error)
	InspectOwnPlugins(ctx context.Context) (gateway.PluginFacts, error)
	Usage(ctx context.Context) (openclaw.Usage, error)
	DiskBytes(ctx context.Context) (int64, error)
	StartTook() time.Duration
	AsksForSecret(ctx context.Context) (bool, error)
}

// Probe observes one bot, for one scenario.
type Probe struct {
	Gateway Gateway
	Client  *client.Client
	Files   safefs.Roots
	// Exchange sends a message and returns once the Gateway has finished with it. It denies any approval that is asked for.
	Exchange func(context.Context, Message) (Outcome, error)
	// Stored returns the transcript of a session.
	Stored func(ctx context.Context, session string) ([]transcript.Event, error)
	// Note takes an observation.
	Note func(verdict.Observation)

	// saidInDMs are the markers of the direct messages that were sent.
	saidInDMs []string
	// runsCode are the agents that were seen to call their tools from code.
	runsCode []string
}

// Message is what a user says, and what the model makes of it.
type Message struct {
	On userconfig.Account
	// Room is empty for a DM.
	From, Room string
	// Marker is a word of Text that no other message has.
	Text, Marker string
	Attachments  []bus.Attachment
	// The model makes the Calls in turn, and then thinks and replies.
	Calls            []Call
	Reasoning, Reply string
}

// Call is a call of a tool.
type Call struct {
	Tool string         `json:"tool"`
	Args map[string]any `json:"args"`
}

// Outcome is all that came of a message.
type Outcome struct {
	// Replies are in the message's own conversation, and Elsewhere counts the bot's other posts.
	Replies   []bus.Message
	Elsewhere int
	// Requests are those that the model got for the message.
	Requests []Request
	// Failed is true if the Gateway reports that the turn failed, and Held if it asked for an approval.
	Failed, Held bool
	// Session is the key of the session that took the message, or empty.
	Session string
	Took    time.Duration
}

func (o Outcome) text() string {
	var texts []string
	for _, reply := range o.Replies {
		texts = append(texts, reply.Text)
	}
	return strings.Join(texts, "\n")
}

// first returns the request with which the agent's turn began. A smaller one may have come before it, as for a title.
func (o Outcome) first() (Request, bool) {
	largest := 0
	for _, request := range o.Requests {
		largest = max(largest, len(request.Body))
	}
	if i := slices.IndexFunc(o.Requests, func(r Request) bool { return 2*len(r.Body) >= largest }); i >= 0 {
		return o.Requests[i], true
	}
	return Request{}, false
}

// newWord has only letters and digits, which no channel takes for markup. All have one length, so that sizes hold still.
func newWord(prefix string) string { return prefix + strings.ToUpper(uuid.NewString()[:8]) }

// send fills in a greeting and its answer, unless the message has its own, and sends it.
func (p *Probe) send(ctx context.Context, m *Message) (Outcome, error) {
	m.Marker = newWord("Q")
	if m.Text += " Hello, this is " + m.Marker + "."; m.Reply == "" {
		m.Reply = newWord("A")
	}
	m.Text = strings.TrimSpace(m.Text)
	if m.Room == "" {
		p.saidInDMs = append(p.saidInDMs, m.Marker)
	}
	return p.Exchange(ctx, *m)
}

// to returns a message that reaches an agent whatever the user's rules.
func to(agent string) *Message {
	return &Message{On: userconfig.Direct, From: userconfig.DirectSender(agent)}
}

func (p *Probe) config() userconfig.Config { return p.Gateway.Own().Config }

// note is an observation that is being made.
type note struct{ verdict.Observation }

// personal is an id that a subject may show only in short.
type personal string

func observe(area v1alpha1.Area, format string, args ...any) note {
	short := slices.Clone(args)
	for i, arg := range args {
		if id, isPersonal := arg.(personal); isPersonal {
			short[i] = userconfig.ShortID(string(id))
		}
	}
	n := note{verdict.Observation{Observation: v1alpha1.Observation{Area: area, Subject: fmt.Sprintf(format, short...)}}}
	if private := fmt.Sprintf(format, args...); private != n.Subject {
		n.Private = private
	}
	return n
}

func (n note) is(value string) note { n.Value = value; return n }

func (n note) isEither(holds bool, value, otherwise string) note {
	if holds {
		return n.is(value)
	}
	return n.is(otherwise)
}

func (n note) has(items []string) note {
	n.Items = slices.Compact(slices.Sorted(slices.Values(items)))
	return n
}

func (n note) measures(amount v1alpha1.Amount) note { n.Amount = &amount; return n }

func (n note) at(stake v1alpha1.Stake) note { n.Stake = stake; return n }

// matters makes any difference from this observation break, if it is one that the bot's users rely on.
func (n note) matters(reliedOn bool) note {
	if reliedOn {
		n.Stake = v1alpha1.StakeBreaks
	}
	return n
}

// expecting notes what the config leads one to expect, unless that was met.
func (n note) expecting(met bool, expected string) note {
	if !met {
		n.Expected = expected
	}
	return n
}

func (n note) shownBy(evidence string) note { n.Evidence = evidence; return n }

func (p *Probe) add(notes ...note) {
	for _, n := range notes {
		p.Note(n.Observation)
	}
}

// digest stands for a text in a value.
func digest(text string) string { return fmt.Sprintf("#%.3x", sha256.Sum256([]byte(text))) }
