// Package httpxtest puts a proxy under load, and breaks its connections.
package httpxtest

import (
	"context"
	"fmt"
	"hash/crc32"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

const (
	callers = 32
	opening = "data: begun\n\n"
)

func ending(body []byte) string {
	return fmt.Sprintf("data: %d %x\n\ndata: [DONE]\n\n", len(body), crc32.ChecksumIEEE(body))
}

// Serve is the server behind a proxy under load. It begins each reply before it has read the request, and ends
// it with the request's checksum.
func Serve(w http.ResponseWriter, request *http.Request) {
	control := http.NewResponseController(w)
	_ = control.EnableFullDuplex()
	w.Header().Set("Content-Type", "text/event-stream")
	_, _ = io.WriteString(w, opening)
	_ = control.Flush()
	body, _ := io.ReadAll(request.Body) // The caller sees a wrong checksum.
	_, _ = io.WriteString(w, ending(body))
}

// ExpectWhole posts to a proxy in front of Serve from many callers at once, and fails unless each reply is whole.
// It asks for 100,000 replies under the build tag full.
func ExpectWhole(t *testing.T, url string) {
	t.Helper()
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: callers}}
	defer client.CloseIdleConnections()
	var asked, whole atomic.Int64
	var first sync.Once
	var all sync.WaitGroup
	for range callers {
		all.Go(func() {
			for n := asked.Add(1); n <= replies; n = asked.Add(1) {
				if err := ask(t.Context(), client, url, n); err != nil {
					first.Do(func() { t.Errorf("reply %d: %v", n, err) })
				} else {
					whole.Add(1)
				}
			}
		})
	}
	all.Wait()
	if whole.Load() != replies {
		t.Errorf("%d of %d replies were not whole", replies-whole.Load(), replies)
	}
}

func ask(ctx context.Context, client *http.Client, url string, n int64) error {
	body := fmt.Sprint("request ", n)
	var sent io.Reader = strings.NewReader(body)
	if n%8 == 0 {
		// This is about the size of a Gateway's request to its model. Its reply begins while it is on its way.
		half := strings.Repeat(".", 50<<10)
		sent = io.MultiReader(sent, strings.NewReader(half), lull{}, strings.NewReader(half))
		body += half + half
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, sent)
	if err != nil {
		return err
	}
	request.ContentLength = int64(len(body))
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	got, err := io.ReadAll(response.Body)
	if want := opening + ending([]byte(body)); err == nil && string(got) != want {
		return fmt.Errorf("got %s with %.200q, want %q", response.Status, got, want)
	}
	return err
}

// lull is an empty part of a request that takes a while.
type lull struct{}

func (lull) Read([]byte) (int, error) {
	time.Sleep(20 * time.Millisecond)
	return 0, io.EOF
}

// CloseEarly makes a transport close each new connection under its own reader, once the server has sent something.
func CloseEarly(transport *http.Transport) {
	transport.DialContext = func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := new(net.Dialer).DialContext(ctx, network, address)
		return closing{conn}, err
	}
}

type closing struct{ net.Conn }

func (c closing) Read(buffer []byte) (int, error) {
	defer c.Close()
	return c.Conn.Read(buffer[:min(len(buffer), 64)])
}

// Post returns what came of one request: its status and body, or its error.
func Post(t *testing.T, url string) string {
	t.Helper()
	response, err := http.Post(url, "text/plain", strings.NewReader("hello"))
	if err != nil {
		return err.Error()
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return fmt.Sprintf("%d %q %v", response.StatusCode, body, err)
}
