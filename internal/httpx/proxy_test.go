package httpx_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/clawqa/clawqa/internal/httpx"
	"github.com/clawqa/clawqa/internal/testing/httpxtest"
)

// front is a proxy that listens, and counts its cuts.
type front struct {
	*httptest.Server
	cuts atomic.Int32
}

func inFrontOf(t *testing.T, serve http.HandlerFunc, edit func(*httpx.Proxy, *http.Transport)) *front {
	t.Helper()
	server := httptest.NewServer(serve)
	t.Cleanup(server.Close)
	f, transport := new(front), new(http.Transport)
	proxy := httpx.Proxy{
		Transport: transport, OnCut: func(error) { f.cuts.Add(1) },
		Rewrite: func(request *httpx.Request) {
			request.SetURL(&url.URL{Scheme: "http", Host: server.Listener.Addr().String()})
		},
	}
	edit(&proxy, transport)
	f.Server = httptest.NewServer(proxy)
	t.Cleanup(f.Close)
	return f
}

func asItIs(*httpx.Proxy, *http.Transport) {}

func steady(p *httpx.Proxy, _ *http.Transport) { p.Steady = true }

// hangUpAtOnce reads the request first: a hang-up while that is being written cannot be told from a cut of ours.
func hangUpAtOnce(_ http.ResponseWriter, request *http.Request) {
	_, _ = io.Copy(io.Discard, request.Body)
	panic(http.ErrAbortHandler)
}

func hangUpHalfway(w http.ResponseWriter, request *http.Request) {
	httpxtest.Serve(w, request)
	_ = http.NewResponseController(w).Flush()
	panic(http.ErrAbortHandler)
}

func TestOnlyTheProxysOwnCutsAreReported(t *testing.T) {
	for name, c := range map[string]struct {
		serve http.HandlerFunc
		edit  func(*httpx.Proxy, *http.Transport)
		cuts  int32
		whole bool
	}{
		"a whole reply":                    {httpxtest.Serve, steady, 0, true},
		"the server hangs up at once":      {hangUpAtOnce, asItIs, 0, false},
		"the server hangs up halfway":      {hangUpHalfway, asItIs, 0, false},
		"a steady server hangs up at once": {hangUpAtOnce, steady, 1, false},
		"a steady server hangs up halfway": {hangUpHalfway, steady, 1, false},
		"the proxy closes its connection":  {httpxtest.Serve, func(_ *httpx.Proxy, t *http.Transport) { httpxtest.CloseEarly(t) }, 1, false},
		"the proxy has no descriptor left": {httpxtest.Serve, func(_ *httpx.Proxy, t *http.Transport) {
			t.DialContext = func(context.Context, string, string) (net.Conn, error) { return nil, syscall.EMFILE }
		}, 1, false},
		"the proxy panics": {httpxtest.Serve, func(p *httpx.Proxy, _ *http.Transport) {
			p.ModifyResponse = func(*http.Response) error { panic("a bug") }
		}, 1, false},
	} {
		t.Run(name, func(t *testing.T) {
			f := inFrontOf(t, c.serve, c.edit)
			got := httpxtest.Post(t, f.URL)
			if whole := strings.HasPrefix(got, "200") && strings.HasSuffix(got, "<nil>"); whole != c.whole || f.cuts.Load() != c.cuts {
				t.Errorf("got %s and %d cuts, want %d", got, f.cuts.Load(), c.cuts)
			}
		})
	}
}

// send opens a connection, sends text on it and returns the head of the reply.
func send(t *testing.T, f *front, text string) (net.Conn, *http.Response) {
	t.Helper()
	conn, err := net.Dial("tcp", f.Listener.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	_, _ = fmt.Fprint(conn, "POST / HTTP/1.1\r\nHost: proxy\r\n", text)
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	if err != nil {
		t.Fatal(err)
	}
	return conn, response
}

func TestACallerThatLeavesOrSendsRubbishIsNoCut(t *testing.T) {
	for name, text := range map[string]string{
		"in its request":  "Content-Length: 99999\r\n\r\n" + strings.Repeat(".", 9999),
		"in the reply":    "Content-Length: 1\r\n\r\n.",
		"a broken chunk":  "Transfer-Encoding: chunked\r\n\r\nnot a length\r\n",
		"a wrong upgrade": "Connection: upgrade\r\nUpgrade: é\r\n\r\n",
	} {
		t.Run(name, func(t *testing.T) {
			f := inFrontOf(t, func(w http.ResponseWriter, request *http.Request) {
				httpxtest.Serve(w, request)
				<-request.Context().Done()
			}, steady)
			conn, _ := send(t, f, text) //nolint:bodyclose // Its connection is closed.
			_ = conn.Close()
			if f.Close(); f.cuts.Load() != 0 {
				t.Error("the proxy took the blame")
			}
		})
	}
}

func TestAReplyThatBeginsBeforeTheRequestEndsIsWholeAndEndsTheConnection(t *testing.T) {
	conn, response := send(t, inFrontOf(t, httpxtest.Serve, steady), "Content-Length: 9999\r\n\r\n"+strings.Repeat(".", 9998))
	defer response.Body.Close()
	_, _ = io.WriteString(conn, ".")
	if got, err := io.ReadAll(response.Body); err != nil || !strings.Contains(string(got), "data: 9999 ") || !response.Close {
		t.Errorf("got %q, %v, and the connection closes: %t", got, err, response.Close)
	}
}
