package mockopenai

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"slices"

	"github.com/coder/websocket"
)

// serveSocket speaks Responses over a WebSocket: each message is a request, and each event of its stream a message back.
func (s *Server) serveSocket(w http.ResponseWriter, r *http.Request) {
	conn, err := websocket.Accept(w, r, nil)
	if err != nil {
		return
	}
	defer func() { _ = conn.CloseNow() }()
	conn.SetReadLimit(maxRequestBytes)

	// Reading goes on during an answer, so that a client that hangs up ends its delay.
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	messages := make(chan []byte)
	go func() {
		defer close(messages)
		defer cancel()
		for {
			_, message, err := conn.Read(ctx)
			if err != nil {
				return
			}
			messages <- message
		}
	}()

	out := &socket{send: func(event []byte) error { return conn.Write(ctx, websocket.MessageText, event) }}
	for message := range messages {
		if body, ok := out.begin(message); ok {
			request := r.WithContext(ctx)
			request.Body = io.NopCloser(bytes.NewReader(body))
			responsesDialect.serve(s, out, request)
		}
	}
}

// socket is the http.ResponseWriter for one connection's responses. A client may continue from the last of them.
type socket struct {
	send   func(event []byte) error
	status int
	// items is the conversation up to the response lastID, or up to the request that is being answered.
	items  []any
	lastID string
}

// begin gives a message as the body of a request with its whole input, or else refuses it.
func (s *socket) begin(message []byte) (body []byte, ok bool) {
	var fields object
	if json.Unmarshal(message, &fields) != nil || fields["type"] != "response.create" {
		writeError(s, http.StatusBadRequest, "the message is not a response.create")
		return nil, false
	}
	input, _ := fields["input"].([]any)
	if text, isText := fields["input"].(string); isText {
		input = []any{object{"role": "user", "content": text}}
	}
	if previous, _ := fields["previous_response_id"].(string); previous != "" {
		if previous != s.lastID {
			writeFailure(s, answer{status: http.StatusBadRequest, code: "previous_response_not_found", failure: "this connection's last response is not " + previous})
			return nil, false
		}
		input = slices.Concat(s.items, input)
	}
	s.items, s.lastID, s.status = input, "", 0
	return encodeJSON(with(fields, object{"input": input, "stream": true})), true
}

func (*socket) Header() http.Header { return http.Header{} }

func (s *socket) WriteHeader(status int) { s.status = status }

// Write takes one server-sent event, or the body of an error.
func (s *socket) Write(data []byte) (int, error) {
	if s.status != 0 {
		var failure object
		_ = json.Unmarshal(data, &failure) // The server has just encoded it.
		return len(data), s.send(encodeJSON(with(failure, object{"status": s.status})))
	}
	_, payload, _ := bytes.Cut(data, []byte("data: "))
	var event struct {
		Type     string
		Response struct {
			ID     string
			Output []any
		}
	}
	_ = json.Unmarshal(payload, &event) // The stream's closing [DONE] is no JSON, and no event.
	switch event.Type {
	case "":
		return len(data), nil
	case "response.completed":
		s.items, s.lastID = append(s.items, event.Response.Output...), event.Response.ID
	}
	return len(data), s.send(bytes.TrimSpace(payload))
}
