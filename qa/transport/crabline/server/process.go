package server

import (
	"bufio"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"sync"

	"github.com/clawqa/clawqa/qa/transport"
)

const (
	// maxEventBytes is well above the largest request that Crabline accepts.
	maxEventBytes = 16 << 20
	stderrExcerpt = 1 << 10
)

//go:embed serve.mjs
var script []byte

// process is Node running one of Crabline's servers.
type process struct {
	command  *exec.Cmd
	stdin    io.Writer
	journal  *journal
	manifest chan json.RawMessage
	exited   chan struct{}

	mu sync.Mutex
	// marks has a channel for each mark that Node has yet to answer, oldest first.
	marks []chan struct{}
}

func startProcess(ctx context.Context, spec Spec, params map[string]any, options transport.ServerOptions, events *journal) (*process, error) {
	packageDir, err := options.Packages.Dir(ctx, spec.Package)
	if err != nil {
		return nil, err
	}
	// Crabline refuses a lock directory with a symlink in its path.
	dir, err := filepath.EvalSymlinks(options.Dir)
	if err != nil {
		return nil, err
	}
	encoded, err := json.Marshal(params)
	if err != nil {
		return nil, err
	}
	scriptPath, locks, stderrPath := filepath.Join(dir, "serve.mjs"), filepath.Join(dir, "locks"), filepath.Join(dir, "stderr")
	if err := errors.Join(os.WriteFile(scriptPath, script, 0o600), os.Mkdir(locks, 0o700)); err != nil {
		return nil, err
	}
	stderr, err := os.Create(stderrPath)
	if err != nil {
		return nil, err
	}
	defer stderr.Close()

	command := exec.Command(options.Packages.Node, scriptPath, filepath.Join(packageDir, "dist", "src", "index.js"), spec.Starter, string(encoded))
	command.Dir, command.Stderr = dir, stderr
	command.Env = []string{"PATH=" + options.Packages.Path(), "HOME=" + dir, "TMPDIR=" + dir, "CRABLINE_RECORDER_LOCK_DIR=" + locks}
	p := &process{command: command, journal: events, manifest: make(chan json.RawMessage, 1), exited: make(chan struct{})}
	if p.stdin, err = command.StdinPipe(); err != nil {
		return nil, err
	}
	stdout, err := command.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := command.Start(); err != nil {
		return nil, fmt.Errorf("start Crabline: %w", err)
	}
	go func() {
		defer close(p.exited)
		if err := p.follow(stdout); err != nil {
			events.end(fmt.Errorf("read Crabline's events: %w", err))
			_ = command.Process.Kill() // It may have exited.
		}
		_ = command.Wait()                              // ProcessState says how.
		last, _ := lastLines(stderrPath, stderrExcerpt) // The exit matters more.
		events.end(fmt.Errorf("the Crabline server exited (%s) %s", command.ProcessState, last))
	}()
	return p, nil
}

// follow reads Crabline's events from its standard output, where lines arrive whole and in order even if the recorder's
// file is damaged.
func (p *process) follow(stdout io.Reader) error {
	lines := bufio.NewScanner(stdout)
	lines.Buffer(nil, maxEventBytes)
	for lines.Scan() {
		var event Event
		if err := json.Unmarshal(lines.Bytes(), &event); err != nil {
			return err
		}
		switch event.Type {
		case "manifest":
			p.manifest <- event.Body
		case "mark":
			p.mu.Lock()
			close(p.marks[0])
			p.marks = p.marks[1:]
			p.mu.Unlock()
		case Recorded:
			p.journal.add(event)
		}
	}
	return lines.Err()
}

// flush returns once the journal has all that Crabline has recorded so far, which also shows that it still answers.
func (p *process) flush(ctx context.Context) error {
	answered := make(chan struct{})
	p.mu.Lock()
	p.marks = append(p.marks, answered)
	p.mu.Unlock()
	_, _ = io.WriteString(p.stdin, "\n") // This fails only once Node has exited.
	select {
	case <-answered:
		return nil
	case <-p.exited:
		return p.cause()
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (p *process) cause() error {
	_, err := p.journal.length()
	return err
}

func (p *process) stop() {
	_ = p.command.Process.Kill() // It may have exited.
	<-p.exited
}
