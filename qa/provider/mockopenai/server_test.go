package mockopenai

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"image/png"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/clawqa/clawqa/qa/provider"
)

// events lists a stream's event types, each delta with its text.
func events(t *testing.T, stream *httptest.ResponseRecorder) string {
	t.Helper()
	equal(t, "content type", "text/event-stream", stream.Header().Get("Content-Type"))
	var kinds []string
	for line := range strings.Lines(stream.Body.String()) {
		data, isData := strings.CutPrefix(strings.TrimSpace(line), "data: ")
		if !isData {
			continue
		}
		var event struct {
			Type  string
			Delta json.RawMessage
		}
		if json.Unmarshal([]byte(data), &event) != nil {
			event.Type = data
		}
		kinds = append(kinds, strings.TrimPrefix(event.Type, "response.")+string(event.Delta))
	}
	return strings.Join(kinds, " ")
}

const wireRules = `
rules:
  - {match: {prompt: text}, reply: {text: añb🦞cd, chunks: 3}}
  - {match: {prompt: call}, calls: [{tool: read, args: {path: p}, capture: '(?P<out>.+)'}], reply: 'got {{out}}'}
  - {match: {prompt: break}, reply: {reasoning: hm, error: broken}}
  - {match: {prompt: limit}, reply: {error: slow down, status: 429}}
`

func TestStreams(t *testing.T) {
	server := newChat(t, wireRules).server
	for _, test := range []struct{ prompt, responses, messages string }{
		{
			"text",
			`created output_item.added output_text.delta"añ" output_text.delta"b🦞" output_text.delta"cd" output_text.done output_item.done completed [DONE]`,
			`message_start content_block_start content_block_delta{"text":"añ","type":"text_delta"} content_block_delta{"text":"b🦞","type":"text_delta"} ` +
				`content_block_delta{"text":"cd","type":"text_delta"} content_block_stop message_delta{"stop_reason":"end_turn","stop_sequence":null} message_stop`,
		},
		{
			"call",
			`created output_item.added function_call_arguments.delta"{\"path\":\"p\"}" output_item.done completed [DONE]`,
			`message_start content_block_start content_block_delta{"partial_json":"{\"path\":\"p\"}","type":"input_json_delta"} content_block_stop ` +
				`message_delta{"stop_reason":"tool_use","stop_sequence":null} message_stop`,
		},
		{
			"break",
			`created output_item.added reasoning_summary_text.delta"hm" output_item.done failed [DONE]`,
			`message_start content_block_start content_block_delta{"thinking":"hm","type":"thinking_delta"} ` +
				`content_block_delta{"signature":"mock-thinking-signature","type":"signature_delta"} content_block_stop error`,
		},
	} {
		equal(t, test.prompt, test.responses, events(t, post(server, "/v1/responses", `{"stream":true,"input":"`+test.prompt+`"}`)))
		equal(t, test.prompt, test.messages, events(t, post(server, "/v1/messages", `{"stream":true,"messages":[{"role":"user","content":"`+test.prompt+`"}]}`)))
	}
}

func TestScriptedErrors(t *testing.T) {
	server := newChat(t, wireRules).server
	equal(t, "not streamed", 500, post(server, "/v1/responses", `{"input":"break"}`).Code)
	limited := post(server, "/v1/responses", `{"stream":true,"input":"limit"}`)
	equal(t, "status", 429, limited.Code)
	equal(t, "message", "slow down", decode[errorBody](t, limited).Error.Message)
	last := get[record](t, server, "/debug/last-request")
	equal(t, "record", []string{"error", "rate_limit_error"}, []string{last.Outcome, last.ErrorCode})
}

func TestAnAnthropicToolRoundTrip(t *testing.T) {
	server := newChat(t, wireRules).server
	const opening = `{"model":"claude-opus-4-8","messages":[{"role":"user","content":"call"}`
	asked := decode[struct{ Content []part }](t, post(server, "/v1/messages", opening+"]}")).Content[0]
	if !regexp.MustCompile(`^call_mock_read_[0-9a-f]{10}$`).MatchString(asked.ID) || string(asked.Input) != `{"path":"p"}` {
		t.Errorf("call = %+v", asked)
	}
	answered := post(server, "/v1/messages", opening+`,{"role":"assistant","content":[{"type":"tool_use","id":"c","name":"read","input":{}}]},
		{"role":"user","content":[{"type":"tool_result","tool_use_id":"c","is_error":true,"content":[{"type":"text","text":"it"}]},
		{"type":"text","text":`+string(encodeJSON(carrier))+`}]}]}`)
	equal(t, "reply", "got it", decode[struct{ Content content }](t, answered).Content.text())
	last := get[record](t, server, "/debug/last-request")
	equal(t, "record", []any{"anthropic", "call", true}, []any{last.ProviderVariant, last.Prompt, last.ToolOutputStructuredError})
}

func TestABadRequestIsRefusedAndNoted(t *testing.T) {
	server := NewServer()
	equal(t, "not JSON", 400, post(server, "/v1/responses", "{").Code)
	equal(t, "wrong shape", 400, post(server, "/v1/messages", `{"messages":7}`).Code)
	equal(t, "too large", 413, post(server, "/v1/responses", strings.Repeat(" ", maxRequestBytes+1)).Code)
	notes := get[[]string](t, server, "/debug/notes")
	equal(t, "notes", 3, len(notes))
	contains(t, strings.Join(notes, "\n"), "refused a request to /v1/messages", "limit of 16 MiB")
}

func TestMediaEndpoints(t *testing.T) {
	server := NewServer()
	type embeddings struct {
		Data []struct{ Embedding [embeddingDimensions]float64 }
	}
	one := decode[embeddings](t, post(server, "/v1/embeddings", `{"input":"\u0003\u0004"}`))
	equal(t, "embedding", [embeddingDimensions]float64{0.6, 0.8}, one.Data[0].Embedding)
	equal(t, "embeddings", 2, len(decode[embeddings](t, post(server, "/v1/embeddings", `{"input":["","b"]}`)).Data))

	for range maxImageRequests {
		post(server, "/v1/images/generations", `{"prompt":"old"}`)
	}
	generated := decode[struct{ Data []map[string][]byte }](t, post(server, "/v1/images/generations", `{"prompt":"new"}`))
	if size, err := png.DecodeConfig(bytes.NewReader(generated.Data[0]["b64_json"])); err != nil || size.Width != 1 || size.Height != 1 {
		t.Errorf("image: %+v, %v", size, err)
	}
	kept := get[[]object](t, server, "/debug/image-generations")
	equal(t, "image requests", []any{maxImageRequests, "new"}, []any{len(kept), kept[len(kept)-1]["prompt"]})

	heard := decode[struct{ Text string }](t, post(server, "/v1/audio/transcriptions", "audio"))
	equal(t, "answer to the transcript", "WHATSAPP_QA_AUDIO_TRANSCRIPT_OK", newChat(t, "").say(heard.Text).Reply)
	contains(t, send(server, http.MethodGet, "/v1/models", nil).Body.String(), alternateModel, "claude-sonnet-4-6")
}

func TestOnlyModelEndpointsAreOpenToTheGateway(t *testing.T) {
	for path, want := range map[string]bool{
		"/v1/responses": true, "/v1/messages": true, "/v1/embeddings": true, "/v1/models": true,
		"/debug/requests": false, "/debug/reset": false, "/v1/../debug/rules": false, "/v1/responses/../../debug/reset": false, "/v1/": false,
	} {
		equal(t, path, want, mock{}.IsModelPath(path))
	}
}

func TestControl(t *testing.T) {
	c := newChat(t, "")
	listening := httptest.NewServer(c.server)
	defer listening.Close()
	control, ctx := provider.Control{Client: listening.Client(), BaseURL: listening.URL}, t.Context()
	notes := func() []string {
		lines, err := control.Notes(ctx)
		if err != nil {
			t.Fatal(err)
		}
		return lines
	}

	if err := errors.Join(control.Health(ctx), control.LoadRules(ctx, []byte(`{"rules":[{"match":{"prompt":"hi"},"reply":"mine"}]}`))); err != nil {
		t.Fatal(err)
	}
	if err := control.LoadRules(ctx, []byte(`{"rule":[]}`)); err == nil || !strings.Contains(err.Error(), `did you mean "rules"`) {
		t.Errorf("bad rules: %v", err)
	}
	equal(t, "the good rules stay", "mine", c.say("hi").Reply)
	equal(t, "notes", []string{}, notes())
	c.say("what?")
	equal(t, "notes", []string{"The mock model had no answer to request 2 (gpt-5.5): no rule matched. Prompt: what?"}, notes())

	if err := control.Reset(ctx); err != nil {
		t.Fatal(err)
	}
	equal(t, "notes after a reset", []string{}, notes())
	last := c.say("hi")
	equal(t, "after a reset", []any{1, provider.Fallback}, []any{last.Cursor, last.Reply})
}

func TestAControlCallToAStalledServerEndsWithItsContext(t *testing.T) {
	stalled := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }))
	defer stalled.Close()
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if err := (provider.Control{Client: stalled.Client(), BaseURL: stalled.URL}).Health(ctx); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}

func TestAToolRoundTripInTheChatFormats(t *testing.T) {
	server := newChat(t, wireRules).server
	const opening = `{"stream":true,"messages":[{"role":"system","content":"rules"},{"role":"user","content":"call"}`
	for _, test := range []struct{ path, call, result, end string }{
		{"/v1/chat/completions", `"arguments":"{\"path\":\"p\"}"`, `{"id":"c","function":{"name":"read","arguments":"{}"}}]},{"role":"tool","tool_call_id":"c"`, "data: [DONE]"},
		{"/api/chat", `"arguments":{"path":"p"}`, `{"function":{"name":"read","arguments":{}}}]},{"role":"tool"`, `"done":true`},
	} {
		contains(t, post(server, test.path, opening+"]}").Body.String(), test.call, test.end)
		answered := post(server, test.path, opening+`,{"role":"assistant","content":null,"tool_calls":[`+test.result+`,"content":"it"}]}`)
		contains(t, answered.Body.String(), `"content":"got it"`, test.end)
		equal(t, "instructions", "rules", get[record](t, server, "/debug/last-request").Instructions)
		if broken := post(server, test.path, `{"stream":true,"messages":[{"role":"user","content":"break"}]}`).Body.String(); strings.Contains(broken, test.end) {
			t.Errorf("a stream that breaks ends well: %s", broken)
		}
	}
}
