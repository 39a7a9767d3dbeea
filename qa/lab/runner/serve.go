package runner

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"time"

	"github.com/clawqa/clawqa/internal/httpx"
	"github.com/clawqa/clawqa/qa/labapi"
)

const (
	// collectLimit is how long a terminating runner waits for the manager to fetch its outcomes.
	collectLimit = 5 * time.Second
	// answerLimit lets the answers that are on their way arrive.
	answerLimit = time.Second
)

// Serve answers the lab's manager until ctx ends or the Exit stage is done. It then ends a running attempt, tears
// the lab down, and gives the manager a few seconds to collect what is left. Its error is redacted.
func (r *Runner) Serve(ctx context.Context, listener net.Listener) error {
	serving, stopServing := context.WithCancel(context.WithoutCancel(ctx))
	defer stopServing()
	ctx, leave := context.WithCancel(ctx)
	defer leave()
	served := make(chan error, 1)
	go func() {
		defer leave()
		served <- serve(serving, listener, r.options.Identity, labapi.WithLeaseHolder(labapi.Handler(r), r))
	}()
	r.await(ctx, func(state labapi.State) bool { return state.Stages[labapi.Exit].Done })
	err := r.Close()

	collecting, cancel := context.WithTimeout(serving, collectLimit)
	defer cancel()
	r.await(collecting, func(state labapi.State) bool { return len(state.Attempts) == 0 })
	stopServing()
	return errors.Join(<-served, err)
}

// Redacting returns a writer that masks the lab's secrets, for what libraries log to the container's output.
func (r *Runner) Redacting(out io.Writer) io.WriteCloser { return r.redactor.Writer(out) }

// ServeKept is the keeper: until ctx ends, it gives the manager the captured files of a runtime that is kept in dir.
func ServeKept(ctx context.Context, listener net.Listener, identity labapi.Identity, dir string) error {
	return serve(ctx, listener, identity, labapi.KeeperHandler(func(context.Context) (map[string][]byte, error) { return keptFiles(dir) }))
}

// serve answers the manager alone. The end of ctx also releases the long polls.
func serve(ctx context.Context, listener net.Listener, identity labapi.Identity, handler http.Handler) error {
	pinned, err := identity.TLS(labapi.RoleManager)
	if err != nil {
		return err
	}
	server := httpx.NewServer(handler)
	server.BaseContext = func(net.Listener) context.Context { return ctx }
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(tls.NewListener(listener, pinned)) }()
	select {
	case err = <-failed:
	case <-ctx.Done():
	}
	if within(context.WithoutCancel(ctx), answerLimit, server.Shutdown) != nil {
		_ = server.Close()
	}
	return err
}
