package labapi

import (
	"context"
	"io"
	"log"
	"net"
	"net/http/httptest"
	"testing"
)

type idleRunner struct{ Runner }

func (idleRunner) State(context.Context, int64) (State, error) { return State{Revision: 1}, nil }

func identityOf(t *testing.T, lab string, role Role) Identity {
	t.Helper()
	identity, err := DeriveIdentity([]byte("the manager's root key"), lab, role)
	if err != nil {
		t.Fatal(err)
	}
	return identity
}

func serve(t *testing.T, listen string, identity Identity) (address string) {
	t.Helper()
	listener, err := net.Listen("tcp", listen)
	if err != nil {
		t.Skipf("cannot listen on %s: %v", listen, err)
	}
	server := httptest.NewUnstartedServer(Handler(idleRunner{}))
	_ = server.Listener.Close()
	server.Listener, server.Config.ErrorLog = listener, log.New(io.Discard, "", 0)
	if server.TLS, err = identity.TLS(RoleManager); err != nil {
		t.Fatal(err)
	}
	server.StartTLS()
	t.Cleanup(server.Close)
	return listener.Addr().String()
}

func ask(t *testing.T, address string, identity Identity) error {
	t.Helper()
	client, err := NewClient(address, identity)
	if err != nil {
		t.Fatal(err)
	}
	defer client.Close()
	_, err = client.State(t.Context(), 0)
	return err
}

func TestOnlyALabsManagerAndRunnerCanTalk(t *testing.T) {
	runner := serve(t, "127.0.0.1:0", identityOf(t, "lab", RoleRunner))
	if err := ask(t, runner, identityOf(t, "lab", RoleManager)); err != nil {
		t.Errorf("the manager: %v", err)
	}
	if ask(t, runner, identityOf(t, "lab", RoleProvider)) == nil {
		t.Error("the runner answered its provider as if it were the manager")
	}
	// Pod IPs are reused, so the manager may find another lab's runner, even one that would have it.
	impostor := identityOf(t, "lab", RoleRunner)
	impostor.Seed = identityOf(t, "other", RoleRunner).Seed
	if ask(t, serve(t, "127.0.0.1:0", impostor), identityOf(t, "lab", RoleManager)) == nil {
		t.Error("the manager believed another lab's runner")
	}
}

func TestTheManagerReachesARunnerOnIPv6(t *testing.T) {
	if err := ask(t, serve(t, "[::1]:0", identityOf(t, "lab", RoleRunner)), identityOf(t, "lab", RoleManager)); err != nil {
		t.Error(err)
	}
}
