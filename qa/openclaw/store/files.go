package store

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/openclaw/rpc"
	"github.com/clawqa/clawqa/qa/verdict"
)

// sessionsInFile reads the index that a release with SessionsInFiles makes with an agent's first session.
func (s Store) sessionsInFile(ctx context.Context, agent string) (map[string]json.RawMessage, error) {
	agent = s.agentID(agent)
	name := filepath.Join(s.Programs.Info.SessionsDir(agent), openclaw.SessionIndex)
	sessions := map[string]json.RawMessage{}
	data, err := s.Files.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		if none, err := s.hasNoSession(ctx, agent); none || err != nil {
			return sessions, verdict.WithReason(ctx, verdict.ReasonRunnerFault, err)
		}
		return nil, rpc.Unsupported("the Gateway has sessions, and no file %s", name)
	} else if err != nil {
		return nil, verdict.WithReason(ctx, verdict.ReasonRunnerFault, err)
	}
	return sessions, rpc.Decode(name, data, &sessions)
}

// transcriptInFile reads a file that the Gateway makes with a session's first message.
func (s Store) transcriptInFile(ctx context.Context, sessionKey string) ([]json.RawMessage, error) {
	events, agent := []json.RawMessage{}, s.agentID(openclaw.AgentOf(sessionKey))
	sessions, err := s.sessionsInFile(ctx, agent)
	entry := sessions[sessionKey]
	if entry == nil {
		entry = sessions[strings.ToLower(sessionKey)]
	}
	if entry == nil {
		return events, err
	}
	var session struct {
		SessionID, SessionFile string
		// UsageFamilySessionIDs has the ids that the session has had, oldest first.
		UsageFamilySessionIDs []string
	}
	if err := rpc.Decode(openclaw.SessionIndex, entry, &session, "sessionId"); err != nil {
		return nil, err
	}
	name := cmp.Or(session.SessionFile, session.SessionID+".jsonl")
	if !filepath.IsAbs(name) {
		name = filepath.Join(s.Programs.Info.SessionsDir(agent), name)
	}
	if events, err = s.eventsBeforeResets(filepath.Dir(name), session.UsageFamilySessionIDs); err != nil {
		return nil, verdict.WithReason(ctx, verdict.ReasonRunnerFault, err)
	}
	data, err := s.Files.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		if history, err := s.Client.History(ctx, sessionKey); len(history) == 0 {
			return events, verdict.WithReason(ctx, verdict.ReasonRunnerFault, err)
		}
		return nil, rpc.Unsupported("the session %s has messages, and no file %s", sessionKey, name)
	}
	return appendLines(events, data), verdict.WithReason(ctx, verdict.ReasonRunnerFault, err)
}

// eventsBeforeResets reads the files that /new has put aside. With them a transcript only grows and marks each reset,
// as it does in later releases, so that a cursor into it stays true.
func (s Store) eventsBeforeResets(dir string, ids []string) ([]json.RawMessage, error) {
	events := []json.RawMessage{}
	files, err := s.Files.ReadDir(dir)
	for _, id := range ids {
		for _, file := range files {
			if name := file.Name(); strings.Contains(name, id) && strings.Contains(name, ".jsonl.reset.") && !strings.Contains(name, ".trajectory") {
				data, readErr := s.Files.ReadFile(filepath.Join(dir, name))
				events, err = append(appendLines(events, data), json.RawMessage(`{"type":"reset"}`)), errors.Join(err, readErr)
			}
		}
	}
	return events, err
}

// appendLines leaves out a last line that the Gateway is still writing.
func appendLines(events []json.RawMessage, data []byte) []json.RawMessage {
	for line := range bytes.Lines(data) {
		if bytes.HasSuffix(line, []byte("\n")) && len(bytes.TrimSpace(line)) > 0 {
			events = append(events, bytes.TrimSpace(line))
		}
	}
	return events
}
