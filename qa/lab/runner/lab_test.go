package runner

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/clawqa/clawqa/internal/testing/fakegateway"
	"github.com/clawqa/clawqa/qa/labapi"
	_ "github.com/clawqa/clawqa/qa/lanes/drivers"
	"github.com/clawqa/clawqa/qa/provider/mockopenai"
	"github.com/clawqa/clawqa/qa/supervisor"
	"github.com/clawqa/clawqa/qa/verdict"
)

const envSecret = "canary-from-the-environment"

// testLab is a runner with a real supervisor, provider and bus, and a fake Gateway.
type testLab struct {
	*Runner
	t          *testing.T
	installDir string
	model      *httptest.Server
	turn       atomic.Pointer[http.HandlerFunc]
	control    *faultyConn
}

// faultyConn is the control connection, on which a test can change the runner's requests.
type faultyConn struct {
	net.Conn
	edit atomic.Pointer[strings.Replacer]
}

func (c *faultyConn) Write(request []byte) (int, error) {
	text := string(request)
	if edit := c.edit.Load(); edit != nil {
		text = edit.Replace(text)
	}
	_, err := c.Conn.Write([]byte(text))
	return len(request), err
}

// makeUnkillable has the supervisor fail every order to stop, so that the processes really survive it.
func (l *testLab) makeUnkillable() {
	l.control.edit.Store(strings.NewReplacer(`"op":"stop"`, `"op":"survive"`, `"op":"shutdown"`, `"op":"survive"`))
}

func running(pid int) bool { return syscall.Kill(pid, 0) == nil }

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("never happened: " + what)
		}
	}
}

func expectWords(t *testing.T, text any, words ...string) {
	t.Helper()
	for _, word := range words {
		if !strings.Contains(fmt.Sprintf("%s", text), word) {
			t.Errorf("%q is missing from %.3000s", word, text)
		}
	}
}

// tell makes the fake Gateway do something.
func (l *testLab) tell(params map[string]any) {
	l.t.Helper()
	encoded, err := json.Marshal(params)
	must(l.t, err)
	_, err = l.gateway().Call(l.t.Context(), "fake.do", encoded, false)
	must(l.t, err)
}

// tearDown runs the stages up to the given one, and returns how each went.
func (l *testLab) tearDown(stage labapi.Stage) map[labapi.Stage]labapi.StageState {
	l.t.Helper()
	must(l.t, l.Teardown(l.t.Context(), stage))
	return l.until(func(s labapi.State) bool { return s.Stages[stage].Done }).Stages
}

func (l *testLab) captured(name string) string {
	l.t.Helper()
	files, err := l.Captured(l.t.Context())
	must(l.t, err)
	return string(files[name])
}

func (l *testLab) gatewayFile(name string) string {
	return filepath.Join(l.options.StateDir, "gateway", name)
}

func (l *testLab) hasRuntime() bool {
	_, err := os.Stat(l.gatewayFile("openclaw.json"))
	return err == nil
}

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func identityOf(t *testing.T, role labapi.Role) labapi.Identity {
	t.Helper()
	identity, err := labapi.DeriveIdentity([]byte("root"), t.Name(), role)
	must(t, err)
	return identity
}

// newLab returns a lab that is not configured yet. Its install is the fake one unless installDir names another.
func newLab(t *testing.T, installDir string) *testLab {
	t.Helper()
	return newLimitedLab(t, installDir, defaultLimits)
}

func newLimitedLab(t *testing.T, installDir string, limits limits) *testLab {
	t.Helper()
	fakeDir, node := fakegateway.Install(t)
	if installDir == "" {
		installDir = fakeDir
	}
	state, err := os.MkdirTemp("", "runner-")
	must(t, err)
	owner, err := supervisor.Spawn(installDir, state, []string{"PATH=" + filepath.Dir(node) + ":" + os.Getenv("PATH"), "MY_TOKEN=" + envSecret})
	must(t, err)
	l := &testLab{t: t, installDir: installDir, control: &faultyConn{Conn: owner.Conn}}
	l.model = httptest.NewUnstartedServer(takingTurns(&l.turn, mockopenai.NewServer()))
	l.model.TLS, err = identityOf(t, labapi.RoleProvider).TLS(labapi.RoleRunner)
	must(t, err)
	l.model.StartTLS()
	l.Runner = newRunner(Options{
		Identity: identityOf(t, labapi.RoleRunner), StateDir: state, PrivateDir: t.TempDir(), KeepDir: t.TempDir(),
		Supervisor: func(context.Context) (net.Conn, error) { return l.control, nil },
	}, limits)
	t.Cleanup(func() {
		_ = l.Close() // The tests that care have looked at it.
		l.model.Close()
		must(t, owner.Close())
	})
	return l
}

func (l *testLab) configure(config labapi.Config) *testLab {
	config.Provider = mockopenai.Mode
	config.Peers = map[labapi.Role]string{labapi.RoleProvider: l.model.Listener.Addr().String()}
	must(l.t, l.Configure(l.t.Context(), config))
	return l
}

func bootedLab(t *testing.T) *testLab {
	t.Helper()
	return newLab(t, "").configure(labapi.Config{}).ready()
}

func (l *testLab) ready() *testLab {
	l.t.Helper()
	if state := l.until(func(s labapi.State) bool { return s.Phase != labapi.Booting }); state.Phase != labapi.Ready {
		l.t.Fatalf("the lab is %s: %v", state.Phase, state.Failure)
	}
	return l
}

func (l *testLab) until(done func(labapi.State) bool) labapi.State {
	l.t.Helper()
	ctx, cancel := context.WithTimeout(l.t.Context(), 2*time.Minute)
	defer cancel()
	state := l.await(ctx, done)
	if !done(state) {
		l.t.Fatalf("the runner is stuck at %+v", state)
	}
	return state
}

// scenario has one step for each expression, named "step 1" and so on, which asserts it.
func scenario(expressions ...string) string {
	text := "title: t\nscenario: {id: t, surface: dm}\nflow:\n  steps:\n"
	for i, expression := range expressions {
		text += fmt.Sprintf("    - {name: step %d, actions: [{assert: %q}]}\n", i+1, expression)
	}
	return text
}

// holds is a check that any running Gateway meets.
const holds = "env.gateway.pid > 0"

// silence is a no-reply wait that would pass if it were left to run.
const silence = "(await waitForNoTransportOutbound(state, 30000), true)"

func (l *testLab) start(definition string) (id string) {
	id = rand.Text()
	must(l.t, l.Start(l.t.Context(), labapi.Attempt{ID: id, Source: "test.yaml", Definition: definition}))
	return id
}

func (l *testLab) startSilence() (id string) {
	id = l.start(scenario(silence))
	l.until(func(s labapi.State) bool { return s.Attempts[id].Step == "step 1" })
	return id
}

func (l *testLab) outcome(id string) labapi.Outcome {
	l.t.Helper()
	l.until(func(s labapi.State) bool { return s.Attempts[id].Done })
	outcome, err := l.Outcome(l.t.Context(), id)
	must(l.t, err)
	return outcome
}

func (l *testLab) run(expressions ...string) labapi.Outcome {
	l.t.Helper()
	return l.outcome(l.start(scenario(expressions...)))
}

func expect(t *testing.T, outcome labapi.Outcome, phase verdict.Phase, reason, message string) {
	t.Helper()
	r := outcome.Result
	if r.Phase != phase || r.Reason != reason || !strings.Contains(r.Message, message) {
		t.Fatalf("got %s (%s) at %q: %s\nwant %s (%s) with %q", r.Phase, r.Reason, r.Step, r.Message, phase, reason, message)
	}
	if outcome.Reusable && phase != verdict.Passed && phase != verdict.Skipped {
		t.Errorf("the lab is reusable after %s", phase)
	}
}
