package probe

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/clawqa/clawqa/qa/transport/bus"
)

func TestWhatAStrictServerRefuses(t *testing.T) {
	for body, want := range map[string]string{
		`{"tools": [{"name": "a", "input_schema": {"type": "object"}}], "messages": [
			{"content": [{"type": "tool_use", "id": "1"}]}, {"content": [{"type": "tool_result", "tool_use_id": "1"}]}, {"content": "hi"}]}`: "",
		`{"messages": [{"tool_calls": [{"id": "1"}]}, {"tool_call_id": "1"}]}`:                                     "",
		`{"input": [{"type": "function_call", "call_id": "1"}, {"type": "function_call_output", "call_id": "1"}]}`: "",
		`{"messages": [{"content": [{"type": "tool_result", "tool_use_id": "1"}]}]}`:                               "a tool's result has no call",
		`{"messages": [{"tool_calls": [{"id": "1"}]}, {"tool_call_id": "2"}]}`:                                     "a tool's result has no call",
		`{"input": [{"type": "function_call_output", "call_id": "1"}]}`:                                            "a tool's result has no call",
		`{"messages": [{"content": [{"type": "text", "text": ""}]}]}`:                                              "a block of text is empty",
		`{"tools": [{"name": "a"}, {"name": "a"}]}`:                                                                "a tool is declared twice",
		`{"tools": [{"function": {"name": "a b"}}]}`:                                                               "a tool's name is not valid",
		`{"tools": [{"function": {"name": "a", "parameters": {"anyOf": []}}}]}`:                                    "the schema of a is not that of an object",
		`{"system": [` + strings.Repeat(`{"cache_control":{}},`, 5) + `{}]}`:                                       "it has more than four cache marks",
	} {
		if got := strings.Join(Request{Body: []byte(body)}.flaws(), "; "); got != want {
			t.Errorf("%s: got %q, want %q", body, got, want)
		}
	}
}

func TestMadeUpArgumentsFitTheirSchema(t *testing.T) {
	got, _ := json.Marshal(sampleArguments(gjson.Parse(`{"required": ["a", "b", "c", "d", "e"], "properties": {
		"a": {"type": "string"}, "b": {"type": ["integer", "null"], "minimum": 5}, "c": {"enum": ["x", "y"]}, "optional": {"type": "string"},
		"d": {"type": "array", "items": {"type": "object", "required": ["f"], "properties": {"f": {"type": "boolean"}}}}, "e": {"anyOf": [{"const": 2}]}
	}}`)))
	if want := `{"a":"test","b":5,"c":"x","d":[{"f":false}],"e":2}`; string(got) != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestEachHarmToAReplyIsNamed(t *testing.T) {
	const said = "Grüße to you"
	for want, posts := range map[string][]string{
		"arrives whole and once":            {said},
		"is not posted":                     nil,
		"is cut to 5 characters, #":         {"Grüße"},
		"arrives with its text changed, #":  {"Gr??e to you"},
		"arrives 2 times, #":                {said + "\n" + said},
		"arrives 2 times, in 2 messages, #": {said, said},
		"arrives with other text added, #":  {"undefined " + said},
	} {
		var o Outcome
		for _, post := range posts {
			o.Replies = append(o.Replies, bus.Message{Text: post})
		}
		if got := delivery(note{}, &Message{Reply: said, Marker: "Q1"}, o).Value; !strings.HasPrefix(got, want) || strings.Contains(got, "Gr") {
			t.Errorf("%q: got %q, want %q", posts, got, want)
		}
	}
}

func TestOnlyTheCacheableStartMustHoldStill(t *testing.T) {
	request := func(stable, rest string) Request {
		return Request{Body: []byte(`{"system": [{"text": "` + stable + `", "cache_control": {}}, {"text": "` + rest + `"}]}`)}
	}
	if !holdsStill(request("a", "1"), request("a", "2")) || holdsStill(request("1a", ""), request("2a", "")) {
		t.Error("the mark is not where the cacheable start ends")
	}
}
