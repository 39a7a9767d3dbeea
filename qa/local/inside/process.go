package inside

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/rpc/jsonrpc"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/clawqa/clawqa/qa/supervisor"
	"github.com/clawqa/clawqa/qa/verdict"
)

const (
	// outputBytes is how much of the start of a runner's output is kept.
	outputBytes = 4 << 10
	// exitLimit is how long to wait for the runner's exit code once its connection has closed.
	exitLimit = 30 * time.Second
)

// Start has a supervisor start a runner for the lab in dir. wrap gives the command line that confines it.
func Start(ctx context.Context, owner *supervisor.Client, dir string, wrap func(argv ...string) []string) (*Runner, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	// Closing removes the socket, before the runner has started anything that could connect to it.
	listener, err := new(net.ListenConfig).Listen(ctx, "unix", filepath.Join(dir, "lab.sock"))
	if err != nil {
		return nil, err
	}
	defer func() { _ = listener.Close() }()
	var output head
	process, err := owner.Start(supervisor.Spec{Argv: wrap(self, commandName, listener.Addr().String()), MergeOutput: true}, &output, io.Discard)
	if err != nil {
		return nil, err
	}
	starting, stop := context.WithCancel(ctx)
	defer stop()
	go func() {
		_, _ = process.Wait(starting)
		_ = listener.Close()
	}()
	conn, err := listener.Accept()
	if err != nil {
		if _, err := process.Wait(ctx); err != nil {
			return nil, err
		}
		return nil, fmt.Errorf("the lab's runner did not start: %s", strings.TrimSpace(output.String()))
	}
	return &Runner{client: jsonrpc.NewClient(conn), exitError: func() error {
		ending, cancel := context.WithTimeout(context.WithoutCancel(ctx), exitLimit)
		defer cancel()
		exit, err := process.Wait(ending)
		if err != nil {
			return &verdict.Failure{Reason: verdict.ReasonRunnerUnreachable, Message: "the lab's runner is gone: " + err.Error()}
		}
		return crash(exit, output.String())
	}}, nil
}

// StartHere runs a runner in this process, where nothing confines it.
func StartHere() *Runner {
	ours, theirs := net.Pipe()
	go func() { _ = serve(theirs) }() // Close has returned that error.
	return &Runner{client: jsonrpc.NewClient(ours), exitError: func() error { return net.ErrClosed }}
}

// fatalError matches the only line of a Go crash dump that is reported, since the dump is not redacted.
var fatalError = regexp.MustCompile(`(?m)^fatal error: [a-z :]+$`)

func crash(exit supervisor.Exit, output string) error {
	if exit.Code == exitOutOfMemory {
		return &verdict.Failure{Reason: verdict.ReasonOOMKilled, Message: fmt.Sprintf(
			"the lab's runner, in which flows run, used more than %d GiB of memory and was ended", memoryLimit>>30)}
	}
	message := fmt.Sprintf("the lab's runner, in which flows run, ended with code %d", exit.Code)
	if cause := fatalError.FindString(output); cause != "" {
		message += ": " + cause
	}
	return &verdict.Failure{Reason: verdict.ReasonContainerExited, Message: message}
}

// head keeps the first bytes that are written to it.
type head struct{ strings.Builder }

func (h *head) Write(data []byte) (int, error) {
	_, _ = h.Builder.Write(data[:min(len(data), outputBytes-h.Len())])
	return len(data), nil
}
