package transcript

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/clawqa/clawqa/api/v1alpha1"
)

func TestTheModelsSideCountsOnlyItsOwnMessagesSinceTheStart(t *testing.T) {
	var stored []json.RawMessage
	for i, message := range []string{
		`{"role":"assistant","content":"earlier","usage":{"input":1000}}`,
		`{"role":"user","content":"hi"}`,
		`{"role":"assistant","content":[{"type":"toolCall","id":"a","name":"read","arguments":{}}],"usage":{"input":10,"cacheRead":90,"output":3}}`,
		`{"role":"toolResult","toolCallId":"a","content":"text"}`,
		`{"role":"assistant","model":"m","content":"done","usage":{"input":5,"cacheWrite":20,"output":4}}`,
		`{"role":"assistant","model":"delivery-mirror","content":"done"}`,
	} {
		stored = append(stored, json.RawMessage(`{"type":"message","timestamp":"`+time.Unix(int64(i), 0).Format(time.RFC3339)+`","message":`+message+`}`))
	}
	events, err := Decode(stored)
	moments, usage := ModelSide(events, time.Unix(1, 0))
	want := []any{nil, v1alpha1.Usage{Requests: 2, InputTokens: 125, OutputTokens: 7}, []v1alpha1.Moment{
		{Kind: "prompt", AtMs: 1000, Text: "hi"}, {Kind: "call", AtMs: 2000, Who: "read", Text: "{}"},
		{Kind: "result", AtMs: 3000, Text: "text"}, {Kind: "reply", AtMs: 4000, Who: "m", Text: "done"},
	}}
	if diff := cmp.Diff(want, []any{err, usage, moments}); diff != "" {
		t.Error(diff)
	}
}
