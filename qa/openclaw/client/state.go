package client

import (
	"context"
	"maps"
	"regexp"
	"slices"

	"github.com/clawqa/clawqa/qa/openclaw"
)

// everySession is a limit that no real bot reaches.
const everySession = 1_000_000

// ownWork matches the key of a session that the Gateway makes and prunes by itself.
var ownWork = regexp.MustCompile(`^agent:[^:]+:(cron|subagent|hook|acp):|:heartbeat$|^(global|unknown)$`)

type conversation struct {
	Key       string
	UpdatedAt float64
}

func (c *Client) conversations(ctx context.Context, profile *openclaw.Profile, fields ...string) ([]conversation, error) {
	var list struct{ Sessions []conversation }
	filter := object{"limit": everySession}
	maps.Copy(filter, profile.AllSessions)
	err := c.AskByName(ctx, "sessions.list", filter, &list, append(fields, "sessions.*.key")...)
	return slices.DeleteFunc(list.Sessions, func(session conversation) bool { return ownWork.MatchString(session.Key) }), err
}

// Conversations returns the keys of the sessions in which people talk, the latest first.
func (c *Client) Conversations(ctx context.Context, profile *openclaw.Profile) ([]string, error) {
	sessions, err := c.conversations(ctx, profile)
	keys := []string{}
	for _, session := range sessions {
		keys = append(keys, session.Key)
	}
	return keys, err
}

// ConversationTimes returns when each of those sessions last changed, by its key.
func (c *Client) ConversationTimes(ctx context.Context, profile *openclaw.Profile) (map[string]float64, error) {
	sessions, err := c.conversations(ctx, profile, "sessions.*.updatedAt")
	times := map[string]float64{}
	for _, session := range sessions {
		times[session.Key] = session.UpdatedAt
	}
	return times, err
}

// LastUserText returns the text of a session's last message from a user, or "" if it has none lately.
func (c *Client) LastUserText(ctx context.Context, sessionKey string) (string, error) {
	history, err := c.History(ctx, sessionKey)
	for _, message := range slices.Backward(history) {
		if message.Role == "user" {
			return message.Text(), nil
		}
	}
	return "", err
}
