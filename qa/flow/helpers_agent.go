package flow

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/dop251/goja"

	"github.com/clawqa/clawqa/internal/pause"
	"github.com/clawqa/clawqa/qa/flow/script"
	"github.com/clawqa/clawqa/qa/openclaw/client"
	"github.com/clawqa/clawqa/qa/openclaw/rpc"
	"github.com/clawqa/clawqa/qa/openclaw/transcript"
)

func init() {
	register("Agent runs",
		helper{name: "runAgentPrompt", signature: "(env, prompt)", check: true, onlyEnds: true, fn: (*session).runPrompt,
			doc: "Starts a run and waits `timeoutMs` (30000) for it. Returns `{started, waited}`, and fails unless the run ends `ok`. " +
				"With `transcriptToolName` it also waits for the transcript to show that tool's result."},
		helper{name: "startAgentRun", signature: "(env, prompt)", fn: (*session).startRun,
			doc: "Sends `message` to a session, with the reply delivered `to` a target (`dm:qa-operator`). Returns `{runId, …}`."},
		helper{name: "waitForAgentRun", signature: "(env, runId, timeoutMs=30000)", fn: (*session).askAboutRun,
			doc: "The payload of `agent.wait`, whatever its `status`."},
		helper{name: "waitForAgentHistoryReply", signature: "(env, sessionKey, predicate, timeoutMs=30000, everyMs=250)", check: true,
			fn: (*session).waitForHistoryReply, doc: "`{text}` once the session's last assistant text satisfies `predicate`."},
		helper{name: "waitForAgentHistory", signature: "(env, sessionKey, select, timeoutMs=30000, everyMs=250)", check: true, fn: (*session).waitForHistory,
			doc: "What `select` gives for the session's `chat.history`, once `waitForCondition` would take that."},
		helper{name: "waitForSessionRunAfter", signature: "(env, sessionKey, agentId, startedAfterMs, timeoutMs=30000)", check: true,
			fn: (*session).waitForSessionRun, doc: "Waits for a run of the session that started at or after that time to end well."},
	)
}

const defaultRecipient = "dm:qa-operator"

type prompt struct {
	client.Prompt
	TimeoutMs millis `json:"timeoutMs"`
}

// followRun keeps track of the runs that a call has begun, and of those whose outcome it has given.
func (s *session) followRun(effect client.Effect, payload json.RawMessage) {
	var run client.Run
	if !effect.StartsRun && !effect.AwaitsRun || json.Unmarshal(payload, &run) != nil {
		return
	}
	runID := cmp.Or(effect.RunID, run.ID())
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case effect.StartsRun && runID != "" && (run.Running() || run.Status() == ""):
		s.openRuns[runID] = true
	case !run.Running():
		delete(s.openRuns, runID)
		s.failedTurns.waitedFor(runID)
	}
}

func (s *session) startRun(ctx context.Context, _ unused, p prompt) (client.Run, error) {
	p.To = cmp.Or(p.To, defaultRecipient)
	return s.client(p.TimeoutMs.or(30_000)).StartRun(ctx, s.agentID(), s.channel(), p.Prompt)
}

func (s *session) askAboutRun(ctx context.Context, _ unused, runID required, limit millis) (client.Run, error) {
	s.failedTurns.askedAbout(string(runID))
	return s.waitForRun(ctx, runID, limit)
}

func (s *session) waitForRun(ctx context.Context, runID required, limit millis) (client.Run, error) {
	var waited client.Run
	running := &timeout{}
	err := s.waitPastFirstTurn(ctx, limit, 30_000, func(wait time.Duration) (err error) {
		waited, err = s.client(wait+10*time.Second).WaitForRun(ctx, string(runID), wait)
		if err == nil && waited.Running() {
			return running
		}
		return err
	})
	if errors.Is(err, running) {
		return waited, nil
	}
	return waited, err
}

// awaitOpenRuns waits for the runs that the flow started and has not seen end.
func (s *session) awaitOpenRuns(ctx context.Context, limit time.Duration) error {
	for waits := 0; ; waits++ {
		s.mu.Lock()
		open := slices.Collect(maps.Keys(s.openRuns))
		s.mu.Unlock()
		if len(open) == 0 {
			return nil
		}
		if err := pause.For(ctx, time.Duration(min(waits, 1))*pollInterval); err != nil {
			return err
		}
		if err := s.waitUnseen(ctx, open[0], limit); err != nil {
			return err
		}
	}
}

type provenPrompt struct {
	prompt
	TranscriptToolName string `json:"transcriptToolName"`
	RequireSuccess     bool   `json:"requireSuccessfulTranscriptToolResult"`
}

func (s *session) runPrompt(ctx context.Context, _ unused, p provenPrompt) (map[string]client.Run, error) {
	started, err := s.startRun(ctx, unused{}, p.prompt)
	if err != nil {
		return nil, err
	}
	waited, err := s.waitForRun(ctx, required(started.ID()), p.TimeoutMs)
	if err != nil {
		return nil, err
	}
	if !waited.Succeeded() {
		return nil, fmt.Errorf("agent.wait returned %s: %s", waited.Status(), cmp.Or(waited.Problem(), compactJSON(waited)))
	}
	if p.TranscriptToolName != "" {
		err = poll(ctx, 15*time.Second, 250*time.Millisecond, "the transcript to show a result of "+p.TranscriptToolName, func(ctx context.Context) error {
			calls, err := s.readToolActivity(ctx, unused{}, p.SessionKey, transcriptOptions{AllowEmpty: true})
			if err == nil && !slices.ContainsFunc(calls, func(c transcript.ToolCall) bool {
				return c.ToolName == p.TranscriptToolName && c.Completed && (c.Successful || !p.RequireSuccess)
			}) {
				return notYet("")
			}
			return err
		})
	}
	return map[string]client.Run{"started": started, "waited": waited}, err
}

func (s *session) waitForHistoryReply(ctx context.Context, _ unused, key required, predicate script.Func, limit, every millis) (params, error) {
	var text string
	try := func(ctx context.Context) (err error) {
		text, err = s.client(rpcTimeout).LastReply(ctx, string(key))
		switch refusal, refused := errors.AsType[*rpc.Error](err); {
		case refused && refusal.Code == rpc.Unavailable:
			return notYet(refusal.Message)
		case err != nil:
			return err
		case text == "":
			return notYet("the session has no reply")
		}
		if holds, err := predicate.Holds(ctx, text); holds || err != nil {
			return err
		}
		return notYet("the last reply was: " + s.excerpt(text))
	}
	err := predicate.CheckCondition()
	if err == nil {
		err = s.waitPastFirstTurn(ctx, limit, 30_000, func(limit time.Duration) error {
			return poll(ctx, limit, every.or(250), "a reply in "+string(key)+" for which "+predicate.Source, try)
		})
	}
	if err == nil {
		err = s.refuseFallback(ctx, text)
	}
	return params{"text": text}, err
}

func (s *session) waitForHistory(ctx context.Context, _ unused, key required, choose script.Func, limit, every millis) (goja.Value, error) {
	var got script.Outcome
	try := func(ctx context.Context) error {
		history, err := s.client(rpcTimeout).WholeHistory(ctx, string(key))
		if refusal, refused := errors.AsType[*rpc.Error](err); refused && refusal.Code == rpc.Unavailable {
			return notYet(refusal.Message)
		} else if err == nil {
			err = choose.Call(ctx, &got, history)
		}
		if err = cmp.Or(err, got.Err); err == nil && !got.Holds {
			return notYet("")
		}
		return err
	}
	err := choose.CheckCondition()
	if err == nil {
		err = s.waitPastFirstTurn(ctx, limit, 30_000, func(limit time.Duration) error {
			return poll(ctx, limit, every.or(250), "a value from "+choose.Source, try)
		})
	}
	if err != nil {
		return nil, err
	}
	return got.Value, s.refuseFallback(ctx, got.Text)
}

func (s *session) waitForSessionRun(ctx context.Context, _ unused, key, agent string, after float64, limit millis) (params, error) {
	err := poll(ctx, limit.or(30_000), 250*time.Millisecond, "a new run of "+key+" to end", func(ctx context.Context) error {
		sessions, err := s.client(rpcTimeout).Sessions(ctx, cmp.Or(agent, s.agentID()))
		if err != nil {
			return err
		}
		i := slices.IndexFunc(sessions, func(r client.Session) bool { return r.Key == key })
		if i < 0 {
			return notYet("there is no such session")
		}
		switch run := sessions[i]; {
		case run.StartedAt < after || !run.Ended():
			return notYet("its last run is " + compactJSON(run))
		case !run.Succeeded():
			return fmt.Errorf("session run %s: %s", run.Status, run.LastRunError)
		}
		return nil
	})
	return params{"status": "done"}, err
}
