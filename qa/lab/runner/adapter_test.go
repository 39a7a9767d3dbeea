package runner

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/transport"
	"github.com/clawqa/clawqa/qa/transport/bus"
)

// hooked is the default adapter with every optional part. Its messages are remote writes to a chat service.
type hooked struct {
	transport.Adapter
	options   transport.Options
	unhealthy chan error
	service   *httptest.Server
	// answer lets the service answer a message that starts with "slow".
	answer chan struct{}
	// during holds what a hook does, by its name.
	during map[string]func(context.Context) error
	// abandoned is true if the last message outlasted its flow.
	abandoned atomic.Bool

	mu         sync.Mutex
	gatewayPID int
	// events holds the hooks that ran and the requests that the service got.
	events   []string
	fixtures []string
}

func init() {
	factory, _ := transport.Lookup("", "")
	inner := factory.New
	factory.Driver = "hooked"
	factory.New = func(ctx context.Context, options transport.Options) (transport.Adapter, error) {
		adapter, err := inner(ctx, options)
		return &hooked{
			Adapter: adapter, options: options, unhealthy: make(chan error, 1), answer: make(chan struct{}),
			during: map[string]func(context.Context) error{},
		}, err
	}
	transport.Register(factory)
}

func hookedLab(t *testing.T) (*testLab, *hooked) {
	t.Helper()
	l := newLab(t, "")
	return l, l.bootHooked()
}

func (l *testLab) bootHooked() *hooked {
	l.t.Helper()
	h := l.configure(labapi.Config{Driver: "hooked"}).ready().lab.adapter.(*hooked)
	h.gatewayPID = l.gateway().Info().PID
	h.service = httptest.NewServer(http.HandlerFunc(h.serve))
	l.t.Cleanup(h.service.Close)
	return h
}

// serve commits every request before it answers, or fails to.
func (h *hooked) serve(w http.ResponseWriter, r *http.Request) {
	h.note(r.Method + " " + r.URL.Path)
	switch {
	case r.Method == http.MethodDelete:
	case strings.HasPrefix(r.URL.Path, "/slow"):
		select {
		case <-h.answer:
		case <-r.Context().Done():
		}
	case r.URL.Path == "/dropped":
		panic(http.ErrAbortHandler)
	case r.URL.Path == "/refused":
		w.WriteHeader(http.StatusForbidden)
	}
}

func (h *hooked) request(ctx context.Context, method, name string) error {
	request, err := http.NewRequestWithContext(ctx, method, h.service.URL+"/"+name, nil)
	if err != nil {
		return err
	}
	response, err := direct.RoundTrip(request)
	if err != nil {
		return err
	}
	if _ = response.Body.Close(); response.StatusCode != http.StatusOK {
		return fmt.Errorf("%w: %s", transport.ErrNotApplied, response.Status)
	}
	return nil
}

func (h *hooked) post(ctx context.Context, name string) error {
	return h.options.Writes.Do(ctx, "message "+name, func(ctx context.Context) error {
		err := h.request(ctx, http.MethodPost, name)
		if err == nil {
			h.mu.Lock()
			defer h.mu.Unlock()
			h.fixtures = append(h.fixtures, name)
		}
		return err
	})
}

func (h *hooked) Inject(ctx context.Context, message bus.Inbound) (bus.Message, error) {
	err := h.post(ctx, message.Text)
	h.abandoned.Store(ctx.Err() != nil)
	return bus.Message{}, err
}

// say is a flow's expression that posts a message, and is true whatever comes of it.
func say(text string) string {
	return fmt.Sprintf("(() => { try { injectInboundMessage({conversation: {id: 'a', kind: 'direct'}, senderId: 'a', text: %q}) } catch {} return true })()", text)
}

func (h *hooked) note(event string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.events = append(h.events, event)
}

func (h *hooked) seen() []string {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Clone(h.events)
}

func (h *hooked) await(t *testing.T, event string) {
	t.Helper()
	eventually(t, event, func() bool { return slices.Contains(h.seen(), event) })
}

func (h *hooked) expect(t *testing.T, events ...string) {
	t.Helper()
	if diff := cmp.Diff(events, h.seen()); diff != "" {
		t.Errorf("the adapter's events (-want +got):\n%s", diff)
	}
}

// The events of hooks that ran at the right time.
const cleanup, capture, release, closed = "cleanup beside the Gateway", "capture", "release", "close"

func (h *hooked) run(ctx context.Context, hook string) error {
	if running(h.gatewayPID) {
		h.note(hook + " beside the Gateway")
	} else {
		h.note(hook)
	}
	if do := h.during[hook]; do != nil {
		return do(ctx)
	}
	return nil
}

func (h *hooked) Cleanup(ctx context.Context) error { return h.run(ctx, "cleanup") }
func (h *hooked) WhenUnhealthy() <-chan error       { return h.unhealthy }

func (h *hooked) CaptureBeforeGatewayCleanup(ctx context.Context) (map[string][]byte, error) {
	return map[string][]byte{"receipts/last": []byte(envSecret)}, h.run(ctx, capture)
}

func (h *hooked) CleanupAfterGatewayStop(ctx context.Context) error {
	err := h.run(ctx, release)
	for _, name := range h.fixtures {
		err = errors.Join(err, h.options.Writes.Undo(ctx, "removal of "+name, func(ctx context.Context) error {
			return h.request(ctx, http.MethodDelete, name)
		}))
	}
	return err
}

func (h *hooked) Close() error {
	h.note(closed)
	err := h.Adapter.Close()
	if do := h.during[closed]; do != nil {
		err = do(context.Background())
	}
	return err
}

func failing(text string) func(context.Context) error {
	return func(context.Context) error { return errors.New(text) }
}
