package flow

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/clawqa/clawqa/qa/openclaw/store"
)

func init() {
	register("Stored state",
		helper{name: "readRawQaSessionStore", signature: "(env, options)", fn: (*session).readSessionStore,
			doc: "The agent's sessions by key, each with `sessionId`, `status`, `spawnedBy`, `label`, `updatedAt` and more."},
		helper{name: "readNativeQaSubagentRuns", signature: "(env, requesterSessionKey?)", fn: (*session).readSubagentRuns,
			doc: "The stored subagent runs, oldest first: `runId`, `childSessionKey`, `label`, `execution`, `delivery` and more."},
		helper{name: "inspectQaExecutionIdentityStorage", signature: "(env, filter)", fn: (*session).countIdentityRows, blocking: true,
			doc: "`{contextCount, decisionCount}`: the rows of the audit's identity tables. The filter applies to decisions."},
		helper{name: "seedQaSessionTranscript", signature: "(env, session)", fn: (*session).seedTranscript,
			doc: "Stores a past session whose `messages` are `{role, text, timestamp}`. An assistant's may have `toolCalls` (`{id, name}`), and a `toolResult` has `toolCallId` and `toolName`."},
		helper{name: "seedQaSessionEntries", signature: "(env, entries)", fn: (*session).seedEntries, doc: "Stores each `{agentId, sessionKey, entry}` as a session's row."},
		helper{name: "resolveSessionTranscriptsDirForAgent", signature: "(agentId)", doc: "The agent's `sessions` directory.",
			fn: func(s *session, agent string) string { return s.Gateway.Info().SessionsDir(agent) }},
	)
}

type storeOptions struct {
	AgentID string `json:"agentId"`
}

func (s *session) readSessionStore(ctx context.Context, _ unused, options storeOptions) (map[string]json.RawMessage, error) {
	return s.stored().Sessions(ctx, options.AgentID)
}

func (s *session) readSubagentRuns(ctx context.Context, _ unused, requester string) ([]json.RawMessage, error) {
	return s.stored().SubagentRuns(ctx, requester)
}

func (s *session) countIdentityRows(ctx context.Context, _ unused, filter store.DecisionFilter) (map[string]int, error) {
	contexts, decisions, err := s.stored().CountIdentities(ctx, filter)
	return map[string]int{"contextCount": contexts, "decisionCount": decisions}, err
}

func (s *session) seedTranscript(ctx context.Context, _ unused, seed store.PastSession) error {
	if seed.SessionID == "" || seed.SessionKey == "" || len(seed.Messages) == 0 {
		return mistake("seedQaSessionTranscript needs sessionId, sessionKey and at least one message")
	}
	for i, message := range seed.Messages {
		if !slices.Contains([]string{"user", "assistant", "toolResult"}, message.Role) || message.Text == "" && message.ToolCalls == nil {
			return mistake("seedQaSessionTranscript: messages[%d] needs a text, and the role user, assistant or toolResult", i)
		}
	}
	seed.UpdatedAt = cmp.Or(seed.UpdatedAt, time.Now().UnixMilli())
	return s.stored().Seed(ctx, seed)
}

func (s *session) seedEntries(ctx context.Context, _ unused, entries []store.SessionEntry) error {
	if len(entries) == 0 || slices.ContainsFunc(entries, func(e store.SessionEntry) bool { return e.AgentID == "" || e.SessionKey == "" || e.Entry == nil }) {
		return mistake("seedQaSessionEntries needs a list of {agentId, sessionKey, entry}")
	}
	return s.stored().SeedEntries(ctx, entries)
}
