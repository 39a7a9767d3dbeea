package client

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"

	"github.com/google/uuid"

	"github.com/clawqa/clawqa/qa/openclaw"
)

// Address is a conversation on a channel's account, in which the Gateway can be made to act with no agent involved.
type Address struct{ Channel, AccountID, To string }

func (c *Client) actAt(ctx context.Context, at Address, method string, params object) (payload json.RawMessage, err error) {
	maps.Copy(params, object{"channel": at.Channel, "accountId": at.AccountID, "idempotencyKey": uuid.NewString()})
	err = c.AskByName(ctx, method, given(params), &payload)
	return payload, err
}

// Message is what Send sends.
type Message struct {
	Agent, Text, ReplyToID string
	// Files are paths that the Gateway lets the agent's media come from.
	Files                  []string
	AsVoice, ForceDocument bool
}

// Send has the Gateway send a message.
func (c *Client) Send(ctx context.Context, at Address, m Message) (json.RawMessage, error) {
	params := object{"to": at.To, "agentId": m.Agent, "message": m.Text, "replyToId": m.ReplyToID}
	for name, set := range map[string]bool{"asVoice": m.AsVoice, "forceDocument": m.ForceDocument} {
		if set {
			params[name] = true
		}
	}
	if len(m.Files) == 1 {
		params["mediaUrl"] = m.Files[0]
	} else if len(m.Files) > 1 {
		params["mediaUrls"] = m.Files
	}
	return c.actAt(ctx, at, "send", params)
}

// SendPoll has the Gateway send a poll.
func (c *Client) SendPoll(ctx context.Context, at Address, question string, options []string) (json.RawMessage, error) {
	return c.actAt(ctx, at, "poll", object{"to": at.To, "question": question, "options": options})
}

// MessageAction has the Gateway run a channel's action, such as react. It adds the address to args.
func (c *Client) MessageAction(ctx context.Context, profile *openclaw.Profile, at Address, action string, args map[string]any) (json.RawMessage, error) {
	args["to"] = at.To
	params := object{"action": action, "params": args}
	maps.Copy(params, profile.OperatorsAction)
	return c.actAt(ctx, at, "message.action", params)
}

// RequestExecApproval asks, as a turn there would, for leave to run a command that shows marker. It returns the request's id.
func (c *Client) RequestExecApproval(ctx context.Context, at Address, marker string) (string, error) {
	return c.requestApproval(ctx, at, "exec.approval.request", object{
		"id": "qa-exec-" + uuid.NewString(), "command": "printf " + marker, "host": "gateway", "security": "full", "ask": "always",
	})
}

// RequestPluginApproval is RequestExecApproval for a plugin's tool.
func (c *Client) RequestPluginApproval(ctx context.Context, at Address, agent, marker string) (string, error) {
	return c.requestApproval(ctx, at, "plugin.approval.request", object{
		"pluginId": "qa-plugin", "toolName": "qa_tool", "agentId": agent, "severity": "warning",
		"title": "QA check " + marker, "description": "A check of plugin approvals: " + marker,
	})
}

func (c *Client) requestApproval(ctx context.Context, at Address, method string, params object) (string, error) {
	maps.Copy(params, object{"twoPhase": true, "timeoutMs": 60_000, "turnSourceChannel": at.Channel, "turnSourceAccountId": at.AccountID, "turnSourceTo": at.To})
	var answer struct{ ID, Status string }
	if err := c.AskByName(ctx, method, params, &answer, "id"); err != nil {
		return "", err
	}
	if asked, chosen := params["id"]; answer.Status != "accepted" || answer.ID == "" || chosen && asked != answer.ID {
		return "", fmt.Errorf("expected the approval request to be accepted under its id, got status %q and id %q", answer.Status, answer.ID)
	}
	return answer.ID, nil
}

// ApprovalPending reports whether the Gateway says that a request waits for a person's approval.
func (c *Client) ApprovalPending(ctx context.Context) (bool, error) {
	for _, method := range []string{"exec.approval.list", "plugin.approval.list"} {
		var pending []json.RawMessage
		if err := c.AskByName(ctx, method, object{}, &pending); err != nil || len(pending) > 0 {
			return err == nil, err
		}
	}
	return false, nil
}
