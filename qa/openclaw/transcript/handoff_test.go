package transcript

import (
	"encoding/json"
	"slices"
	"testing"
)

func TestOnlyAReplyInTheChildsTurnAnswersTheChild(t *testing.T) {
	said := func(role, from, text string) json.RawMessage {
		return json.RawMessage(`{"type":"message","message":{"role":"` + role + `","content":"` + text + `","provenance":{"sourceSessionKey":"` + from + `"}}}`)
	}
	events, err := Decode([]json.RawMessage{
		said("user", "", "Ask a helper."), said("assistant", "", "a guess"),
		said("user", "child", "result: 3"), said("assistant", "", "It found 3."),
		said("user", "", "Thanks."), said("assistant", "", "Welcome."),
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct {
		child, result string
		want          []string
	}{{"child", "", []string{"It found 3."}}, {"child", "3", []string{"It found 3."}}, {"child", "4", nil}, {"other", "", nil}} {
		if got := RepliesToChild(events, test.child, test.result); !slices.Equal(got, test.want) {
			t.Errorf("%+v: got %q", test, got)
		}
	}
}
