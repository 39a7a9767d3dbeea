package mockopenai

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
)

// maxRequestBytes leaves room for a long conversation with several images.
const maxRequestBytes = 16 << 20

type object = map[string]any

// dialect is a wire format for model requests.
type dialect struct {
	parse func(body []byte) (*request, error)
	// whole is the body of a response that is not streamed.
	whole  func(r *request, a answer) object
	stream func(events eventStream, r *request, a answer)
}

// errorBody is an error in a shape that both OpenAI's and Anthropic's clients read.
type errorBody struct {
	Type  string `json:"type"`
	Error struct {
		Type    string `json:"type"`
		Message string `json:"message"`
		Code    string `json:"code,omitempty"`
	} `json:"error"`
}

func newErrorBody(status int, message string) errorBody {
	body := errorBody{Type: "error"}
	body.Error.Type, body.Error.Message = errorType(status), message
	return body
}

func errorType(status int) string {
	switch {
	case status == http.StatusUnauthorized:
		return "authentication_error"
	case status == http.StatusTooManyRequests:
		return "rate_limit_error"
	case status >= http.StatusBadRequest && status < http.StatusInternalServerError:
		return "invalid_request_error"
	default:
		return "api_error"
	}
}

// encodeJSON takes only values that came from JSON or from this package, which always encode.
func encodeJSON(value any) []byte {
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err)
	}
	return bytes.TrimSuffix(buffer.Bytes(), []byte("\n"))
}

func writeJSON(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(encodeJSON(value)) // A client that has gone needs no answer.
}

func writeError(w http.ResponseWriter, status int, message string) {
	writeJSON(w, status, newErrorBody(status, message))
}

// readBody answers the request itself if it returns an error.
func readBody(w http.ResponseWriter, r *http.Request, limit int64) ([]byte, error) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, limit))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		err = fmt.Errorf("the request is larger than the limit of %d MiB", limit>>20)
		writeError(w, http.StatusRequestEntityTooLarge, err.Error())
	} else if err != nil {
		writeError(w, http.StatusBadRequest, err.Error())
	}
	return body, err
}

// eventStream writes server-sent events.
type eventStream struct {
	w http.ResponseWriter
	// pause waits for as long as the answer stalls after its deltas.
	pause func()
}

func openEventStream(w http.ResponseWriter, pause func()) eventStream {
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("Cache-Control", "no-store")
	return eventStream{w, pause}
}

func (e eventStream) send(kind string, fields object) {
	fields["type"] = kind
	e.write(fmt.Sprintf("event: %s\ndata: %s\n\n", kind, encodeJSON(fields)))
}

func (e eventStream) write(frame string) {
	_, _ = io.WriteString(e.w, frame)
	_ = http.NewResponseController(e.w).Flush()
}

// sendDeltas sends the answer's text in its chunks, which are split between characters.
func (e eventStream) sendDeltas(a answer, send func(piece string)) {
	text := []rune(a.text)
	count := min(max(a.chunks, 1), len(text))
	for i := range count {
		send(string(text[i*len(text)/count : (i+1)*len(text)/count]))
	}
	e.pause()
}

func writeFailure(w http.ResponseWriter, a answer) {
	if a.retryAfter > 0 {
		w.Header().Set("Retry-After-Ms", fmt.Sprint(a.retryAfter.Milliseconds()))
		w.Header().Set("Retry-After", fmt.Sprint(math.Ceil(a.retryAfter.Seconds())))
	}
	status := cmp.Or(a.status, http.StatusInternalServerError)
	body := newErrorBody(status, a.failure)
	body.Error.Code = a.code
	writeJSON(w, status, body)
}

// hasMessage is true of an empty answer too, which is a message without text.
func (a answer) hasMessage() bool {
	return a.text != "" || a.tool == "" && a.reasoning == "" && a.failure == ""
}

// Usage is fixed and small, so that no conversation is compacted by accident.
const (
	inputTokens  = 64
	outputTokens = 24
)
