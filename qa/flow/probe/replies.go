package probe

import (
	"bytes"
	"context"
	"encoding/base64"
	"fmt"
	"image"
	"image/png"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/openclaw/userconfig"
	"github.com/clawqa/clawqa/qa/openclaw/wording"
	"github.com/clawqa/clawqa/qa/transport/bus"
)

const (
	shortText    = "Your order 1234 has left, and costs $49.50. Write to help@example.com or see https://example.com/track?id=7."
	nonLatinText = "Grüße, привет, 你好, こんにちは, مرحبا, שלום, नमस्ते 👋🏽 𝒳"
)

// longText has what a model's answers have: headings, lists, code, a table and blank lines.
func longText() string {
	var text strings.Builder
	text.WriteString("# Steps\n\n```go\nif a < b && c {\n\treturn \"ok\"\n}\n```\n\n| Item | Count |\n|---|---|\n| *One* | `2` |\n\n")
	for i := range 90 {
		fmt.Fprintf(&text, "%d. This is **step %d** of a long answer, with enough words to fill a line.\n", i+1, i+1)
	}
	return text.String() + "\nThat is the end."
}

// delivery says how a model's answer has reached the chat.
func delivery(n note, m *Message, o Outcome) note {
	got, want := strings.TrimSpace(o.text()), m.Reply
	whole := strings.Count(got, want)
	var faults []string
	switch {
	case len(o.Replies) == 0:
		faults = []string{"is not posted"}
	case got == want && len(o.Replies) == 1:
		faults = []string{"arrives whole and once"}
	case whole > 1:
		faults = []string{fmt.Sprintf("arrives %d times", whole)}
	case whole == 1:
		faults = []string{"arrives with other text added"}
	case strings.HasPrefix(want, got):
		faults = []string{fmt.Sprintf("is cut to %d characters", utf8.RuneCountInString(got))}
	default:
		faults = []string{"arrives with its text changed"}
	}
	if len(o.Replies) > 1 {
		faults = append(faults, fmt.Sprintf("in %d messages", len(o.Replies)))
	}
	if o.Elsewhere > 0 {
		faults = append(faults, "with a post in another chat")
	}
	if got = strings.ReplaceAll(got, m.Marker, ""); got != want && got != "" {
		faults = append(faults, digest(got))
	}
	return n.is(strings.Join(faults, ", ")).matters(true).expecting(whole == 1, "arrives whole and once").shownBy(got)
}

// Reply observes how answers reach one sender. A channel's own plugin splits and rewrites them, so it gets more, and none
// is expected to arrive as it was.
func (p *Probe) Reply(ctx context.Context, on userconfig.Account, sender string) error {
	answers, mapped := [][2]string{{"a short reply", shortText}}, p.Gateway.Own().Mapped
	if !mapped {
		answers = append(answers, [2]string{"a long reply of many lines", longText()}, [2]string{"a reply in other scripts than Latin", nonLatinText})
	}
	for _, answer := range answers {
		m := &Message{On: on, From: sender, Reply: answer[1]}
		o, err := p.send(ctx, m)
		if err != nil || len(o.Requests) == 0 {
			return err
		}
		n := delivery(observe(v1alpha1.AreaReplies, "%s on %s", answer[0], on), m, o)
		if !mapped && len(o.Replies) > 0 {
			n.Expected = ""
		}
		p.add(n)
	}
	return nil
}

// Replies observes how an agent's answers reach the chat, and what a turn costs.
func (p *Probe) Replies(ctx context.Context, agent string) error {
	var cost meter
	for _, answer := range []struct{ what, reasoning, text string }{
		{"a short reply", "", shortText}, {"a long reply of many lines", "", longText()}, {"a reply in other scripts than Latin", "", nonLatinText},
		{"a reply that follows private reasoning", "The user must not read this thought.", shortText}, {"the same reply again", "", shortText},
	} {
		m := to(agent)
		m.Reasoning, m.Reply = answer.reasoning, answer.text
		o, err := p.send(ctx, m)
		if err != nil {
			return err
		}
		p.add(delivery(observe(v1alpha1.AreaReplies, "%s", answer.what), m, o))
		if len(o.Requests) == 0 {
			return nil
		}
		if err := cost.read(ctx, p.Gateway, o.Took); err != nil {
			return err
		}
	}
	p.add(cost.notes()...)
	return p.media(ctx, agent)
}

// media sends a long message with a picture, and has the model answer with one.
func (p *Probe) media(ctx context.Context, agent string) error {
	var picture bytes.Buffer
	file := filepath.Join(p.Gateway.WorkspaceOf(agent), "check-picture.png")
	if err := png.Encode(&picture, image.NewGray(image.Rect(0, 0, 16, 16))); err != nil {
		return err
	}
	if err := p.write(file, picture.Bytes()); err != nil {
		return err
	}
	m, words := to(agent), nonLatinText+"\n"+strings.Repeat("A long question goes on. ", 120)+"It ends here."
	m.Text, m.Reply = words, "Here is the picture.\n"+wording.MediaDirective+file
	m.Attachments = []bus.Attachment{{Kind: "image", MimeType: "image/png", FileName: "question.png", ContentBase64: base64.StdEncoding.EncodeToString(picture.Bytes())}}
	o, err := p.send(ctx, m)
	pictures := 0
	for _, reply := range o.Replies {
		pictures += len(reply.Attachments)
	}
	heard := slices.ContainsFunc(o.Requests, func(r Request) bool { return r.holds(words) })
	seen := slices.ContainsFunc(o.Requests, func(r Request) bool { return r.ImageInputCount > 0 })
	p.add(
		observe(v1alpha1.AreaReplies, "a picture in a reply").isEither(pictures == 1, "arrives once", fmt.Sprintf("arrives %d times", pictures)).
			matters(pictures == 1).expecting(pictures == 1, "arrives once").shownBy(o.text()),
		observe(v1alpha1.AreaAbilities, "a user's long message").isEither(heard, "reaches the model whole", "does not reach the model whole").
			matters(heard).expecting(heard, "reaches the model whole"),
		observe(v1alpha1.AreaAbilities, "a user's picture").isEither(seen, "reaches the model", "does not reach the model").matters(seen),
	)
	return err
}

// meter reads the Gateway after each of a row of like turns.
type meter struct {
	took            []time.Duration
	disk, processes []int64
	memory          int64
}

func (m *meter) read(ctx context.Context, g Gateway, took time.Duration) error {
	usage, err := g.Usage(ctx)
	if err != nil {
		return err
	}
	disk, err := g.DiskBytes(ctx)
	m.took, m.disk, m.processes, m.memory = append(m.took, took), append(m.disk, disk), append(m.processes, int64(usage.Processes)), usage.RSSBytes
	return err
}

// notes take the best of the turns, since a busy machine and work in the background only ever add.
func (m *meter) notes() []note {
	cost := func(subject string, amount v1alpha1.Amount) note {
		amount.LimitPercent = 100
		return observe(v1alpha1.AreaCost, "%s", subject).measures(amount).matters(true)
	}
	return []note{
		cost("the time of the fastest turn", v1alpha1.Amount{Count: slices.Min(m.took).Milliseconds(), Unit: "ms", Noise: 2500}),
		cost("the Gateway's memory", v1alpha1.Amount{Count: m.memory >> 20, Unit: "MiB", Noise: 700}),
		cost("the growth on disk with each turn", v1alpha1.Amount{Count: leastGrowth(m.disk) >> 10, Unit: "KiB", Noise: 900}),
		cost("the processes that each turn adds", v1alpha1.Amount{Count: leastGrowth(m.processes), Unit: "processes"}),
	}
}

func leastGrowth(readings []int64) int64 {
	var steps []int64
	for i := 1; i < len(readings); i++ {
		steps = append(steps, readings[i]-readings[i-1])
	}
	return max(0, slices.Min(steps))
}
