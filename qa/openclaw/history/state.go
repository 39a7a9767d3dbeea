package history

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/openclaw/backup"
	"github.com/clawqa/clawqa/qa/openclaw/programs"
)

// State is a Gateway's state directory.
type State struct {
	Dir string
	// Scratch is a directory of the caller's, for copies of the databases.
	Scratch string
	// Node returns the program that reads those copies.
	Node func() (string, error)
}

// Session is one of the state's sessions.
type Session struct {
	Key     string
	Updated time.Time
	// file is its transcript, or the copy of the database that holds it.
	file string
}

// Sessions returns the sessions of every agent, the latest first. It leaves out those of jobs and subagents.
func (s State) Sessions(ctx context.Context) (sessions []Session, err error) {
	info := openclaw.Info{StateDir: s.Dir}
	agents, err := os.ReadDir(info.AgentDir(""))
	if err != nil {
		return nil, fmt.Errorf("%s is not the state directory of a Gateway: %w", s.Dir, err)
	}
	for _, agent := range agents {
		if !agent.IsDir() {
			continue
		}
		entries, database, err := s.entries(ctx, info, agent.Name())
		if err != nil {
			return nil, err
		}
		for key, stored := range entries {
			var entry struct {
				SessionID, SessionFile string
				UpdatedAt              int64
			}
			if json.Unmarshal(stored, &entry) != nil || strings.Contains(key, ":cron:") || strings.Contains(key, ":subagent:") {
				continue
			}
			file := filepath.Join(info.SessionsDir(agent.Name()), filepath.Base(cmp.Or(entry.SessionFile, entry.SessionID+".jsonl")))
			sessions = append(sessions, Session{Key: key, Updated: time.UnixMilli(entry.UpdatedAt), file: cmp.Or(database, file)})
		}
	}
	slices.SortFunc(sessions, func(a, b Session) int { return cmp.Or(b.Updated.Compare(a.Updated), cmp.Compare(a.Key, b.Key)) })
	return sessions, nil
}

// entries reads an agent's index of sessions, from a copy of its database if that has any.
func (s State) entries(ctx context.Context, info openclaw.Info, agent string) (entries map[string]json.RawMessage, database string, err error) {
	storage := openclaw.ProfileOf(openclaw.DefaultVersion).Storage
	entries = map[string]json.RawMessage{}
	index, err := os.ReadFile(filepath.Join(info.SessionsDir(agent), openclaw.SessionIndex))
	if err == nil {
		err = json.Unmarshal(index, &entries)
	} else if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	original := filepath.Join(info.AgentDir(agent), storage.AgentDatabase)
	if _, missing := os.Stat(original); err != nil || missing != nil {
		return entries, "", err
	}
	database = filepath.Join(s.Scratch, agent+".sqlite")
	if err := backup.CopyDatabase(ctx, original, database); err != nil {
		return nil, "", err
	}
	rows, err := s.query(ctx, database, storage.Sessions)
	if len(rows) == 0 && len(entries) > 0 {
		return entries, "", nil // An older release keeps other things in that database.
	}
	clear(entries)
	for _, row := range rows {
		entries[row.Key] = json.RawMessage(row.JSON)
	}
	return entries, database, err
}

// Read returns a session's conversation since its last reset.
func (s State) Read(ctx context.Context, session Session) (c Conversation, err error) {
	if !strings.HasSuffix(session.file, ".sqlite") {
		c, err = FromFile(session.file)
		c.Key = session.Key
		return c, err
	}
	var rows []row
	// The newest statement fails on a database of a release that compresses nothing.
	for _, release := range []string{openclaw.DefaultVersion, openclaw.FirstWithDatabase} {
		if rows, err = s.query(ctx, session.file, openclaw.ProfileOf(release).Storage.Transcript.With(session.Key, session.Key)); err == nil {
			break
		}
	}
	if err != nil {
		return c, err
	}
	var stored []json.RawMessage
	for _, row := range rows {
		stored = append(stored, json.RawMessage(row.JSON))
	}
	return conversationOf(session.Key, stored)
}

type row struct{ Key, JSON string }

func (s State) query(ctx context.Context, database string, statement openclaw.Statement) ([]row, error) {
	node, err := s.Node()
	if err != nil {
		return nil, err
	}
	var results [][]row
	runner := programs.Runner{Info: openclaw.Info{Node: node}, Exec: execute, Quote: strings.TrimSpace}
	err = runner.Node(ctx, time.Minute, "query-sqlite", map[string]any{"path": database, "write": true, "statements": []openclaw.Statement{statement}}, &results)
	return slices.Concat(results...), err
}

func execute(ctx context.Context, limit time.Duration, _ string, command openclaw.Command) (openclaw.Exit, error) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, command.Argv[0], command.Argv[1:]...) //nolint:gosec // It runs Node on a program of ours.
	cmd.Stdin, cmd.Stderr = bytes.NewReader(command.Stdin), &stderr
	stdout, err := cmd.Output()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		return openclaw.Exit{}, err
	}
	return openclaw.Exit{Code: cmd.ProcessState.ExitCode(), Stdout: stdout, Stderr: stderr.Bytes()}, nil
}
