// Package untrusted works on a directory tree that the agent under test can write. Nothing in the tree can make
// it hang, leave the tree or read without limit.
package untrusted

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"syscall"
)

const (
	maxFileBytes = 8 << 20
	maxTreeBytes = 64 << 20
	maxEntries   = 20000
	maxDepth     = 64
)

// Dir is a directory that the agent cannot replace, though it may write anything inside.
type Dir struct{ root *os.Root }

// Open opens a directory. Names given to its methods are relative to it.
func Open(dir string) (*Dir, error) {
	root, err := os.OpenRoot(dir)
	return &Dir{root}, err
}

// Close frees the directory's descriptor.
func (d *Dir) Close() error { return d.root.Close() }

// open never waits for a FIFO's writer, and refuses any file that is not of the given type.
func (d *Dir) open(name string, kind fs.FileMode) (*os.File, error) {
	file, err := d.root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK|syscall.O_NOCTTY, 0)
	if err != nil {
		return nil, err
	}
	info, err := file.Stat()
	if err == nil && info.Mode().Type() != kind {
		err = fmt.Errorf("%s has the unexpected mode %s", name, info.Mode())
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

// ReadFile reads a regular file of at most 8 MiB.
func (d *Dir) ReadFile(name string) ([]byte, error) {
	file, err := d.open(name, 0)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	data, err := io.ReadAll(io.LimitReader(file, maxFileBytes+1))
	if len(data) > maxFileBytes {
		return nil, fmt.Errorf("%s is larger than %d MiB", name, maxFileBytes>>20)
	}
	return data, err
}

// List returns the names in a directory.
func (d *Dir) List(name string) ([]string, error) {
	dir, err := d.open(name, fs.ModeDir)
	if err != nil {
		return nil, err
	}
	defer func() { _ = dir.Close() }()
	names, err := dir.Readdirnames(maxEntries + 1)
	if len(names) > maxEntries {
		return nil, fmt.Errorf("%s has more than %d entries", name, maxEntries)
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return names, err
}

// Create writes a new file, and its directory if that is missing. It fails if anything has the name.
func (d *Dir) Create(name string, data []byte, mode fs.FileMode) error {
	if err := d.root.MkdirAll(path.Dir(name), 0o700); err != nil {
		return err
	}
	file, err := d.root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}

// Remove removes a tree, read-only directories included. It follows no link.
func (d *Dir) Remove(name string) error {
	if d.root.RemoveAll(name) == nil {
		return nil
	}
	d.unlock(name, 0)
	return d.root.RemoveAll(name)
}

// unlock does its best: the removal that follows reports what is still in the way.
func (d *Dir) unlock(name string, depth int) {
	if info, err := d.root.Lstat(name); err != nil || !info.IsDir() || depth > maxDepth {
		return
	}
	_ = d.root.Chmod(name, 0o700)
	names, _ := d.List(name)
	for _, child := range names {
		d.unlock(path.Join(name, child), depth+1)
	}
}

// Destroy removes a directory with everything in it.
func Destroy(dir string) error {
	parent, err := Open(filepath.Dir(dir))
	if err != nil {
		return err
	}
	return errors.Join(parent.Remove(filepath.Base(dir)), parent.Close())
}
