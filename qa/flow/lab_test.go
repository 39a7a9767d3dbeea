package flow_test

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/clawqa/clawqa/qa/flow"
	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/openclaw/client"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/transport"
	"github.com/clawqa/clawqa/qa/transport/bus"
	"github.com/clawqa/clawqa/qa/verdict"
)

const secret = "hunter2-canary"

var profile = openclaw.ProfileOf(openclaw.DefaultVersion)

// lab is a fake Gateway and transport around a real bus and real directories.
type lab struct {
	transport.Adapter
	bus  *bus.Bus
	dirs flow.Dirs
	lane flow.LaneInfo
	logs string
	// as is the lab as a transport.
	as transport.Adapter

	answer   func(bus.Message)
	taken    func(context.Context) error
	finished func(context.Context) error
	call     func(method string, params map[string]any) (any, error)
	exec     func(openclaw.Command) openclaw.Exit
	serve    func(*http.Request) (*http.Response, error)
	work     func() (string, error)
	restarts int

	diagnostics func(kind string) []map[string]any
	mock        flow.Mock
	saboteur    *flow.Saboteur
	// loggedLater is what the Gateway prints once the flow has begun.
	loggedLater atomic.Pointer[string]
}

func newLab(t *testing.T) *lab {
	t.Helper()
	l := &lab{
		bus: bus.New(), dirs: flow.Dirs{State: t.TempDir(), Repo: t.TempDir(), Output: t.TempDir()},
		lane:     flow.LaneInfo{Driver: "fake", Channel: "fake", ProviderMode: "mock", MockURL: "http://127.0.0.1:1"},
		answer:   func(bus.Message) {},
		taken:    func(context.Context) error { return nil },
		finished: func(context.Context) error { return nil },
		call:     func(string, map[string]any) (any, error) { return nil, errors.ErrUnsupported },
		serve:    func(*http.Request) (*http.Response, error) { return reply(`{"ready":true}`), nil },
	}
	l.as, l.diagnostics = l, func(string) []map[string]any { return nil }
	must(t, os.Mkdir(l.Info().WorkspaceDir, 0o700))
	must(t, os.Symlink(l.dirs.Repo, filepath.Join(l.Info().WorkspaceDir, "repo")))
	return l
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (l *lab) AccountID() string                                 { return bus.DefaultAccountID }
func (l *lab) State() *bus.Bus                                   { return l.bus }
func (l *lab) WaitReady(context.Context, *client.Client) error   { return nil }
func (l *lab) WaitTaken(ctx context.Context) error               { return l.taken(ctx) }
func (l *lab) WaitFinished(ctx context.Context) error            { return l.finished(ctx) }
func (l *lab) Reset(context.Context) error                       { l.bus.Reset(); return nil }
func (l *lab) RoundTrip(r *http.Request) (*http.Response, error) { return l.serve(r) }

func (l *lab) Logs() string { return l.logs + *cmp.Or(l.loggedLater.Load(), new("")) }

func (l *lab) log(line string) {
	l.loggedLater.Store(new(*cmp.Or(l.loggedLater.Load(), new("")) + time.Now().Format(time.RFC3339Nano) + " " + line + "\n"))
}

func (l *lab) Inject(_ context.Context, in bus.Inbound) (bus.Message, error) {
	message, err := l.bus.AddInbound(in)
	if err == nil {
		l.answer(message)
	}
	return message, err
}

func (l *lab) say(text string) bus.MessageRef {
	message, err := l.bus.AddOutbound(bus.Outbound{To: "dm:alice", Text: text})
	if err != nil {
		panic(err)
	}
	return bus.MessageRef{MessageID: message.ID}
}

func (l *lab) Call(_ context.Context, method string, raw json.RawMessage, _ bool) (json.RawMessage, error) {
	var params map[string]any
	if err := json.Unmarshal(raw, &params); err != nil {
		return nil, err
	}
	if method == "diagnostics.stability" {
		return json.Marshal(map[string]any{"dropped": 0, "events": append([]map[string]any{}, l.diagnostics(params["type"].(string))...)})
	}
	payload, err := l.call(method, params)
	if err != nil {
		return nil, err
	}
	if text, ok := payload.(string); ok {
		return json.RawMessage(text), nil
	}
	return json.Marshal(payload)
}

func (l *lab) Exec(_ context.Context, command openclaw.Command) (openclaw.Exit, error) {
	return l.exec(command), nil
}

func (*lab) Stop(context.Context) error { return nil }

func (l *lab) Restart(ctx context.Context, whileStopped func(context.Context) error) error {
	l.restarts++
	if whileStopped == nil {
		return nil
	}
	return whileStopped(ctx)
}

func (l *lab) ActiveWork(context.Context) (string, error) {
	if l.work == nil {
		return "", nil
	}
	return l.work()
}

func (l *lab) Usage(context.Context) (openclaw.Usage, error) {
	return openclaw.Usage{}, errors.ErrUnsupported
}

func (l *lab) Info() openclaw.Info {
	root := l.dirs.State
	return openclaw.Info{
		Profile: profile, AgentID: "qa", TempRoot: root, StateDir: filepath.Join(root, "state"), WorkspaceDir: filepath.Join(root, "workspace"),
		ConfigPath: filepath.Join(root, "openclaw.json"), InstallDir: "/app", Node: "node", BaseURL: "http://127.0.0.1:2",
		Token: secret, PID: 100 + l.restarts, Config: json.RawMessage(`{"agents":{"entries":{"qa":{}}}}`), Env: map[string]string{},
	}
}

// scenario gives a file with the execution block and the flow.
func scenario(execution, flow string) string {
	return fmt.Sprintf("title: T\nscenario: {id: t, surface: test, execution: {%s}}\nflow:\n%s\n", execution, flow)
}

// step gives a flow of one step, named "only", whose actions are each in YAML's flow style.
func step(actions ...string) string {
	return "  steps:\n    - name: only\n      actions:\n        - " + strings.Join(actions, "\n        - ")
}

// expr gives an action that evaluates JavaScript into the variable "got".
func expr(source string) string { return fmt.Sprintf("{set: got, value: {expr: %q}}", source) }

func (l *lab) runFile(ctx context.Context, t *testing.T, file string) verdict.Result {
	t.Helper()
	parsed, err := catalog.Parse("t.yaml", []byte(file))
	must(t, err)
	return flow.Run(ctx, parsed, flow.Host{
		Gateway: l, Transport: l.as, HTTP: &http.Client{Transport: l}, Lane: l.lane, Dirs: l.dirs, Mock: l.mock, Saboteur: l.saboteur,
		Redact: func(text string) string { return strings.ReplaceAll(text, secret, "[redacted]") },
	}, nil)
}

// holds is a check that holds, for the flows that are there to show something else.
const holds = `{assert: "config.n === 2"}`

// run runs the actions, and then a check that holds.
func (l *lab) run(t *testing.T, actions ...string) verdict.Result {
	t.Helper()
	return l.runFile(t.Context(), t, scenario("config: {n: 2}", step(append(actions, holds)...)))
}

// got runs actions that must pass, and returns the variable "got" as JSON.
func (l *lab) got(t *testing.T, actions ...string) string {
	t.Helper()
	result := l.runFile(t.Context(), t, scenario("config: {n: 2}", step(append(actions, holds)...)+"\n      detailsExpr: String(JSON.stringify(vars.got))"))
	expect(t, result, verdict.Passed)
	return result.Steps[0].Details
}

// expect checks a result's phase and that its message holds each text.
func expect(t *testing.T, result verdict.Result, phase verdict.Phase, texts ...string) {
	t.Helper()
	if result.Phase != phase {
		t.Fatalf("phase = %s (%s: %s), want %s", result.Phase, result.Reason, result.Message, phase)
	}
	for _, text := range texts {
		if !strings.Contains(result.Message, text) {
			t.Errorf("message = %q, want it to hold %q", result.Message, text)
		}
	}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s = %v, want %v", what, got, want)
	}
}

func reply(body string) *http.Response {
	return &http.Response{StatusCode: http.StatusOK, Header: http.Header{"Content-Type": {"application/json"}}, Body: io.NopCloser(strings.NewReader(body))}
}
