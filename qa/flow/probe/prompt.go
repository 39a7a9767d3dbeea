package probe

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/openclaw/userconfig"
	"github.com/clawqa/clawqa/qa/openclaw/wording"
)

// Prompt observes what an agent's model is sent, in the first two turns of a conversation.
func (p *Probe) Prompt(ctx context.Context, agent string) error {
	m := to(agent)
	opening, o, err := p.receive(ctx, m, observe(v1alpha1.AreaAbilities, "a message to agent %s", agent), slices.Contains(p.config().Agents(), agent))
	if err != nil {
		return err
	}
	p.add(opening.matters(opening.answered()))
	request, asked := o.first()
	if err := p.model(ctx, agent, o); err != nil || !asked {
		return err
	}
	about := func(format string) note { return observe(v1alpha1.AreaModelRequests, format, agent) }
	prompt := wording.SteadyPrompt(request.Instructions, p.Gateway.Info())
	size := int64(len(request.Body))
	p.add(
		about("the size of agent %s's first request").measures(v1alpha1.Amount{Count: size, Unit: "bytes", Noise: size / 20, LimitPercent: 25}).matters(true),
		about("agent %s's system prompt").is(fmt.Sprintf("%d lines, %s", strings.Count(prompt, "\n")+1, digest(prompt))).shownBy(prompt),
		about("the options of agent %s's requests").has(request.options()),
	)
	p.files(agent, request)
	p.skills(agent, request)
	if err := p.offeredTools(ctx, agent, o); err != nil {
		return err
	}

	if o, err = p.send(ctx, to(agent)); err != nil {
		return err
	}
	next, asked := o.first()
	remembers := asked && next.holds(m.Marker) && strings.Contains(string(next.Body), m.Reply)
	p.add(observe(v1alpha1.AreaAbilities, "the earlier turns of a DM with agent %s", agent).
		isEither(remembers, "reach the model", "do not reach the model").matters(remembers).expecting(remembers, "reach the model"))
	if asked {
		still := holdsStill(request, next)
		p.add(about("the cacheable start of agent %s's requests").isEither(still, "holds still", "changes between turns").matters(still))
		marked := next.cacheMarks() > 0
		p.add(about("the cache marks in agent %s's requests").isEither(marked, "are set", "are not set").matters(marked))
	}
	if err := p.triggers(ctx, agent); err != nil {
		return err
	}
	second := to(agent)
	second.From = userconfig.OtherDirectSender(agent)
	return p.sharing(ctx, to(agent), second, "with agent "+agent)
}

// triggers observes whether an everyday message that starts with one of the config's words ends the conversation.
func (p *Probe) triggers(ctx context.Context, agent string) error {
	for _, word := range p.config().Survey.Triggers {
		before, m := to(agent), to(agent)
		if _, err := p.send(ctx, before); err != nil {
			return err
		}
		m.Text = word
		o, err := p.send(ctx, m)
		if err != nil {
			return err
		}
		request, _ := o.first()
		kept := request.holds(before.Marker)
		p.add(observe(v1alpha1.AreaAbilities, "a message to agent %s that starts with %s", agent, personal(word)).
			isEither(kept, "keeps the conversation", "wipes the conversation").matters(kept))
	}
	return nil
}

// holdsStill allows a request with no cache mark to vary in its last tenth, where the Gateway puts what changes.
func holdsStill(first, second Request) bool {
	before, marked := first.cacheable()
	after, _ := second.cacheable()
	if !marked {
		before = before[:len(before)*9/10]
	}
	return strings.HasPrefix(after, before)
}

// model observes which model an agent asks, and which it falls back on.
func (p *Probe) model(ctx context.Context, agent string, o Outcome) error {
	chosen, fallbacks, err := p.Client.AgentModels(ctx, agent)
	n := observe(v1alpha1.AreaModelRequests, "the model of agent %s", agent)
	if request, asked := o.first(); !asked && chosen != "" {
		n = n.is(chosen+", which is never asked").expecting(false, "a model that the Gateway knows").shownBy(o.text())
	} else if provider, _, _ := strings.Cut(chosen, "/"); asked {
		n = n.is(path.Join(provider, request.Model)).matters(true)
	} else {
		return err
	}
	p.add(n, observe(v1alpha1.AreaModelRequests, "the fallback models of agent %s", agent).has(fallbacks).matters(true))
	return err
}

// files observes which files at the top of the workspace reach the model. It judges by their lines, since the Gateway
// leaves out front matter and cuts a long file.
func (p *Probe) files(agent string, request Request) {
	workspace := p.Gateway.Own().WorkspaceFiles(agent)
	var reach, cut []string
	for _, name := range slices.Sorted(maps.Keys(workspace)) {
		if strings.Contains(name, "/") || path.Ext(name) != ".md" {
			continue
		}
		var found, missing int
		for line := range strings.Lines(wording.WithoutFrontMatter(string(workspace[name]))) {
			if line = strings.TrimSpace(line); line != "" && request.holds(line) {
				found += len(line)
			} else {
				missing += len(line)
			}
		}
		// A file that does not reach it may share a heading with one that does.
		if found > 0 && (found >= missing || found > 1000) {
			if reach = append(reach, name); missing > 0 {
				cut = append(cut, name)
			}
		}
	}
	p.add(observe(v1alpha1.AreaAbilities, "the files in agent %s's prompt", agent).has(reach).matters(true),
		observe(v1alpha1.AreaAbilities, "the files that are cut in agent %s's prompt", agent).has(cut).at(v1alpha1.StakeBreaksIfAdded))
}

func (p *Probe) skills(agent string, request Request) {
	var own, bundled []string
	for name, location := range wording.Skills(request.AllInputText) {
		if p.Gateway.Own().HasSkill(agent, name, location) {
			own = append(own, name)
		} else {
			bundled = append(bundled, name)
		}
	}
	p.add(observe(v1alpha1.AreaAbilities, "your skills in agent %s's prompt", agent).has(own).matters(true),
		observe(v1alpha1.AreaAbilities, "OpenClaw's skills in agent %s's prompt", agent).has(bundled).at(v1alpha1.StakeBreaksOnOneRelease))
}
