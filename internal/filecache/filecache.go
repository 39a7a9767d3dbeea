// Package filecache builds directories that several processes share, and locks files.
package filecache

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"time"
)

const lockInterval = 100 * time.Millisecond

// Lock takes a file lock, shared or exclusive, which closing the file or the death of the process frees.
func Lock(ctx context.Context, name string, kind int) (*os.File, error) {
	if err := os.MkdirAll(filepath.Dir(name), 0o750); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(name, os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return nil, err
	}
	for {
		err := syscall.Flock(int(file.Fd()), kind|syscall.LOCK_NB)
		if err == nil {
			return file, nil
		}
		if !errors.Is(err, syscall.EWOULDBLOCK) || ctx.Err() != nil {
			return nil, errors.Join(err, context.Cause(ctx), file.Close())
		}
		time.Sleep(lockInterval)
	}
}

// BuildOnce makes a directory of the cache unless it exists. build fills a draft, which then takes the name.
func BuildOnce(ctx context.Context, dir string, build func(draft string) error) error {
	if _, err := os.Stat(dir); err == nil {
		return nil
	}
	building, err := Lock(ctx, filepath.Join(filepath.Dir(dir), ".build.lock"), syscall.LOCK_EX)
	if err != nil {
		return err
	}
	defer func() { _ = building.Close() }()
	if _, err := os.Stat(dir); err == nil {
		return nil
	}
	draft := filepath.Join(filepath.Dir(dir), ".draft")
	if err := errors.Join(os.RemoveAll(draft), os.Mkdir(draft, 0o750)); err != nil {
		return err
	}
	if err := build(draft); err != nil {
		return errors.Join(err, os.RemoveAll(draft))
	}
	return os.Rename(draft, dir)
}

// LockOrWait is Lock, and calls waiting first if the lock is taken now.
func LockOrWait(ctx context.Context, name string, kind int, waiting func()) (*os.File, error) {
	noWait, cancel := context.WithCancel(ctx)
	cancel()
	held, err := Lock(noWait, name, kind)
	if errors.Is(err, syscall.EWOULDBLOCK) {
		waiting()
		return Lock(ctx, name, kind)
	}
	return held, err
}
