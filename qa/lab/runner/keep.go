package runner

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"unicode/utf8"

	"github.com/clawqa/clawqa/internal/safefs"
	"github.com/clawqa/clawqa/qa/openclaw/gateway"
)

// The layout of Options.KeepDir.
const (
	keptRuntime  = "runtime"
	keptCaptured = "captured"
	keptLeftOut  = "left-out.txt"
)

const maxKeptBytes = 64 << 20

// keep copies the captured files and a scrubbed runtime to the keeper's volume.
func (r *Runner) keep(ctx context.Context) error {
	if r.options.KeepDir == "" {
		return errors.New("the lab has nowhere to keep its runtime")
	}
	kept, err := safefs.Open(r.options.KeepDir)
	if err != nil {
		return err
	}
	defer func() { _ = kept.Close() }()
	captured, err := r.Captured(ctx)
	for name, data := range captured {
		err = errors.Join(err, kept.Create(path.Join(keptCaptured, path.Join("/", name)), data, 0o600))
	}
	return errors.Join(err, r.keepRuntime(ctx, kept))
}

// keepRuntime copies the state directory, and lists the files that it leaves out. The agent can create any file, so
// leaving one out is not an error.
func (r *Runner) keepRuntime(ctx context.Context, kept *safefs.Dir) error {
	state, err := safefs.Open(r.options.StateDir)
	if err != nil {
		return err
	}
	defer func() { _ = state.Close() }()
	// Part of a runtime is better than a stage that fails at its limit.
	ctx, cancel := context.WithTimeoutCause(ctx, r.limits.step*4/5, errors.New("the copy took too long"))
	defer cancel()
	var leftOut strings.Builder
	room := maxKeptBytes
	copyFile := func(name string) error {
		data, err := state.ReadFile(name)
		if err != nil {
			return err
		}
		if len(data) > room {
			return fmt.Errorf("the copy would exceed %d MiB", maxKeptBytes>>20)
		}
		room -= len(data)
		if data, err = r.scrub(name, data); err != nil {
			return err
		}
		return kept.Create(path.Join(keptRuntime, r.redactor.String(name)), data, 0o600)
	}
	err = state.Walk(func(name string, err error) error {
		if err == nil {
			err = copyFile(name)
		}
		if err != nil {
			fmt.Fprintf(&leftOut, "%s: %v\n", name, err)
		}
		return context.Cause(ctx)
	})
	if err != nil {
		fmt.Fprintf(&leftOut, "all the rest: %v\n", err)
	}
	return kept.Create(keptLeftOut, r.redactor.Bytes([]byte(leftOut.String())), 0o600)
}

// scrub returns a file with its secrets masked, or the reason why that cannot be done.
func (r *Runner) scrub(name string, data []byte) ([]byte, error) {
	switch {
	case gateway.HoldsSessions(name) || strings.HasPrefix(name, channelDir+"/"):
		return nil, errors.New("it holds a channel's or a model's login")
	case utf8.Valid(data) && bytes.IndexByte(data, 0) < 0:
		return r.redactor.Bytes(data), nil
	case r.started().holdsKeys() || r.credential().Kind() != "":
		// A database can hold the credential compressed, or a session that was opened with it.
		return nil, errors.New("it is not text, and the lab had a credential")
	case r.redactor.Finds(data):
		return nil, errors.New("it is not text, and holds a secret")
	}
	return data, nil
}

// wipe empties the lab's directories. A failure in one does not stop the others.
func (r *Runner) wipe() (err error) {
	for _, dir := range []string{r.options.StateDir, r.options.PrivateDir, r.options.CompanionDir} {
		if dir == "" {
			continue
		}
		if failed := safefs.Empty(dir); failed != nil {
			err = errors.Join(err, fmt.Errorf("wipe %s: %w", dir, failed))
		}
	}
	return err
}

// keptFiles reads the captured files that keep has copied.
func keptFiles(dir string) (map[string][]byte, error) {
	captured, err := safefs.Open(path.Join(dir, keptCaptured))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil // The lab never got as far as a Gateway.
	}
	if err != nil {
		return nil, err
	}
	defer func() { _ = captured.Close() }()
	files := map[string][]byte{}
	return files, captured.Walk(func(name string, err error) error {
		if err == nil {
			files[name], err = captured.ReadFile(name)
		}
		return err
	})
}
