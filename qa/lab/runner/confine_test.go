package runner

import (
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/openclaw/gateway"
	"github.com/clawqa/clawqa/qa/verdict"
)

// ports returns an address that accepts connections and one that refuses them.
func ports(t *testing.T) (open, closed string) {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	gone, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	must(t, err)
	must(t, gone.Close())
	return listener.Addr().String(), gone.Addr().String()
}

func TestOnlyAForbiddenCallThatFailsBesideAnAllowedOneProvesConfinement(t *testing.T) {
	open, closed := ports(t)
	for _, c := range []struct{ forbidden, allowed, want string }{
		{closed, open, ""},
		{open, open, "its pod reached a port that its NetworkPolicy forbids"},
		{closed, closed, "its network was too unsteady to show that its NetworkPolicy holds"},
	} {
		if got := probe(t.Context(), c.forbidden, c.allowed, 0); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestAUsersProgramsReachOnlyAConfinedLab(t *testing.T) {
	_, closed := ports(t)
	for name, c := range map[string]struct {
		confinement labapi.Confinement
		confined    bool
	}{
		"the probe fails": {labapi.Confinement{Probe: closed}, true},
		"it is open":      {labapi.Confinement{Probe: closed, Open: "the suite has egress"}, false},
	} {
		t.Run(name, func(t *testing.T) {
			l := newLab(t, "").configure(labapi.Config{Confinement: c.confinement, Inputs: labapi.Inputs{"workspace/send.sh": []byte("mail")}}).ready()
			state := l.until(func(labapi.State) bool { return true })
			_, err := os.Stat(filepath.Join(gateway.WorkspaceIn(l.options.StateDir), "send.sh"))
			said := strings.Join(state.Untested, "\n")
			named := strings.Contains(said, "not confined, since the suite has egress") && strings.Contains(said, "workspace/send.sh")
			if state.Confined == nil || *state.Confined != c.confined || (err == nil) != c.confined || named == c.confined {
				t.Errorf("the state is %+v, and the script gives %v", state, err)
			}
		})
	}
}

func TestAScenarioThatNeedsAPluginWhichIsOffIsToldWhy(t *testing.T) {
	state := newLab(t, "").configure(labapi.Config{
		Confinement: labapi.Confinement{Open: "the suite has egress"}, Setup: []byte(`{"plugins": ["mine"]}`),
		Inputs: labapi.Inputs{labapi.InputConfig: []byte(`{"plugins": [{"id": "mine"}]}`)},
	}).until(func(s labapi.State) bool { return s.Phase != labapi.Booting })
	if f := state.Failure; f == nil || f.Reason != verdict.ReasonPluginMissing || !strings.Contains(f.Message, "the suite has egress") {
		t.Errorf("got %+v", state)
	}
}
