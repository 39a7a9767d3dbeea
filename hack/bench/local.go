package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/clawqa/clawqa/api/v1alpha1"
)

// localCommand is `clawqa run --local` with one lab at a time.
func (b *bench) localCommand(ctx context.Context, args ...string) *exec.Cmd {
	return b.command(ctx, append([]string{"run", "--local", "--concurrency", "1", "--output-dir", b.reports()}, args...)...)
}

func (b *bench) reports() string { return filepath.Join(b.dir, "reports") }

func (b *bench) command(ctx context.Context, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, b.binary, args...)
	command.Cancel = func() error { return command.Process.Signal(os.Interrupt) }
	return command
}

// runLocally times the command from its start to its exit.
func (b *bench) runLocally(ctx context.Context, chats []chat, isolation v1alpha1.Isolation) (time.Duration, error) {
	args := []string{"--isolation", string(isolation)}
	for _, c := range chats {
		file, err := c.save(b.dir)
		if err != nil {
			return 0, err
		}
		args = append(args, file)
	}
	lap := stopwatch()
	output, err := b.localCommand(ctx, args...).CombinedOutput()
	took := lap()
	wantLabs := 1
	if isolation == v1alpha1.IsolationPerScenario {
		wantLabs = len(chats)
	}
	// A line of progress has the time and then two spaces.
	passed, labs := strings.Count(string(output), "s  Passed "), strings.Count(string(output), ": Booting\n")
	if err != nil || passed != len(chats) || labs != wantLabs {
		return 0, errors.Join(err, fmt.Errorf("%d passed in %d labs, want %d in %d:\n%s", passed, labs, len(chats), wantLabs, output))
	}
	return took, nil
}

// measureWatch makes its cold runs first, so that no watching Gateway slows them.
func (b *bench) measureWatch(ctx context.Context) (err error) {
	colds := make([]time.Duration, b.samples)
	for i := range colds {
		if colds[i], err = b.runLocally(ctx, b.chats[:1], v1alpha1.IsolationAuto); err != nil {
			return err
		}
		b.note("cold_seconds", colds[i].Seconds())
	}

	edited := b.chats[0]
	file, err := edited.save(b.dir)
	if err != nil {
		return err
	}
	watch := b.localCommand(ctx, "--watch", file)
	output, err := watch.StdoutPipe()
	if err != nil {
		return err
	}
	watch.Stderr = watch.Stdout
	if err := watch.Start(); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, watch.Cancel(), watch.Wait()) }()
	lines := bufio.NewScanner(output)
	if _, err := awaitPass(lines); err != nil {
		return err
	}
	for _, cold := range colds {
		edited.Answer += "!"
		saved := time.Now()
		if _, err := edited.save(b.dir); err != nil {
			return err
		}
		passed, err := awaitPass(lines)
		if err != nil {
			return err
		}
		b.note("watch_seconds", passed.Sub(saved).Seconds())
		b.note("watch_over_cold", ratio(passed.Sub(saved), cold))
	}
	return nil
}

// awaitPass reads on until a watch waits for the next save, and returns when it printed the verdict Passed.
func awaitPass(lines *bufio.Scanner) (passed time.Time, err error) {
	var said []string
	for lines.Scan() && !strings.HasPrefix(lines.Text(), "Watching for saves") {
		if said = append(said, lines.Text()); strings.HasPrefix(lines.Text(), "Passed: ") {
			passed = time.Now()
		}
	}
	if passed.IsZero() {
		return passed, fmt.Errorf("the run did not pass:\n%s", strings.Join(said, "\n"))
	}
	return passed, nil
}
