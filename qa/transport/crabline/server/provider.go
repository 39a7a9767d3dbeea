package server

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strconv"
	"strings"

	"github.com/coder/websocket"

	"github.com/clawqa/clawqa/internal/httpx"
)

// provider passes the Gateway's requests to Crabline, and adds them to the journal.
func (s *Server) provider(ingressPath string) http.HandlerFunc {
	return func(w http.ResponseWriter, request *http.Request) {
		switch {
		case request.URL.Path == ingressPath:
			http.NotFound(w, request)
		case strings.EqualFold(request.Header.Get("Upgrade"), "websocket"):
			s.passSocket(w, request)
		default:
			s.passRequest(w, request)
		}
	}
}

func (s *Server) passRequest(w http.ResponseWriter, request *http.Request) {
	event := Event{Type: Request, Method: request.Method, Path: request.URL.Path}
	s.journal.add(event)
	if hasType(request.Header, "application/json") {
		body, err := io.ReadAll(http.MaxBytesReader(w, request.Body, maxEventBytes))
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		request.Body, event.Body = io.NopCloser(bytes.NewReader(body)), ifJSON(body)
	}
	proxy := httpx.Proxy{
		Transport: s.upstream, NoReply: s.unreachable, OnCut: s.journal.end,
		Rewrite: func(out *httpx.Request) { out.SetURL(s.URL) },
		ModifyResponse: func(response *http.Response) error {
			if hasType(response.Header, "text/event-stream") {
				response.Body = &eventStream{Closer: response.Body, lines: bufio.NewReader(response.Body), journal: s.journal}
				return nil
			}
			return s.keepAnswer(event, request.Host, response)
		},
	}
	proxy.ServeHTTP(w, request)
}

func (s *Server) keepAnswer(event Event, host string, response *http.Response) error {
	if hasType(response.Header, "application/json") {
		original := response.Body
		defer original.Close()
		body, err := io.ReadAll(original)
		if err != nil {
			return err
		}
		body = s.readdress(body, host)
		response.Body, event.Answer = io.NopCloser(bytes.NewReader(body)), ifJSON(body)
		response.Header.Set("Content-Length", strconv.Itoa(len(body)))
	}
	if response.StatusCode/100 == 2 {
		event.Type = Answer
		s.journal.add(event)
	}
	return nil
}

// readdress points the URLs that Crabline gives out, such as that of its socket, at the host that the Gateway called.
func (s *Server) readdress(body []byte, host string) []byte {
	to := "://" + host
	if s.spec.TLS {
		to = "s" + to
	}
	return bytes.ReplaceAll(body, []byte("://"+s.URL.Host), []byte(to))
}

func (s *Server) passSocket(w http.ResponseWriter, request *http.Request) {
	ctx, cancel := context.WithCancel(request.Context())
	defer cancel()
	//nolint:bodyclose // Dial closes it.
	crabline, _, err := websocket.Dial(ctx, s.URL.String()+request.URL.RequestURI(), &websocket.DialOptions{HTTPClient: &http.Client{Transport: s.upstream}})
	if err != nil {
		s.unreachable(w, request, err)
		return
	}
	defer func() { _ = crabline.CloseNow() }()
	// A client may name the real service as its origin.
	gateway, err := websocket.Accept(w, request, &websocket.AcceptOptions{InsecureSkipVerify: true})
	if err != nil {
		return
	}
	defer func() { _ = gateway.CloseNow() }()

	go copyMessages(ctx, crabline, gateway, func(kind websocket.MessageType, data []byte) error { return crabline.Write(ctx, kind, data) })
	copyMessages(ctx, gateway, crabline, func(kind websocket.MessageType, data []byte) error {
		if kind != websocket.MessageText {
			return gateway.Write(ctx, kind, data)
		}
		data = s.readdress(data, request.Host)
		if err := gateway.Write(ctx, kind, data); err != nil {
			return err
		}
		go func() {
			// These protocols acknowledge nothing, but a client answers a ping only once it has read what came before.
			if gateway.Ping(ctx) == nil {
				s.journal.add(Event{Type: Pushed, Body: ifJSON(data)})
			}
		}()
		return nil
	})
}

// copyMessages runs until either socket ends, and passes on the close code.
func copyMessages(ctx context.Context, to, from *websocket.Conn, write func(websocket.MessageType, []byte) error) {
	from.SetReadLimit(maxEventBytes)
	for {
		kind, data, err := from.Read(ctx)
		if status := websocket.CloseStatus(err); status != -1 {
			_ = to.Close(status, "")
			return
		}
		if err != nil || write(kind, data) != nil {
			_ = to.CloseNow()
			return
		}
	}
}

// eventStream adds each server-sent event to the journal once it has been written to the Gateway.
type eventStream struct {
	io.Closer
	lines        *bufio.Reader
	journal      *journal
	line, unsent []byte
}

func (e *eventStream) Read(buffer []byte) (n int, err error) {
	if len(e.unsent) == 0 {
		// The proxy reads again only after it has written.
		if data, found := bytes.CutPrefix(e.line, []byte("data:")); found {
			e.journal.add(Event{Type: Pushed, Body: ifJSON(data)})
		}
		e.line, err = e.lines.ReadBytes('\n')
		e.unsent = e.line
	}
	n = copy(buffer, e.unsent)
	e.unsent = e.unsent[n:]
	return n, err
}

func hasType(header http.Header, mediaType string) bool {
	return strings.HasPrefix(header.Get("Content-Type"), mediaType)
}

func ifJSON(data []byte) json.RawMessage {
	if !json.Valid(data) {
		return nil
	}
	return data
}
