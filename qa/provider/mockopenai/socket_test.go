package mockopenai

import (
	"net/http/httptest"
	"slices"
	"testing"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

type lastEvent struct {
	Type     string
	Status   int
	Error    struct{ Code string }
	Response struct {
		ID     string
		Output []struct {
			CallID  string `json:"call_id"`
			Phase   string
			Content []struct{ Text string }
		}
	}
}

// dial returns a function that sends a request over one WebSocket, and gives the event that ends it.
func dial(t *testing.T, rules string) func(fields object) lastEvent {
	t.Helper()
	server := httptest.NewServer(newChat(t, rules).server)
	t.Cleanup(server.Close)
	conn, _, err := websocket.Dial(t.Context(), server.URL+"/v1/responses", nil) //nolint:bodyclose // Dial closes it.
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.CloseNow() })
	return func(fields object) (event lastEvent) {
		t.Helper()
		err := wsjson.Write(t.Context(), conn, with(object{"type": "response.create"}, fields))
		for err == nil && !slices.Contains([]string{"response.completed", "response.failed", "error"}, event.Type) {
			err = wsjson.Read(t.Context(), conn, &event)
		}
		if err != nil {
			t.Fatal(err)
		}
		return event
	}
}

func TestAWebSocketContinuesFromItsLastResponse(t *testing.T) {
	ask := dial(t, wireRules)
	first := ask(object{"input": "call"}).Response
	next := object{
		"previous_response_id": first.ID,
		"input":                []object{{"type": "function_call_output", "call_id": first.Output[0].CallID, "output": "seven"}},
	}
	equal(t, "reply", "got seven", ask(next).Response.Output[0].Content[0].Text)
	equal(t, "an older response", "previous_response_not_found", ask(next).Error.Code)
}

func TestAWebSocketOutlastsAFailure(t *testing.T) {
	ask := dial(t, wireRules)
	equal(t, "status", 429, ask(object{"input": "limit"}).Status)
	equal(t, "a broken stream", "response.failed", ask(object{"input": "break"}).Type)
	equal(t, "another type", 400, ask(object{"type": "session.update"}).Status)
	equal(t, "reply", "añb🦞cd", ask(object{"input": "text"}).Response.Output[0].Content[0].Text)
}

func TestAMessageHasThePhaseThatItsRuleGives(t *testing.T) {
	ask := dial(t, `
rules:
  - {match: {prompt: call}, calls: [{tool: read, text: Looking., phase: commentary}], reply: done}
  - {match: {prompt: final}, reply: {text: a, phase: final_answer}}
  - {match: {prompt: plain}, reply: a}
`)
	for prompt, want := range map[string]string{"call": "commentary", "final": "final_answer", "plain": ""} {
		equal(t, prompt, want, ask(object{"input": prompt}).Response.Output[0].Phase)
	}
}
