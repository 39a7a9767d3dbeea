package store

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/clawqa/clawqa/internal/safefs"
	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/openclaw/client"
	"github.com/clawqa/clawqa/qa/openclaw/programs"
)

func TestAMissingFileIsAnEmptyTranscriptOnlyIfTheGatewayAgrees(t *testing.T) {
	const key, index = "agent:qa:main", `{"agent:qa:main": {"sessionId": "s"}}`
	for name, test := range map[string]struct {
		files  map[string]string
		spoken bool
		want   string
	}{
		"no session yet":      {want: "[] <nil>"},
		"no message yet":      {files: map[string]string{"sessions.json": index}, want: "[] <nil>"},
		"a line half written": {files: map[string]string{"sessions.json": index, "s.jsonl": "{}\n\n[]\n{\"a"}, want: "[{} []] <nil>"},
		"after /new": {files: map[string]string{
			"sessions.json":        `{"agent:qa:main": {"sessionId": "new", "usageFamilySessionIds": ["old", "new"]}}`,
			"old.jsonl.reset.2027": "1\n", "other.jsonl.reset.2027": "0\n", "new.jsonl": "2\n",
		}, want: `[1 {"type":"reset"} 2] <nil>`},
		"the index has moved":     {spoken: true, want: "has sessions, and no file"},
		"the transcript is gone":  {files: map[string]string{"sessions.json": index}, spoken: true, want: "has messages, and no file"},
		"the id has another name": {files: map[string]string{"sessions.json": strings.Replace(index, "sessionId", "id", 1)}, want: "has no sessionId"},
	} {
		info := openclaw.Info{Profile: openclaw.ProfileOf(openclaw.OldestVersion), StateDir: t.TempDir(), AgentID: "qa"}
		if err := os.MkdirAll(info.SessionsDir(""), 0o700); err != nil {
			t.Fatal(err)
		}
		for file, text := range test.files {
			if err := os.WriteFile(filepath.Join(info.SessionsDir(""), file), []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		stored := Store{Files: safefs.Roots{Dirs: []string{info.StateDir}}, Programs: programs.Runner{Info: info}, Client: client.New(func(context.Context, string, any) (json.RawMessage, error) {
			if test.spoken {
				return json.RawMessage(`{"agents": [{"id": "qa"}], "sessions": [{"key": "` + key + `"}], "messages": [{"role": "user"}]}`), nil
			}
			return json.RawMessage(`{"agents": [{"id": "qa"}], "sessions": [], "messages": []}`), nil
		})}
		events, err := stored.Transcript(t.Context(), key)
		if got := fmt.Sprintf("%s %v", events, err); !strings.Contains(got, test.want) {
			t.Errorf("%s: got %s, want %s", name, got, test.want)
		}
	}
}
