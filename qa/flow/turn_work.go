package flow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/openclaw/transcript"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/transport"
)

// judgeWork checks what the Gateway has done behind the chat.
func (t *turn) judgeWork(ctx context.Context) error {
	for _, check := range []func(context.Context) error{t.checkCalls, t.checkApproval, t.checkSession, t.checkFiles, t.checkModelInput} {
		if err := check(ctx); err != nil {
			return err
		}
	}
	return nil
}

// checkCalls keeps a call that is wrongly written from passing for one that the Gateway has denied.
func (t *turn) checkCalls(ctx context.Context) error {
	if t.Calls == nil {
		return nil
	}
	m, err := t.s.readMisses(ctx)
	if err == nil && m.Malformed != "" {
		return errors.New("a call of the model's was not understood")
	}
	return err
}

func (t *turn) checkApproval(ctx context.Context) error {
	want := t.Expect.Approval
	if want == nil && !t.held {
		return nil
	}
	pending, err := t.s.client(rpcTimeout).ApprovalPending(ctx)
	switch {
	case err != nil:
		return refused(ctx, err)
	case want != nil && *want && !pending:
		return errors.New("expected a request for approval, and the Gateway has none")
	case pending && (want == nil || !*want):
		return errors.New("the turn waits for an approval, which it does not expect")
	}
	return nil
}

func (t *turn) looksAtSession() bool {
	return t.Expect.Agent != "" || len(t.Expect.Tools)+len(t.Expect.NoTools) > 0 || t.quotedTool() != ""
}

// quotedTool returns the tool whose result the scripted reply repeats, unless the turn expects that not to run.
// Its error could otherwise meet an expectation, since that often quotes the arguments.
func (t *turn) quotedTool() string {
	if t.s.Mock == nil || t.held || len(t.Calls) == 0 || !strings.Contains(*t.Reply, catalog.ResultPlaceholder) {
		return ""
	}
	if tool := t.Calls[len(t.Calls)-1].Tool; !slices.Contains(t.Expect.NoTools, tool) {
		return tool
	}
	return ""
}

func (t *turn) checkSession(ctx context.Context) error {
	if !t.looksAtSession() {
		return nil
	}
	key, events, err := t.findSession(ctx)
	x := t.Expect
	_, replies := t.posts(t.cursor)
	switch {
	case err != nil:
		return refused(ctx, err)
	case key == "" && t.held && x.Agent == "" && x.Tools == nil:
		return nil // Some releases store a turn only once it has ended.
	case key == "" && len(replies) > 0 && !t.isCommand():
		return runnerFault("the bot has replied, but none of the Gateway's sessions holds the message")
	case key == "" && (x.Agent != "" || x.Tools != nil):
		return errors.New("expected an agent to get the message, and none did")
	case x.Agent != "" && !strings.EqualFold(openclaw.AgentOf(key), x.Agent):
		return fmt.Errorf("expected the agent %s to answer, and %s did", x.Agent, openclaw.AgentOf(key))
	}
	calls := transcript.ToolCalls(events)
	for _, tool := range x.Tools {
		if !slices.ContainsFunc(calls, func(call transcript.ToolCall) bool { return call.ToolName == tool && call.Successful }) {
			return fmt.Errorf("expected the tool %s to work; %s", tool, t.describeCalls(upToLastOf(tool, calls)))
		}
	}
	if tool := t.quotedTool(); tool != "" {
		if made := upToLastOf(tool, calls); len(made) > 0 && made[len(made)-1].ToolName == tool && !made[len(made)-1].Ran() {
			return fmt.Errorf("the reply repeats the result of %s, which has failed; if that is meant, expect noTool: %s", tool, t.describeCalls(made))
		}
	}
	for _, tool := range x.NoTools {
		if slices.ContainsFunc(calls, func(call transcript.ToolCall) bool { return call.ToolName == tool && call.Ran() }) {
			return fmt.Errorf("expected the tool %s not to run, and it did", tool)
		}
	}
	return nil
}

// findSession returns the session that has taken the turn's message, and its events from there on. The key is empty if none has.
func (t *turn) findSession(ctx context.Context) (key string, events []transcript.Event, err error) {
	now, err := t.s.client(rpcTimeout).ConversationTimes(ctx, t.s.profile())
	if err != nil {
		return "", nil, err
	}
	words := regexp.MustCompile(catalog.WordsPattern(t.Say))
	for _, key := range slices.SortedFunc(maps.Keys(now), func(a, b string) int { return cmp.Compare(now[b], now[a]) }) {
		if now[key] == t.sessions[key] {
			continue
		}
		if events, err = t.s.storedEvents(ctx, key); err != nil {
			return "", nil, err
		}
		if at := lastIndex(events, func(e transcript.Event) bool { return e.Message.Role == "user" && words.MatchString(e.Message.Text()) }); at >= 0 {
			return key, events[at:], nil
		}
	}
	return "", nil, nil
}

// upToLastOf drops the calls after a tool's last, if it has one.
func upToLastOf(tool string, calls []transcript.ToolCall) []transcript.ToolCall {
	if i := lastIndex(calls, func(call transcript.ToolCall) bool { return call.ToolName == tool }); i >= 0 {
		return calls[:i+1]
	}
	return calls
}

func (t *turn) describeCalls(calls []transcript.ToolCall) string {
	if len(calls) == 0 {
		return "no tool was called"
	}
	last := calls[len(calls)-1]
	if transport.HidesContent(t.s.Transport) {
		return "the last call was of " + last.ToolName
	}
	return fmt.Sprintf("the last call, of %s, gave %s", last.ToolName, t.s.excerpt(compactJSON(transcript.ToolPayload(last.Result))))
}

func (t *turn) checkFiles(ctx context.Context) error {
	for _, want := range t.Expect.Files {
		data, err := t.s.files.ReadFile(t.s.inWorkspace(want.Path))
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return fmt.Errorf("expected the file %s, and the workspace has none", want.Path)
		case err != nil:
			return refused(ctx, err)
		case !strings.Contains(string(data), want.Includes):
			return fmt.Errorf("expected %s to include %q, and it holds %q", want.Path, want.Includes, t.s.excerpt(string(data)))
		}
	}
	for _, name := range t.Expect.NoFiles {
		if _, err := t.s.files.Stat(t.s.inWorkspace(name)); err == nil {
			return fmt.Errorf("expected no file %s, and the workspace has one", name)
		} else if !errors.Is(err, fs.ErrNotExist) {
			return refused(ctx, err)
		}
	}
	return nil
}

func (t *turn) checkModelInput(ctx context.Context) error {
	x := t.Expect
	if len(x.ModelGets)+len(x.ModelLacks) == 0 {
		return nil
	}
	requests, err := t.s.modelRequests(ctx)
	if err != nil {
		return refused(ctx, err)
	}
	if err := t.refuseCommonWords(requests); err != nil {
		return err
	}
	requests = slices.DeleteFunc(requests, func(r modelRequest) bool { return r.Cursor <= t.requests })
	got := func(text string) bool {
		return slices.ContainsFunc(requests, func(r modelRequest) bool {
			return strings.Contains(r.AllInputText, text) || strings.Contains(r.EarlierAnswers, text)
		})
	}
	for _, text := range x.ModelGets {
		if !got(text) {
			return fmt.Errorf("expected the model to get %q, and none of the turn's %d requests held it", text, len(requests))
		}
	}
	if i := slices.IndexFunc(x.ModelLacks, got); i >= 0 {
		return fmt.Errorf("expected the model not to get %q, and it did", x.ModelLacks[i])
	}
	return nil
}
