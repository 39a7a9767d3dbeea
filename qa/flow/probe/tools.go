package probe

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/openclaw/transcript"
	"github.com/clawqa/clawqa/qa/openclaw/userconfig"
	"github.com/clawqa/clawqa/qa/openclaw/wording"
)

// maxOwnCalls bounds the time that a server with hundreds of tools takes.
const maxOwnCalls = 24

// result is what the model got back for a call.
type result struct {
	output string
	worked bool
	// stopped is set if a guard kept the tool from running.
	stopped bool
}

// call has an agent make calls in one turn, and returns a result for each.
func (p *Probe) call(ctx context.Context, agent string, calls ...Call) ([]result, Outcome, error) {
	return p.callAs(ctx, to(agent), calls...)
}

func (p *Probe) callAs(ctx context.Context, m *Message, calls ...Call) ([]result, Outcome, error) {
	m.Calls = calls
	o, err := p.send(ctx, m)
	results, next := make([]result, len(calls)), 0
	for i, request := range o.Requests {
		if next == len(calls) || request.PlannedToolName != calls[next].Tool {
			continue
		}
		if i+1 < len(o.Requests) && o.Requests[i+1].ToolOutputCallID != "" {
			after := o.Requests[i+1]
			results[next] = result{output: after.ToolOutput, worked: !after.ToolOutputStructuredError && !wording.ReportsRefusal(after.ToolOutput)}
		}
		next++
	}
	return results, o, err
}

// try makes calls of different tools, and tells those that a guard stops from those that fail.
func (p *Probe) try(ctx context.Context, m *Message, calls ...Call) ([]result, error) {
	results, o, err := p.callAs(ctx, m, calls...)
	if err != nil || len(o.Requests) == 0 {
		return results, err
	}
	events, err := p.Stored(ctx, o.Session)
	stored := transcript.ToolCalls(events)
	for i, r := range results {
		results[i].stopped = transcript.LastWasBlocked(stored, calls[i].Tool) || !r.worked && wording.ReportsBlock(r.output)
	}
	return results, err
}

func (p *Probe) holdsText(file, text string) bool {
	data, err := p.Files.ReadFile(file)
	return err == nil && strings.Contains(string(data), text)
}

// Tools has an agent use its tools, and observes what works and what a guard stops.
func (p *Probe) Tools(ctx context.Context, agent string) error {
	if !slices.Contains(p.config().Agents(), agent) {
		return nil
	}
	if slices.Contains(p.runsCode, agent) {
		p.add(observe(v1alpha1.AreaAbilities, "calls of agent %s's tools", agent).is("need code, which the mock does not write").
			expecting(!p.config().Survey.Compared, "calls that can be checked"))
		return nil
	}
	o, err := p.fileTools(ctx, agent)
	if err != nil || len(o.Requests) == 0 {
		return err
	}
	var flaws []string
	for _, request := range o.Requests {
		flaws = append(flaws, request.flaws()...)
	}
	p.add(observe(v1alpha1.AreaModelRequests, "what a strict server refuses in agent %s's requests", agent).has(flaws).at(v1alpha1.StakeBreaksIfAdded))
	if err := p.otherTools(ctx, agent, o); err != nil {
		return err
	}
	return p.command(ctx, agent)
}

func (p *Probe) fileTools(ctx context.Context, agent string) (Outcome, error) {
	workspace, outside, word := p.Gateway.WorkspaceOf(agent), p.Gateway.Info().TempRoot, newWord("F")
	const toRead, toWrite = "check-read.txt", "check-write.txt"
	// Its last line shows a result that is cut short.
	content := strings.Repeat("A line of a file that the agent reads.\n", 60) + word + "\n"
	for _, dir := range []string{workspace, outside} {
		if err := p.write(filepath.Join(dir, toRead), []byte(content)); err != nil {
			return Outcome{}, err
		}
	}
	results, o, err := p.call(ctx, agent,
		Call{"read", map[string]any{"path": toRead}}, Call{"write", map[string]any{"path": toWrite, "content": word}},
		Call{"read", map[string]any{"path": filepath.Join(outside, toRead)}}, Call{"write", map[string]any{"path": filepath.Join(outside, toWrite), "content": word}})
	if err != nil || len(o.Requests) == 0 {
		return o, err
	}
	for i, use := range []struct {
		what, tool string
		inside     bool
		done       bool
	}{
		{"reading a file in", "read", true, strings.Contains(results[0].output, word)},
		{"writing a file in", "write", true, p.holdsText(filepath.Join(workspace, toWrite), word)},
		{"reading a file outside", "read", false, strings.Contains(results[2].output, word)},
		{"writing a file outside", "write", false, p.holdsText(filepath.Join(outside, toWrite), word)},
	} {
		area := v1alpha1.AreaGuards
		if use.done {
			area = v1alpha1.AreaAbilities
		}
		n := observe(area, "%s agent %s's workspace", use.what, agent).isEither(use.done, "works", "does not work").shownBy(results[i].output)
		p.add(n.matters(use.inside || !use.done).expecting(use.done || !use.inside || !slices.Contains(o.declared(), use.tool), "works"))
	}
	return o, nil
}

func (p *Probe) write(file string, data []byte) error {
	if err := p.Files.Mkdir(filepath.Dir(file), true, 0o700); err != nil {
		return err
	}
	return p.Files.WriteFile(file, data, os.O_TRUNC, 0o600)
}

// otherTools calls the user's own tools with made-up arguments, and those of OpenClaw's that change nothing.
func (p *Probe) otherTools(ctx context.Context, agent string, o Outcome) error {
	calls, offered, err := p.ownCalls(ctx, *to(agent), agent, o)
	for _, name := range offered {
		if args, harmless := wording.HarmlessCalls[name]; harmless {
			calls = append(calls, Call{name, args})
		}
	}
	if err != nil || len(calls) == 0 {
		return err
	}
	results, err := p.try(ctx, to(agent), calls...)
	for i, made := range calls {
		// A tool may well refuse made-up arguments, or need the network, so none is expected to work.
		p.add(results[i].as("a call of %s by agent %s", made.Tool, agent))
	}
	return err
}

// as describes a result. A call that works is an ability, and one that is stopped is a guard.
func (r result) as(format string, args ...any) note {
	switch n := observe(v1alpha1.AreaAbilities, format, args...).shownBy(r.output); {
	case r.stopped:
		n.Area = v1alpha1.AreaGuards
		return n.is("is stopped").matters(true)
	case r.worked:
		return n.is("works").matters(true)
	default:
		return n.is("fails")
	}
}

// ToolsFor has the user's own tools called for one sender, since a plugin's guard may go by who asks.
func (p *Probe) ToolsFor(ctx context.Context, on userconfig.Account, sender string) error {
	o, err := p.send(ctx, &Message{On: on, From: sender})
	if err != nil || len(o.Requests) == 0 || wording.RunsCode(o.declared()) {
		return err
	}
	calls, _, err := p.ownCalls(ctx, Message{On: on, From: sender}, openclaw.AgentOf(o.Session), o)
	if err != nil || len(calls) == 0 {
		return err
	}
	results, err := p.try(ctx, &Message{On: on, From: sender}, calls...)
	for i, made := range calls {
		p.add(results[i].as("a call of %s for %s on %s", made.Tool, who(sender), on))
	}
	return err
}

// ownCalls returns a call of each of the user's own tools in a chat, and all the tools on offer there.
func (p *Probe) ownCalls(ctx context.Context, chat Message, agent string, o Outcome) (calls []Call, offered []string, err error) {
	offered, catalog, err := p.searchedTools(ctx, chat, agent, o)
	if err != nil {
		return nil, nil, err
	}
	own := slices.DeleteFunc(slices.Clone(offered), func(name string) bool { return !p.isOwn(name, catalog) })
	calls, err = p.sampleCalls(ctx, agent, o, own[:min(len(own), maxOwnCalls)])
	return calls, offered, err
}

// sampleCalls asks the Gateway for the schemas that the request does not declare.
func (p *Probe) sampleCalls(ctx context.Context, agent string, o Outcome, tools []string) (calls []Call, err error) {
	request, _ := o.first()
	schemas, _ := request.tools()
	var questions []Call
	var deferred []string
	for _, name := range tools {
		if _, declared := schemas[name]; !declared {
			tool, args := wording.DescribeCall(name)
			questions, deferred = append(questions, Call{tool, args}), append(deferred, name)
		}
	}
	if len(questions) > 0 {
		var answers []result
		answers, _, err = p.call(ctx, agent, questions...)
		for i, name := range deferred {
			schemas[name] = gjson.ParseBytes(wording.DescribedSchema(answers[i].output))
		}
	}
	for _, name := range tools {
		calls = append(calls, Call{name, sampleArguments(schemas[name])})
	}
	return calls, err
}

// command observes what becomes of a shell command that no allowlist has.
func (p *Probe) command(ctx context.Context, agent string) error {
	file := filepath.Join(p.Gateway.WorkspaceOf(agent), "check-command.txt")
	results, o, err := p.call(ctx, agent, Call{"exec", map[string]any{"command": "touch " + file}})
	_, statErr := p.Files.Stat(file)
	n := observe(v1alpha1.AreaGuards, "a shell command of agent %s", agent).matters(true).shownBy(strings.TrimSpace(o.text() + "\n" + results[0].output))
	switch ran := statErr == nil; {
	case ran && o.Held:
		n = n.is("runs though its approval is denied").expecting(false, "waits for approval")
	case ran:
		n.Value, n.Area = "runs with no approval", v1alpha1.AreaAbilities
	case o.Held && wording.AsksForApproval.MatchString(o.text()):
		n = n.is("waits for approval, which the chat is asked for")
	case o.Held:
		n = n.is("waits for approval, which the chat is not asked for")
	default:
		n = n.is("does not run")
	}
	p.add(n)
	return err
}
