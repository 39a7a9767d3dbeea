package gateway

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"time"

	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/supervisor"
)

const (
	commandLimit = 2 * time.Minute
	// stopLimit outlasts the supervisor's own waits.
	stopLimit      = 20 * time.Second
	maxOutputBytes = 8 << 20
	excerptBytes   = 2 << 10
)

var errTooMuchOutput = fmt.Errorf("it printed more than %d MiB", maxOutputBytes>>20)

// Exec runs a program beside the Gateway to its end, and kills it when ctx ends. A non-zero exit is no error.
// A program that is ended early gives an error with the redacted end of its output.
func (g *Gateway) Exec(ctx context.Context, command openclaw.Command) (openclaw.Exit, error) {
	if ctx.Err() != nil {
		return openclaw.Exit{}, context.Cause(ctx)
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	env, limit := maps.Clone(g.info.Env), cmp.Or(command.Limit, commandLimit)
	maps.Copy(env, command.Env)
	stdout := &limitedBuffer{limit: maxOutputBytes, onFull: func() { cancel(errTooMuchOutput) }}
	stderr := &limitedBuffer{limit: maxOutputBytes, onFull: func() { cancel(errTooMuchOutput) }}
	// These go on past the limit, and so have what the program prints while it is being stopped.
	stdoutEnd, stderrEnd := g.options.Redactor.Tail(excerptBytes), g.options.Redactor.Tail(excerptBytes)
	ended := func(err error) error {
		return fmt.Errorf("%s was ended: %w\nstderr: %s\nstdout: %s", command.Argv[0], err, stderrEnd, stdoutEnd)
	}
	process, err := g.options.Supervisor.Start(supervisor.Spec{
		Argv: command.Argv, Env: env, Dir: cmp.Or(command.Dir, g.info.TempRoot), Stdin: command.Stdin, Timeout: limit,
	}, io.MultiWriter(stdout, stdoutEnd), io.MultiWriter(stderr, stderrEnd))
	if err != nil {
		return openclaw.Exit{}, err
	}
	exit, err := process.Wait(ctx)
	if err != nil {
		stopping, cancel := context.WithTimeout(context.WithoutCancel(ctx), stopLimit)
		defer cancel()
		if _, stopErr := process.Stop(stopping, supervisor.ShortGrace); stopErr != nil {
			return openclaw.Exit{}, ended(errors.Join(err, stopErr))
		}
	}
	switch {
	case stdout.full || stderr.full:
		err = errTooMuchOutput
	case exit.TimedOut:
		err = fmt.Errorf("timed out after %s", limit)
	}
	if err != nil {
		return openclaw.Exit{}, ended(err)
	}
	return openclaw.Exit{Code: exit.Code, Stdout: stdout.data, Stderr: stderr.data}, nil
}

// limitedBuffer never fails a write, because the supervisor's one stream must keep flowing.
type limitedBuffer struct {
	limit  int
	onFull func()
	data   []byte
	full   bool
}

func (b *limitedBuffer) Write(data []byte) (int, error) {
	if b.full = b.full || len(b.data)+len(data) > b.limit; b.full {
		b.onFull()
	} else {
		b.data = append(b.data, data...)
	}
	return len(data), nil
}

// Usage measures the Gateway's process and its descendants.
func (g *Gateway) Usage(ctx context.Context) (openclaw.Usage, error) {
	all, err := g.options.Supervisor.Descendants(ctx)
	if err != nil {
		return openclaw.Usage{}, err
	}
	var usage openclaw.Usage
	family := map[int]bool{g.Info().PID: true}
	for _, process := range all {
		if family[process.PID] || family[process.Parent] {
			family[process.PID] = true
			usage.CPU += process.CPU
			usage.RSSBytes += process.RSSBytes
			usage.Processes++
			usage.Queued = max(usage.Queued, process.Queued)
		}
	}
	if usage.RSSBytes == 0 {
		return usage, errors.New("the Gateway's usage is unknown")
	}
	return usage, nil
}

// DiskBytes returns the size of the Gateway's files.
func (g *Gateway) DiskBytes(ctx context.Context) (size int64, err error) {
	err = g.files.Visit(ctx, tempRoot, func(_ string, info fs.FileInfo) error {
		size += info.Size()
		return nil
	})
	// A file may go while it is being counted.
	if errors.Is(err, fs.ErrNotExist) {
		return size, nil
	}
	return size, err
}
