package transcript

import (
	"encoding/json"
	"testing"
)

func TestABlockedCallIsToldFromOneThatFailed(t *testing.T) {
	nested := func(tool, status string) json.RawMessage {
		return json.RawMessage(`{"type":"message","message":{"role":"custom","customType":"openclaw.nested-tool.v1","details":{"toolName":"` + tool +
			`","isError":true,"result":{"content":[{"type":"text","text":"No."}],"details":{"status":"` + status + `"}}}}}`)
	}
	events, err := Decode([]json.RawMessage{nested("refund", "blocked"), nested("status", "blocked"), nested("status", "error")})
	if err != nil {
		t.Fatal(err)
	}
	for tool, want := range map[string]bool{"refund": true, "status": false, "uncalled": false} {
		if got := LastWasBlocked(ToolCalls(events), tool); got != want {
			t.Errorf("%s: blocked is %t, want %t", tool, got, want)
		}
	}
}
