package flow

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"time"

	"github.com/clawqa/clawqa/internal/safefs"
	"github.com/clawqa/clawqa/qa/verdict"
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
			doc: "Stores a past session whose `messages` are `{role, text, timestamp}`."},
		helper{name: "resolveSessionTranscriptsDirForAgent", signature: "(agentId)", doc: "The agent's `sessions` directory.",
			fn: func(s *session, agent string) string { return filepath.Join(s.agentDir(agent), "sessions") }},
	)
}

type statement struct {
	SQL  string `json:"sql"`
	Args []any  `json:"args"`
	// LazyTable is a table that the Gateway makes with its first row. Any other that is missing is an error.
	LazyTable string `json:"lazyTable,omitempty"`
}

func sql(text string, args ...any) statement { return statement{SQL: text, Args: args} }

func countIn(lazyTable, condition string, args ...any) statement {
	return statement{"SELECT count(*) AS n FROM " + lazyTable + " WHERE " + condition, args, lazyTable}
}

func (s *session) agentDir(agent string) string {
	return filepath.Join(s.Gateway.Info().StateDir, "agents", cmp.Or(agent, s.agentID()))
}

func (s *session) agentDatabase(agent string) string {
	return filepath.Join(s.agentDir(agent), "agent", "openclaw-agent.sqlite")
}

func (s *session) stateDatabase() string {
	return filepath.Join(s.Gateway.Info().StateDir, "state", "openclaw.sqlite")
}

// query returns the rows of each statement.
func query[Row any](ctx context.Context, s *session, path string, statements ...statement) (rows [][]Row, err error) {
	err = s.runSQL(ctx, path, false, statements, &rows)
	return rows, err
}

// queryAgent reads an agent's database, which the Gateway makes with the agent's first session. So a missing one
// has no rows only if the Gateway says that the agent exists and has no session.
func (s *session) queryAgent(ctx context.Context, agent string, read statement) ([]document, error) {
	agent = cmp.Or(fold(agent), s.agentID())
	path := s.agentDatabase(agent)
	if _, err := s.files.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		if none, err := s.hasNoSession(ctx, agent); none || err != nil {
			return nil, withReason(ctx, verdict.ReasonRunnerFault, err)
		}
	}
	rows, err := query[document](ctx, s, path, read)
	if err != nil {
		return nil, err
	}
	return rows[0], nil
}

func (s *session) hasNoSession(ctx context.Context, agent string) (bool, error) {
	known, err := ask[struct{ Agents []params }](ctx, s, rpcTimeout, "agents.list", params{}, "agents.*.id")
	if err != nil {
		return false, err
	}
	if !slices.ContainsFunc(known.Agents, func(a params) bool { return a["id"] == agent }) {
		return false, mistake("the Gateway has no agent %q", agent)
	}
	list, err := ask[struct{ Sessions []any }](ctx, s, rpcTimeout, "sessions.list", params{"agentId": agent}, "sessions")
	return len(list.Sessions) == 0, err
}

// runSQL opens a database with the Gateway's own SQLite, in the Gateway's container. So the runner parses no
// file that the agent can write, the locks are the Gateway's, and a deadline ends whatever goes wrong.
func (s *session) runSQL(ctx context.Context, path string, write bool, statements []statement, rows any) error {
	for _, suffix := range []string{"", "-wal", "-shm", "-journal"} {
		info, err := s.files.Lstat(path + suffix)
		switch {
		case suffix != "" && errors.Is(err, fs.ErrNotExist):
		case errors.Is(err, fs.ErrNotExist):
			return unsupported("the Gateway has no database %s", path)
		case err != nil:
			return runnerFault("open %s: %v", path+suffix, err)
		case !info.Mode().IsRegular():
			return runnerFault("open %s: %v", path+suffix, safefs.ErrNotRegular)
		}
	}
	input := params{"path": path, "write": write, "dist": filepath.Join(s.Gateway.Info().InstallDir, "dist"), "statements": statements}
	return withReason(ctx, verdict.ReasonRunnerFault, s.runNode(ctx, 30*time.Second, "query-sqlite", input, rows))
}

type storeOptions struct {
	AgentID string `json:"agentId"`
}

// document is a row whose column "json" holds JSON.
type document struct {
	Key  string `json:"key"`
	JSON string `json:"json"`
}

func (s *session) readSessionStore(ctx context.Context, _ unused, options storeOptions) (map[string]json.RawMessage, error) {
	// A deleted session keeps its row, with an empty entry.
	rows, err := s.queryAgent(ctx, options.AgentID, sql(
		`SELECT session_key AS key, json_insert(entry_json, '$.sessionId', current_session_id, '$.updatedAt', updated_at) AS json
		FROM session_nodes WHERE entry_json <> '{}'`))
	if err != nil {
		return nil, err
	}
	store := map[string]json.RawMessage{}
	for _, row := range rows {
		store[row.Key] = json.RawMessage(row.JSON)
	}
	return store, nil
}

func (s *session) readSubagentRuns(ctx context.Context, _ unused, requester string) ([]json.RawMessage, error) {
	rows, err := query[document](ctx, s, s.stateDatabase(), sql(
		`SELECT json_set(payload_json, '$.runId', run_id, '$.childSessionKey', child_session_key,
			'$.requesterSessionKey', requester_session_key, '$.createdAt', created_at) AS json
		FROM subagent_runs WHERE ? IN ('', requester_session_key) ORDER BY created_at, run_id`, requester))
	if err != nil {
		return nil, err
	}
	runs := []json.RawMessage{}
	for _, row := range rows[0] {
		runs = append(runs, json.RawMessage(row.JSON))
	}
	return runs, nil
}

type decisionFilter struct {
	RunID        string `json:"runId"`
	ActionFamily string `json:"actionFamily"`
	ReasonCode   string `json:"reasonCode"`
}

func (s *session) countIdentityRows(ctx context.Context, _ unused, filter decisionFilter) (map[string]int, error) {
	rows, err := query[struct{ N int }](ctx, s, s.stateDatabase(),
		countIn("execution_identity_contexts", "true"),
		countIn("execution_decision_facts", `? IN ('', run_id) AND ? IN ('', action_family) AND ? IN ('', reason_code)`,
			filter.RunID, filter.ActionFamily, filter.ReasonCode))
	if err != nil {
		return nil, err
	}
	counts := map[string]int{}
	for i, name := range []string{"contextCount", "decisionCount"} {
		counts[name] = 0
		for _, row := range rows[i] {
			counts[name] += row.N
		}
	}
	return counts, nil
}

type seededSession struct {
	SessionID  string `json:"sessionId"`
	SessionKey string `json:"sessionKey"`
	UpdatedAt  int64  `json:"updatedAt"`
	Label      string `json:"label"`
	Messages   []struct {
		Role      string   `json:"role"`
		Text      string   `json:"text"`
		Timestamp *float64 `json:"timestamp,omitempty"`
	} `json:"messages"`
}

func (s *session) seedTranscript(ctx context.Context, _ unused, seed seededSession) error {
	if seed.SessionID == "" || seed.SessionKey == "" || len(seed.Messages) == 0 {
		return mistake("seedQaSessionTranscript needs sessionId, sessionKey and at least one message")
	}
	for i, message := range seed.Messages {
		if message.Role != "user" && message.Role != "assistant" || message.Text == "" {
			return mistake("seedQaSessionTranscript: messages[%d] needs a text, and the role user or assistant", i)
		}
	}
	seed.UpdatedAt = cmp.Or(seed.UpdatedAt, time.Now().UnixMilli())
	sdk := filepath.Join(s.Gateway.Info().InstallDir, "dist", "plugin-sdk")
	if err := s.runNode(ctx, 2*time.Minute, "seed-transcript", params{"sdk": sdk, "agentId": s.agentID(), "session": seed}, new(any)); err != nil {
		return withReason(ctx, verdict.ReasonRunnerFault, fmt.Errorf("seed session %s: %w", seed.SessionKey, err))
	}
	return nil
}
