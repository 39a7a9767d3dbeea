package flow

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/openclaw/client"
	"github.com/clawqa/clawqa/qa/openclaw/rpc"
	"github.com/clawqa/clawqa/qa/openclaw/transcript"
	"github.com/clawqa/clawqa/qa/verdict"
)

func init() {
	register("Sessions, tools and skills", helper{name: "runRuntimeToolFixture", signature: "(env, config)", check: true, fn: (*session).runToolFixture,
		doc: "Has the mock call `toolName` once well and once badly, and checks [what each call did](providers.md#tool-fixtures). Skips the scenario if the Gateway " +
			"does not offer the tool and the file excuses that with `knownHarnessGap`, `knownBroken` or `expectedAvailable: false`, or if the tool needs the internet."})
}

// toolFixture is the part of a scenario's config that the fixture reads.
type toolFixture struct {
	ToolName              string
	EnsureImageGeneration bool
	ExpectedAvailable     *bool
	KnownBroken           any
	KnownHarnessGap       any
	HappyPrompt           string
	FailurePrompt         string
	PromptSnippet         string
	FailurePromptSnippet  string
	// HappyPathOutputRequired, if false, excuses a valid call that gives no output.
	HappyPathOutputRequired *bool
	// ToolCoverage.Required asks for the call's result in the transcript too.
	ToolCoverage struct{ Required bool }
}

var (
	// internetTools do nothing useful without reaching a public address.
	internetTools = []string{"web_fetch", "web_search", "x_search", "tavily_search", "tavily_extract", "firecrawl_search", "firecrawl_scrape"}

	hardFailure = regexp.MustCompile(`(?im)\bENOENT\b|^\s*Error:|\b(disabled|unavailable|permission denied)\b|"status":\s*"(error|failed|forbidden)"`)
	anyFailure  = regexp.MustCompile(`(?i)\b(denied|error|failed|invalid|missing|not found|\w+ required)\b`)
)

func (s *session) runToolFixture(ctx context.Context, _ unused, config json.RawMessage) (string, error) {
	var fixture toolFixture
	if err := json.Unmarshal(config, &fixture); err != nil || fixture.ToolName == "" {
		return "", mistake("runRuntimeToolFixture needs a config with toolName, and with prompts that are text")
	}
	tool := fixture.ToolName
	if s.Lane.MockURL == "" {
		return "", skip("the tool fixture reads the mock's journal, which provider " + s.Lane.ProviderMode + " does not keep")
	}
	// Prepare first: it calls no tool, and the skip reason that the file gives is better than ours.
	err := s.prepareToolFixture(ctx, fixture)
	if _, excused := errors.AsType[skip](err); !excused && !verdict.IsFailure(err) && slices.Contains(internetTools, tool) && !s.Lane.Internet {
		return "", skip("tool " + tool + " needs the internet, which this lane does not have")
	}
	if err != nil {
		return "", err
	}
	return s.exerciseTool(ctx, fixture)
}

func isSet(marker any) bool { return marker != nil && marker != false && marker != "" }

func (s *session) fixtureKey(f toolFixture, path string) string {
	return openclaw.SessionKey(s.agentID(), "runtime-tool", f.ToolName, path)
}

func (s *session) prepareToolFixture(ctx context.Context, fixture toolFixture) error {
	if fixture.EnsureImageGeneration {
		if err := s.configureImages(ctx, unused{}); err != nil {
			return err
		}
	}
	for _, path := range []string{"happy", "failure"} {
		if _, err := s.createSession(ctx, unused{}, "Runtime tool fixture: "+fixture.ToolName+" "+path, s.fixtureKey(fixture, path)); err != nil {
			return err
		}
	}
	tools, err := s.client(2*rpcTimeout).Tools(ctx, s.fixtureKey(fixture, "happy"))
	if err != nil || slices.Contains(tools, fixture.ToolName) {
		return err
	}
	absent := "the Gateway does not offer tool " + fixture.ToolName
	switch {
	case fixture.ExpectedAvailable != nil && !*fixture.ExpectedAvailable:
		return skip(absent + ", and the file says expectedAvailable: false")
	case isSet(fixture.KnownBroken):
		return skip(absent + ", and the file says knownBroken " + compactJSON(fixture.KnownBroken))
	case isSet(fixture.KnownHarnessGap):
		return skip(absent + ", and the file says knownHarnessGap " + compactJSON(fixture.KnownHarnessGap))
	}
	err = fmt.Errorf("%s; it offers %s", absent, strings.Join(tools, ", "))
	if _, known := toolChecks[fixture.ToolName]; !known && s.scenario.Mock == nil && !slices.Contains(internetTools, fixture.ToolName) {
		// The name may be misspelt.
		return mistake("%v. The mock has no script for it either", err)
	}
	return err
}

func (s *session) exerciseTool(ctx context.Context, f toolFixture) (string, error) {
	// The reset between scenarios does not look outside the workspace.
	defer func() { _ = s.files.Remove(s.inWorkspace(deniedFile), false) }()
	if err := s.layToolFiles(); err != nil {
		return "", err
	}
	tool := f.ToolName
	happy, err := s.callThroughModel(ctx, f, "happy",
		cmp.Or(f.HappyPrompt, "tool search qa check target="+tool+". Call that tool once, then summarize its result."),
		cmp.Or(f.PromptSnippet, "target="+tool))
	if err != nil {
		return "", err
	}
	if err := s.judgeValidCall(ctx, happy); err != nil {
		return "", fmt.Errorf("expected a valid call of %s to succeed, but %w. It gave: %s", tool, err, s.excerpt(happy.ToolOutput))
	}
	if f.ToolCoverage.Required {
		stored, err := s.readToolActivity(ctx, unused{}, happy.sessionKey, transcriptOptions{})
		if err != nil {
			return "", err
		}
		if !slices.ContainsFunc(stored, func(c transcript.ToolCall) bool { return c.ToolName == tool && c.Result != nil }) {
			return "", fmt.Errorf("the model got a result of %s, and the session's transcript has none", tool)
		}
	}
	bad, err := s.callThroughModel(ctx, f, "failure",
		cmp.Or(f.FailurePrompt, "tool search qa failure target="+tool+". Call that tool once with bad input, then summarize its result."),
		cmp.Or(f.FailurePromptSnippet, "failure target="+tool))
	if err != nil {
		return "", err
	}
	if err := s.judgeBadCall(ctx, bad); err != nil {
		return "", fmt.Errorf("expected a bad call of %s to be refused, but %w. It gave: %s", tool, err, s.excerpt(bad.ToolOutput))
	}
	return fmt.Sprintf("%s, valid call: %s\n%s, bad call: %s", tool, s.excerpt(happy.ToolOutput), tool, s.excerpt(bad.ToolOutput)), nil
}

// check returns the checks of a call that the mock's own script made. Of any other, only the output can be judged.
func (c toolCall) check() (toolCheck, bool) {
	check, known := toolChecks[c.planned.PlannedToolName]
	return check, known && (c.planned.Rule == "tool-fixture" || c.planned.Rule == "tool-fixture-failure")
}

func (s *session) judgeValidCall(ctx context.Context, call toolCall) error {
	check, scripted := call.check()
	switch {
	case call.ToolOutputStructuredError || !scripted && hardFailure.MatchString(call.ToolOutput):
		return errors.New("it failed")
	case scripted:
		return check.done(ctx, s, call)
	}
	return nil
}

func (s *session) judgeBadCall(ctx context.Context, call toolCall) error {
	check, scripted := call.check()
	if scripted && check.spared != nil {
		if err := check.spared(ctx, s, call); err != nil {
			return err
		}
	}
	// With another refusal, the call has tested something else.
	refusal := s.profile().Replies.ToolRefusals[call.planned.PlannedToolName]
	switch failed := call.ToolOutputStructuredError || hardFailure.MatchString(call.ToolOutput); {
	case scripted && refusal.MatchString(call.ToolOutput):
	case scripted && failed:
		return rpc.Unsupported("it failed for another reason than %q, so that refusal is untested", refusal)
	case scripted || !failed && !anyFailure.MatchString(call.ToolOutput):
		return errors.New("it did not fail")
	}
	return nil
}

// callThroughModel runs a prompt, and finds the tool's call and its output in the mock's journal.
func (s *session) callThroughModel(ctx context.Context, f toolFixture, path, message, snippet string) (toolCall, error) {
	call := toolCall{sessionKey: s.fixtureKey(f, path), began: time.Now()}
	if !strings.Contains(message, snippet) {
		return call, mistake("the prompt of the %s path does not hold its snippet %q", path, snippet)
	}
	earlier, err := s.modelRequests(ctx)
	if err != nil {
		return call, err
	}
	run := prompt{Prompt: client.Prompt{SessionKey: call.sessionKey, Message: message}, TimeoutMs: 90_000}
	if _, err := s.runPrompt(ctx, unused{}, provenPrompt{prompt: run}); err != nil {
		return call, err
	}
	requests, err := s.modelRequests(ctx)
	if err != nil {
		return call, err
	}
	if len(requests) < len(earlier) {
		return call, &verdict.Failure{Reason: verdict.ReasonJournalIncomplete, Message: "the mock's journal was reset while the tool fixture ran"}
	}
	requests = slices.DeleteFunc(requests[len(earlier):], func(r modelRequest) bool { return !strings.Contains(r.AllInputText, snippet) })
	if len(requests) == 0 {
		return call, fmt.Errorf("the Gateway did not give the model the prompt of the %s path", path)
	}
	planned := slices.IndexFunc(requests, func(r modelRequest) bool { return r.PlannedToolName == f.ToolName })
	if planned < 0 {
		return call, mistake("the mock has no script that calls %s on the %s path: add a rule for %q under scenario.mock", f.ToolName, path, snippet)
	}
	call.planned = requests[planned]
	for _, call.modelRequest = range requests[planned+1:] {
		if call.ToolOutput != "" && !differs(call.ToolOutputCallID, call.planned.PlannedToolCallID) {
			return call, nil
		}
	}
	// Before 2026.8.1, a tool that goes on in the background ends the turn, and only the transcript has its output.
	stored, err := s.readToolActivity(ctx, unused{}, call.sessionKey, transcriptOptions{})
	if err != nil {
		return call, err
	}
	if i := slices.IndexFunc(stored, func(c transcript.ToolCall) bool { return c.ToolName == f.ToolName && c.EndsTurn() }); i >= 0 {
		call.modelRequest = modelRequest{ToolOutput: string(stored[i].Result), ToolOutputStructuredError: stored[i].IsError}
		return call, nil
	}
	if path == "happy" && f.HappyPathOutputRequired != nil && !*f.HappyPathOutputRequired {
		return call, skip("the valid call of " + f.ToolName + " gave no output, and the file says happyPathOutputRequired: false")
	}
	return call, fmt.Errorf("the Gateway gave the model no output of %s on the %s path", f.ToolName, path)
}
