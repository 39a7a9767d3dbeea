package inside

import (
	"errors"
	"fmt"
	"net"
	"os"
	"runtime/metrics"
	"time"
)

// commandName is the first argument that turns any binary that links this package into a lab's runner, so that tests
// need no built clawqa.
const commandName = "clawqa-local-runner"

const (
	// memoryLimit stands in for a container's, so that a flow that leaks does not take the machine's memory.
	memoryLimit    = 2 << 30
	memoryInterval = 50 * time.Millisecond
	// exitOutOfMemory is the exit code at that limit.
	exitOutOfMemory = 3
)

func init() {
	if len(os.Args) != 3 || os.Args[1] != commandName {
		return
	}
	if err := run(os.Args[2]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}

func run(socket string) error {
	go limitMemory()
	conn, err := net.DialUnix("unix", nil, &net.UnixAddr{Name: socket})
	if err = errors.Join(err, hardenProcess()); err != nil {
		return err
	}
	return serve(conn)
}

func limitMemory() {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	for range time.Tick(memoryInterval) {
		if metrics.Read(samples); samples[0].Value.Uint64()-samples[1].Value.Uint64() > memoryLimit {
			os.Exit(exitOutOfMemory)
		}
	}
}
