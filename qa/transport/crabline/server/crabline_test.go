//go:build gateway && full

package server_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/clawqa/clawqa/internal/testing/labtest"
	"github.com/clawqa/clawqa/qa/transport"
	"github.com/clawqa/clawqa/qa/transport/crabline/server"
)

func start(t *testing.T, spec server.Spec, dir string) (*server.Server, error) {
	t.Helper()
	install := labtest.Install(t, "")
	described, err := transport.Lookup("crabline", "telegram")
	if err != nil {
		t.Fatal(err)
	}
	spec.Package = described.Server.Packages[0]
	return server.Start(t.Context(), spec, transport.ServerOptions{Packages: install.Packages(), Dir: dir})
}

func call(s *server.Server, method, path string) *httptest.ResponseRecorder {
	answer := httptest.NewRecorder()
	s.ServeHTTP(answer, httptest.NewRequest(method, path, nil))
	return answer
}

func TestRotatingTheRecorderLosesNoEvent(t *testing.T) {
	dir := t.TempDir()
	s, err := start(t, server.Spec{Starter: "startTelegramServer", Params: map[string]any{"botToken": "1:token"}}, dir)
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	var want, got []string
	for n := range 6 {
		want = append(want, fmt.Sprintf(`{"chat_id":"7","text":"%d"}`, n))
		if answer := call(s, http.MethodGet, fmt.Sprintf("%s/bot1:token/sendMessage?chat_id=7&text=%d", server.ProviderPrefix, n)); answer.Code != http.StatusOK {
			t.Fatal(answer.Body)
		}
		if recorder := filepath.Join(dir, "recorder.jsonl"); n%2 == 0 {
			if err := os.Rename(recorder, fmt.Sprint(recorder, n)); err != nil {
				t.Fatal(err)
			}
		}
	}
	call(s, http.MethodPost, server.FlushPath)
	var events []server.Event
	if err := json.Unmarshal(call(s, http.MethodGet, server.EventsPath+"?from=0").Body.Bytes(), &events); err != nil {
		t.Fatal(err)
	}
	for _, event := range events {
		if event.Type == server.Recorded {
			got = append(got, string(event.Body))
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("events (-want +got):\n%s", diff)
	}
}

func TestAServerThatCannotStartSaysWhy(t *testing.T) {
	_, err := start(t, server.Spec{Starter: "startTelegramServer", Params: map[string]any{"botId": -1}}, t.TempDir())
	if err == nil || !strings.Contains(err.Error(), "botId must be a positive") {
		t.Errorf("got %v", err)
	}
}
