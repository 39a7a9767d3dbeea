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

	"github.com/google/uuid"

	"github.com/clawqa/clawqa/internal/pause"
	"github.com/clawqa/clawqa/qa/flow/script"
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
		helper{name: "waitForSessionRunAfter", signature: "(env, sessionKey, agentId, startedAfterMs, timeoutMs=30000)", check: true,
			fn: (*session).waitForSessionRun, doc: "Waits for a run of the session that started at or after that time to end well."},
	)
}

const defaultRecipient = "dm:qa-operator"

type prompt struct {
	SessionKey  string          `json:"sessionKey"`
	Message     string          `json:"message"`
	To          string          `json:"to"`
	ThreadID    string          `json:"threadId"`
	Provider    string          `json:"provider"`
	Model       string          `json:"model"`
	Attachments json.RawMessage `json:"attachments"`
	TimeoutMs   millis          `json:"timeoutMs"`
}

// runStatus is an answer about a run, which flows get whole.
type runStatus params

func (r runStatus) text(key string) string {
	value, _ := r[key].(string)
	return value
}

func (r runStatus) running() bool {
	return slices.Contains([]string{"accepted", "in_flight", "pending"}, r.text("status")) || r.text("status") == "timeout" && r["endedAt"] == nil
}

// followRun keeps track of the runs that a call has begun, and of those whose outcome it has given.
func (s *session) followRun(method string, payload json.RawMessage, runID string) {
	var run runStatus
	if method != "agent" && method != "agent.wait" || json.Unmarshal(payload, &run) != nil {
		return
	}
	runID = cmp.Or(runID, run.text("runId"))
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case method == "agent" && runID != "" && (run.running() || run.text("status") == ""):
		s.openRuns[runID] = true
	case !run.running():
		delete(s.openRuns, runID)
		s.failedTurns.waitedFor(runID)
	}
}

func (s *session) startRun(ctx context.Context, _ unused, p prompt) (runStatus, error) {
	to := cmp.Or(p.To, defaultRecipient)
	started, err := ask[runStatus](ctx, s, p.TimeoutMs.or(30_000), "agent", given(params{
		"idempotencyKey": uuid.NewString(), "agentId": s.agentID(), "sessionKey": p.SessionKey, "message": p.Message,
		"deliver": true, "channel": s.channel(), "to": to, "replyChannel": s.channel(), "replyTo": to,
		"threadId": p.ThreadID, "provider": p.Provider, "model": p.Model, "attachments": p.Attachments,
	}))
	if err != nil {
		return nil, err
	}
	if started.text("runId") == "" {
		return nil, unsupported("agent returned no runId: %s", compactJSON(started))
	}
	return started, nil
}

func (s *session) askAboutRun(ctx context.Context, _ unused, runID required, limit millis) (runStatus, error) {
	s.failedTurns.askedAbout(string(runID))
	return s.waitForRun(ctx, runID, limit)
}

func (s *session) waitForRun(ctx context.Context, runID required, limit millis) (runStatus, error) {
	var waited runStatus
	running := &timeout{}
	err := s.waitPastFirstTurn(ctx, limit, 30_000, func(wait time.Duration) (err error) {
		waited, err = ask[runStatus](ctx, s, wait+10*time.Second, "agent.wait", params{"runId": runID, "timeoutMs": wait.Milliseconds()}, "status")
		if err == nil && waited.running() {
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

func (s *session) runPrompt(ctx context.Context, _ unused, p provenPrompt) (map[string]runStatus, error) {
	started, err := s.startRun(ctx, unused{}, p.prompt)
	if err != nil {
		return nil, err
	}
	waited, err := s.waitForRun(ctx, required(started.text("runId")), p.TimeoutMs)
	if err != nil {
		return nil, err
	}
	if status := waited.text("status"); status != "ok" {
		return nil, fmt.Errorf("agent.wait returned %s: %s", status, cmp.Or(waited.text("error"), compactJSON(waited)))
	}
	if p.TranscriptToolName != "" {
		err = poll(ctx, 15*time.Second, 250*time.Millisecond, "the transcript to show a result of "+p.TranscriptToolName, func(ctx context.Context) error {
			calls, err := s.readToolActivity(ctx, unused{}, p.SessionKey, transcriptOptions{AllowEmpty: true})
			if err == nil && !slices.ContainsFunc(calls, func(c toolActivity) bool {
				return c.ToolName == p.TranscriptToolName && c.Completed && (c.Successful || !p.RequireSuccess)
			}) {
				return notYet("")
			}
			return err
		})
	}
	return map[string]runStatus{"started": started, "waited": waited}, err
}

func (s *session) waitForHistoryReply(ctx context.Context, _ unused, key required, predicate script.Func, limit, every millis) (params, error) {
	var text string
	try := func(ctx context.Context) error {
		history, err := ask[struct{ Messages []transcriptMessage }](ctx, s, rpcTimeout, "chat.history", params{"sessionKey": key, "limit": 12}, "messages")
		if refusal, ok := errors.AsType[*CallError](err); ok && refusal.Code == "UNAVAILABLE" {
			return notYet(refusal.Message)
		} else if err != nil {
			return err
		}
		for _, message := range slices.Backward(history.Messages) {
			if text = message.text(); message.Role != "assistant" || text == "" {
				continue
			}
			if holds, err := predicate.Holds(ctx, text); holds || err != nil {
				return err
			}
			return notYet("the last reply was: " + s.excerpt(text))
		}
		return notYet("the session has no reply")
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

func (s *session) waitForSessionRun(ctx context.Context, _ unused, key, agent string, after float64, limit millis) (params, error) {
	type row struct {
		Key, Status, LastRunError string
		StartedAt, EndedAt        float64
	}
	err := poll(ctx, limit.or(30_000), 250*time.Millisecond, "a new run of "+key+" to end", func(ctx context.Context) error {
		list, err := ask[struct{ Sessions []row }](ctx, s, rpcTimeout, "sessions.list", params{"agentId": cmp.Or(agent, s.agentID())}, "sessions.*.key")
		if err != nil {
			return err
		}
		i := slices.IndexFunc(list.Sessions, func(r row) bool { return r.Key == key })
		if i < 0 {
			return notYet("there is no such session")
		}
		switch run := list.Sessions[i]; {
		case run.StartedAt < after || run.EndedAt < run.StartedAt || slices.Contains([]string{"", "queued", "running"}, run.Status):
			return notYet("its last run is " + compactJSON(run))
		case run.Status != "done":
			return fmt.Errorf("session run %s: %s", run.Status, run.LastRunError)
		}
		return nil
	})
	return params{"status": "done"}, err
}
