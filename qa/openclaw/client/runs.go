package client

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/clawqa/clawqa/qa/openclaw/transcript"
)

// Run is an answer about a run of an agent. It keeps every field, since flows get it whole.
type Run map[string]any

func (r Run) text(key string) string {
	value, _ := r[key].(string)
	return value
}

// ID is empty unless the answer names the run.
func (r Run) ID() string { return r.text("runId") }

// Status is the Gateway's word for how the run stands.
func (r Run) Status() string { return r.text("status") }

// Problem says why the run failed, if the Gateway does.
func (r Run) Problem() string { return r.text("error") }

// Running is also true if only the wait has timed out.
func (r Run) Running() bool {
	return slices.Contains([]string{"accepted", "in_flight", "pending"}, r.Status()) || r.Status() == "timeout" && r["endedAt"] == nil
}

// Succeeded reports whether the run has ended well.
func (r Run) Succeeded() bool {
	return slices.Contains([]string{"ok", "completed", "succeeded"}, r.Status())
}

// FailedAt returns when the run failed, or the present if the Gateway does not say when.
func (r Run) FailedAt() (at time.Time, failed bool) {
	at = time.Now()
	if ms, _ := r["endedAt"].(float64); ms != 0 {
		at = time.UnixMilli(int64(ms))
	}
	return at, r.Status() == "error"
}

// Prompt is a message for a session, whose reply is delivered To a target.
type Prompt struct {
	SessionKey  string          `json:"sessionKey"`
	Message     string          `json:"message"`
	To          string          `json:"to"`
	ThreadID    string          `json:"threadId"`
	Provider    string          `json:"provider"`
	Model       string          `json:"model"`
	Attachments json.RawMessage `json:"attachments"`
	// TaskTracking, if false, sends the message as the Control UI's chat does.
	TaskTracking *bool `json:"taskTracking"`
}

// StartRun gives an agent a prompt, with the reply going to a channel.
func (c *Client) StartRun(ctx context.Context, agent, channel string, p Prompt) (started Run, err error) {
	if p.TaskTracking != nil && !*p.TaskTracking {
		err = c.AskByName(ctx, "chat.send", given(object{
			"idempotencyKey": uuid.NewString(), "sessionKey": p.SessionKey, "message": p.Message, "attachments": p.Attachments,
			"deliver": true, "originatingChannel": channel, "originatingTo": p.To, "originatingThreadId": p.ThreadID,
		}), &started, "runId")
		return started, err
	}
	err = c.AskByName(ctx, "agent", given(object{
		"idempotencyKey": uuid.NewString(), "agentId": agent, "sessionKey": p.SessionKey, "message": p.Message,
		"deliver": true, "channel": channel, "to": p.To, "replyChannel": channel, "replyTo": p.To,
		"threadId": p.ThreadID, "provider": p.Provider, "model": p.Model, "attachments": p.Attachments,
	}), &started, "runId")
	return started, err
}

// WaitForRun returns when the run has ended or limit has passed.
func (c *Client) WaitForRun(ctx context.Context, id string, limit time.Duration) (run Run, err error) {
	err = c.AskByName(ctx, "agent.wait", object{"runId": id, "timeoutMs": limit.Milliseconds()}, &run, "status")
	return run, err
}

// History returns a session's latest messages.
func (c *Client) History(ctx context.Context, sessionKey string) ([]transcript.Message, error) {
	var history struct{ Messages []transcript.Message }
	err := c.AskByName(ctx, "chat.history", object{"sessionKey": sessionKey, "limit": 12}, &history, "messages")
	return history.Messages, err
}

// WholeHistory returns the Gateway's answer about a session's last hundred messages, as it is.
func (c *Client) WholeHistory(ctx context.Context, sessionKey string) (history json.RawMessage, err error) {
	err = c.AskByName(ctx, "chat.history", object{"sessionKey": sessionKey, "limit": 100}, &history, "messages")
	return history, err
}

// LastReply returns the latest text of the assistant's in a session, or "".
func (c *Client) LastReply(ctx context.Context, sessionKey string) (string, error) {
	history, err := c.History(ctx, sessionKey)
	for _, message := range slices.Backward(history) {
		if text := message.Text(); message.Role == "assistant" && text != "" {
			return text, err
		}
	}
	return "", err
}

// events are the newest diagnostics of one type in the Gateway's present process. Dropped counts older ones of any type.
type events struct {
	Dropped int
	Events  []struct {
		Ts      int64
		Outcome string
	}
}

func (c *Client) diagnostics(ctx context.Context, kind string) (list events, err error) {
	err = c.AskByName(ctx, "diagnostics.stability", object{"type": kind, "limit": 1000}, &list, "events.*.ts")
	return list, err
}

// FailedTurns returns the times at which turns have failed, whatever a config keeps out of the log.
func (c *Client) FailedTurns(ctx context.Context) (times []time.Time, err error) {
	list, err := c.diagnostics(ctx, "message.processed")
	for _, event := range list.Events {
		if event.Outcome == "error" {
			times = append(times, time.UnixMilli(event.Ts))
		}
	}
	return times, err
}

// FirstModelAnswer returns when a model first answered the Gateway's present process, or zero if none has yet.
// known is false if the Gateway cannot tell.
func (c *Client) FirstModelAnswer(ctx context.Context) (at time.Time, known bool) {
	list, err := c.diagnostics(ctx, "model.call.completed")
	if len(list.Events) > 0 {
		at = time.UnixMilli(list.Events[0].Ts)
	}
	return at, err == nil && list.Dropped == 0
}
