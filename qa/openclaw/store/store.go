// Package store reads what a running Gateway has stored. A table, a column, a database or a file that is not there is a
// *verdict.Failure with the reason GatewayUnsupported, and never "no rows".
package store

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/clawqa/clawqa/internal/safefs"
	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/openclaw/client"
	"github.com/clawqa/clawqa/qa/openclaw/programs"
	"github.com/clawqa/clawqa/qa/openclaw/rpc"
	"github.com/clawqa/clawqa/qa/verdict"
)

// Store is a Gateway's stored state. Until their context ends, its methods fail only with a *verdict.Failure.
type Store struct {
	Programs programs.Runner
	Client   *client.Client
	Files    safefs.Roots
}

// row has the columns that the profile's statements give.
type row struct {
	Key, JSON, Status string
	N                 int
}

func (s Store) sql() openclaw.Storage { return s.Programs.Info.Profile.Storage }

// Sessions returns an agent's sessions by key. An empty id means the default agent.
func (s Store) Sessions(ctx context.Context, agent string) (map[string]json.RawMessage, error) {
	if s.sql().SessionsInFiles {
		return s.sessionsInFile(ctx, agent)
	}
	rows, err := s.queryAgent(ctx, agent, s.sql().Sessions)
	sessions := map[string]json.RawMessage{}
	for _, row := range rows {
		sessions[row.Key] = json.RawMessage(row.JSON)
	}
	return sessions, err
}

// Transcript returns a session's events, for transcript.Decode.
func (s Store) Transcript(ctx context.Context, sessionKey string) ([]json.RawMessage, error) {
	if s.sql().SessionsInFiles {
		return s.transcriptInFile(ctx, sessionKey)
	}
	return documents(s.queryAgent(ctx, openclaw.AgentOf(sessionKey), s.sql().Transcript.With(sessionKey, strings.ToLower(sessionKey))))
}

// SubagentRuns returns, oldest first, the runs that a session asked for, or with an empty key all.
func (s Store) SubagentRuns(ctx context.Context, requester string) ([]json.RawMessage, error) {
	return documents(s.queryState(ctx, s.sql().SubagentRuns.With(requester)))
}

func documents(rows []row, err error) ([]json.RawMessage, error) {
	list := []json.RawMessage{}
	for _, row := range rows {
		list = append(list, json.RawMessage(row.JSON))
	}
	return list, err
}

// DecisionFilter selects decisions of the audit. An empty field selects all.
type DecisionFilter struct {
	RunID        string `json:"runId"`
	ActionFamily string `json:"actionFamily"`
	ReasonCode   string `json:"reasonCode"`
}

// CountIdentities counts the rows of the audit's identity tables.
func (s Store) CountIdentities(ctx context.Context, f DecisionFilter) (contexts, decisions int, err error) {
	results, err := s.run(ctx, s.stateDatabase(), false, s.sql().IdentityContexts, s.sql().IdentityDecisions.With(f.RunID, f.ActionFamily, f.ReasonCode))
	var counts [2]int
	for i, rows := range results {
		for _, row := range rows {
			counts[i] += row.N
		}
	}
	return counts[0], counts[1], err
}

// QueuedMessage returns the status of a message that a channel's plugin has stored and the Gateway has not finished
// with, or "". The Gateway calls itself idle while one lies there.
func (s Store) QueuedMessage(ctx context.Context, channel string) (string, error) {
	if s.sql().QueuedMessage.SQL == "" {
		return "", nil
	}
	rows, err := s.queryState(ctx, s.sql().QueuedMessage.With(channel))
	if len(rows) == 0 {
		return "", err
	}
	if !slices.Contains(s.sql().QueuedStatuses, rows[0].Status) {
		return "", rpc.Unsupported("a message in the Gateway's queue has the status %q, which clawqa does not know", rows[0].Status)
	}
	return rows[0].Status, nil
}

// ActiveMemoryKey returns the key under which Active Memory stores a session's switch.
func ActiveMemoryKey(sessionKey string) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(sessionKey)))
}

// SwitchActiveMemory turns Active Memory off or on for a session.
func (s Store) SwitchActiveMemory(ctx context.Context, sessionKey string, off bool) error {
	change := s.sql().ActiveMemoryOn.With(ActiveMemoryKey(sessionKey))
	if now := time.Now().UnixMilli(); off {
		value, _ := json.Marshal(map[string]any{"sessionKey": sessionKey, "disabled": true, "updatedAt": now}) // These always encode.
		change = s.sql().ActiveMemoryOff.With(ActiveMemoryKey(sessionKey), string(value), now)
	}
	_, err := s.run(ctx, s.stateDatabase(), true, change)
	return err
}

// PastSession is a session to be stored as if it had taken place.
type PastSession struct {
	SessionID  string `json:"sessionId"`
	SessionKey string `json:"sessionKey"`
	UpdatedAt  int64  `json:"updatedAt"`
	Label      string `json:"label"`
	Messages   []struct {
		Role      string   `json:"role"`
		Text      string   `json:"text"`
		Timestamp *float64 `json:"timestamp,omitempty"`
		// ToolCalls are an assistant's. A toolResult has the other two.
		ToolCalls []struct {
			ID   string `json:"id"`
			Name string `json:"name"`
		} `json:"toolCalls,omitempty"`
		ToolCallID string `json:"toolCallId,omitempty"`
		ToolName   string `json:"toolName,omitempty"`
	} `json:"messages"`
}

// SessionEntry is a row of an agent's store of sessions.
type SessionEntry struct {
	AgentID    string          `json:"agentId"`
	SessionKey string          `json:"sessionKey"`
	Entry      json.RawMessage `json:"entry"`
}

// Seed stores a session of the default agent's.
func (s Store) Seed(ctx context.Context, session PastSession) error {
	entry, _ := json.Marshal(struct { // It holds only data.
		SessionID string `json:"sessionId"`
		UpdatedAt int64  `json:"updatedAt"`
		Label     string `json:"label,omitempty"`
	}{session.SessionID, session.UpdatedAt, session.Label})
	return s.seed(ctx, []SessionEntry{{s.Programs.Info.AgentID, session.SessionKey, entry}}, session.Messages)
}

// SeedEntries stores rows, or replaces those with the same keys.
func (s Store) SeedEntries(ctx context.Context, entries []SessionEntry) error {
	return s.seed(ctx, entries, []any{})
}

func (s Store) seed(ctx context.Context, entries []SessionEntry, messages any) error {
	input := map[string]any{"sdk": s.Programs.Info.SDKDir(), "entries": entries, "messages": messages}
	if err := s.Programs.Node(ctx, 2*time.Minute, "seed-transcript", input, new(any)); err != nil {
		return verdict.WithReason(ctx, verdict.ReasonRunnerFault, fmt.Errorf("seed session %s: %w", entries[0].SessionKey, err))
	}
	return nil
}

// CheckTables tries the statements that verdicts rest on, on those of the databases that exist.
// No process that a scenario has started may have run yet, since it does not check what kind of file each is.
func (s Store) CheckTables(ctx context.Context, existing []string) error {
	storage, statements := s.sql(), map[string][]openclaw.Statement{}
	if storage.QueuedMessage.SQL != "" {
		statements[s.stateDatabase()] = []openclaw.Statement{storage.QueuedMessage.With("")}
	}
	if !storage.SessionsInFiles {
		statements[s.agentDatabase("")] = []openclaw.Statement{storage.Sessions, storage.Transcript.With("", "")}
	}
	for _, path := range existing {
		if len(statements[path]) > 0 {
			if _, err := s.execute(ctx, path, false, statements[path]); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s Store) agentID(agent string) string {
	return cmp.Or(strings.ToLower(strings.TrimSpace(agent)), s.Programs.Info.AgentID)
}

func (s Store) agentDatabase(agent string) string {
	return filepath.Join(s.Programs.Info.AgentDir(agent), s.sql().AgentDatabase)
}

func (s Store) stateDatabase() string {
	return filepath.Join(s.Programs.Info.StateDir, s.sql().StateDatabase)
}

func (s Store) queryState(ctx context.Context, read openclaw.Statement) ([]row, error) {
	results, err := s.run(ctx, s.stateDatabase(), false, read)
	return slices.Concat(results...), err
}

// queryAgent reads an agent's database, which the Gateway makes with the agent's first session. So a missing one
// has no rows only if the Gateway says that the agent exists and has no session.
func (s Store) queryAgent(ctx context.Context, agent string, read openclaw.Statement) ([]row, error) {
	agent = s.agentID(agent)
	path := s.agentDatabase(agent)
	if _, err := s.Files.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		if none, err := s.hasNoSession(ctx, agent); none || err != nil {
			return nil, verdict.WithReason(ctx, verdict.ReasonRunnerFault, err)
		}
	}
	results, err := s.run(ctx, path, false, read)
	return slices.Concat(results...), err
}

func (s Store) hasNoSession(ctx context.Context, agent string) (bool, error) {
	if known, err := s.Client.HasAgent(ctx, agent); !known {
		return false, cmp.Or(err, verdict.Failuref(verdict.ReasonScriptError, "the Gateway has no agent %q", agent))
	}
	sessions, err := s.Client.Sessions(ctx, agent)
	return len(sessions) == 0, err
}

// run opens a database with the Gateway's own SQLite, in the Gateway's container. So the runner parses no file that
// the agent can write, the locks are the Gateway's, and a deadline ends whatever goes wrong.
func (s Store) run(ctx context.Context, path string, write bool, statements ...openclaw.Statement) ([][]row, error) {
	for _, suffix := range []string{"", "-wal", "-shm", "-journal"} {
		info, err := s.Files.Lstat(path + suffix)
		switch {
		case suffix != "" && errors.Is(err, fs.ErrNotExist):
		case errors.Is(err, fs.ErrNotExist):
			return nil, rpc.Unsupported("the Gateway has no database %s", path)
		case err != nil || !info.Mode().IsRegular():
			return nil, verdict.Failuref(verdict.ReasonRunnerFault, "open %s: %v", path+suffix, cmp.Or(err, safefs.ErrNotRegular))
		}
	}
	return s.execute(ctx, path, write, statements)
}

func (s Store) execute(ctx context.Context, path string, write bool, statements []openclaw.Statement) (results [][]row, err error) {
	input := map[string]any{"path": path, "write": write, "dist": filepath.Join(s.Programs.Info.InstallDir, "dist"), "statements": statements}
	err = s.Programs.Node(ctx, 30*time.Second, "query-sqlite", input, &results)
	if err == nil && len(results) != len(statements) {
		err = fmt.Errorf("%d statements gave %d results", len(statements), len(results))
	}
	if err != nil {
		return nil, verdict.WithReason(ctx, verdict.ReasonRunnerFault, err)
	}
	return results, nil
}
