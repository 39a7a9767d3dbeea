package client

import (
	"context"
	"encoding/json"
	"slices"
)

// Session is one of an agent's sessions, with its last run. Times are Unix milliseconds.
type Session struct {
	Key, Status, LastRunError string
	StartedAt, EndedAt        float64
}

// Ended reports whether the last run is over.
func (s Session) Ended() bool {
	return s.EndedAt >= s.StartedAt && !slices.Contains([]string{"", "queued", "running"}, s.Status)
}

// Succeeded reports whether the last run has ended well.
func (s Session) Succeeded() bool { return s.Status == "done" }

// Sessions lists an agent's sessions.
func (c *Client) Sessions(ctx context.Context, agent string) ([]Session, error) {
	var list struct{ Sessions []Session }
	err := c.AskByName(ctx, "sessions.list", object{"agentId": agent}, &list, "sessions.*.key")
	return list.Sessions, err
}

// CreateSession returns the new session's key. Both label and key may be empty.
func (c *Client) CreateSession(ctx context.Context, label, key string) (string, error) {
	var created struct{ Key string }
	err := c.AskByName(ctx, "sessions.create", given(object{"label": label, "key": key}), &created, "key")
	return created.Key, err
}

// HasAgent reports whether the Gateway has an agent with that id.
func (c *Client) HasAgent(ctx context.Context, id string) (bool, error) {
	type agent struct{ ID string }
	var list struct{ Agents []agent }
	err := c.AskByName(ctx, "agents.list", object{}, &list, "agents.*.id")
	return slices.Contains(list.Agents, agent{id}), err
}

// Tools returns the ids of the tools that a session has.
func (c *Client) Tools(ctx context.Context, sessionKey string) ([]string, error) {
	var effective struct {
		Groups []struct{ Tools []struct{ ID string } }
	}
	err := c.AskByName(ctx, "tools.effective", object{"sessionKey": sessionKey}, &effective, "groups.*.tools.*.id")
	ids := []string{}
	for _, group := range effective.Groups {
		for _, tool := range group.Tools {
			ids = append(ids, tool.ID)
		}
	}
	return ids, err
}

// Skills returns an agent's skills, each with its name.
func (c *Client) Skills(ctx context.Context, agent string) ([]json.RawMessage, error) {
	var status struct{ Skills []json.RawMessage }
	err := c.AskByName(ctx, "skills.status", object{"agentId": agent}, &status, "skills.*.name")
	return status.Skills, err
}

// MemoryStatus returns Doctor's report on the memory.
func (c *Client) MemoryStatus(ctx context.Context) (status json.RawMessage, err error) {
	err = c.AskByName(ctx, "doctor.memory.status", object{}, &status)
	return status, err
}

// SetModelKey saves a vendor's API key as an auth profile, which outlasts a restart.
func (c *Client) SetModelKey(ctx context.Context, vendor, key string) error {
	return c.AskByName(ctx, "models.authSetApiKey", object{"provider": vendor, "apiKey": key}, nil)
}
