package history

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

// exportedEvents is the file of a trajectory export that has every message. Its session-branch.json is cut short.
const exportedEvents = "events.jsonl"

// maxFileBytes bounds a transcript or an export.
const maxFileBytes = 256 << 20

// FromFile reads a trajectory export, its events.jsonl, or a transcript that a release before 2026.8.1 keeps in a file.
func FromFile(name string) (Conversation, error) {
	if info, err := os.Stat(name); err == nil && info.IsDir() {
		name = filepath.Join(name, exportedEvents)
	}
	if info, err := os.Stat(name); err == nil && info.Size() > maxFileBytes {
		return Conversation{}, fmt.Errorf("%s has more than %d MiB", name, maxFileBytes>>20)
	}
	data, err := os.ReadFile(name)
	if err != nil {
		return Conversation{}, err
	}
	var key, workspace string
	var stored []json.RawMessage
	for lines := json.NewDecoder(bytes.NewReader(bytes.TrimPrefix(data, []byte("\ufeff")))); ; {
		var line json.RawMessage
		var exported struct {
			TraceSchema, Source, SessionKey, WorkspaceDir string
			Data                                          struct{ Message json.RawMessage }
		}
		if err := lines.Decode(&line); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return Conversation{}, fmt.Errorf("%s is neither a transcript nor the events of a trajectory export: %w", name, err)
		}
		_ = json.Unmarshal(line, &exported) // A transcript's own events have data of any shape.
		switch key = cmp.Or(key, exported.SessionKey); {
		case exported.TraceSchema == "":
			stored = append(stored, line)
		case exported.Source == "runtime":
			workspace = exported.WorkspaceDir
		case exported.Data.Message != nil:
			stored = append(stored, fmt.Appendf(nil, `{"type":"message","message":%s}`, exported.Data.Message))
		}
	}
	c, err := conversationOf(key, stored)
	if c.Workspace = cmp.Or(c.Workspace, workspace); err != nil {
		err = fmt.Errorf("%s is neither a transcript nor the events of a trajectory export: %w", name, err)
	}
	return c, err
}
