// Package safefs works on directories that the agent under test can write. Nothing in them can make it hang, leave
// them or read without limit. A Dir takes relative names, and Roots takes absolute paths in any of several.
package safefs

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

const (
	maxFileBytes = 8 << 20
	maxTreeBytes = 64 << 20
	maxEntries   = 20000
	maxDepth     = 64
)

// ErrNotRegular is the refusal of a FIFO, a socket or a device.
var ErrNotRegular = errors.New("not a regular file")

// Dir is a directory that the agent cannot replace, though it may write anything inside.
type Dir struct{ root *os.Root }

// Open opens a directory. Names given to its methods are relative to it.
func Open(dir string) (*Dir, error) {
	root, err := os.OpenRoot(dir)
	return &Dir{root}, err
}

// Close frees the directory's descriptor.
func (d *Dir) Close() error { return d.root.Close() }

// Exists says whether the name leads to anything inside the directory.
func (d *Dir) Exists(name string) bool {
	_, err := d.root.Stat(name)
	return err == nil
}

// openRegular never waits for the other end of a FIFO.
func (d *Dir) openRegular(name string, flag int, perm fs.FileMode) (*os.File, error) {
	file, err := d.root.OpenFile(name, flag|syscall.O_NONBLOCK|syscall.O_NOCTTY, perm)
	if err != nil {
		return nil, err
	}
	info, err := file.Stat()
	switch {
	case err != nil:
	case info.IsDir():
		err = &fs.PathError{Op: "open", Path: name, Err: syscall.EISDIR}
	case !info.Mode().IsRegular():
		err = &fs.PathError{Op: "open", Path: name, Err: ErrNotRegular}
	default:
		return file, nil
	}
	return nil, errors.Join(err, file.Close())
}

// ReadFile reads a regular file of at most 8 MiB.
func (d *Dir) ReadFile(name string) ([]byte, error) { return d.readFile(name, maxFileBytes) }

func (d *Dir) readFile(name string, limit int) ([]byte, error) {
	file, err := d.openRegular(name, os.O_RDONLY, 0)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	data, err := io.ReadAll(io.LimitReader(file, int64(limit)+1))
	if len(data) > limit {
		return nil, tooLarge(name, limit)
	}
	return data, err
}

func tooLarge(name string, limit int) error {
	return fmt.Errorf("%s is over the limit of %d MiB", name, limit>>20)
}

// List returns the names in a directory, sorted.
func (d *Dir) List(name string) (names []string, err error) {
	entries, err := d.readDir(name, maxEntries)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names, err
}

func (d *Dir) readDir(name string, limit int) ([]fs.DirEntry, error) {
	dir, err := d.root.OpenFile(name, os.O_RDONLY|syscall.O_DIRECTORY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer func() { _ = dir.Close() }()
	entries, err := dir.ReadDir(limit + 1)
	if len(entries) > limit {
		return nil, fmt.Errorf("%s has more than %d entries", name, limit)
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, err
}

// Create writes a new file, and its directory if that is missing. It fails if anything has the name.
func (d *Dir) Create(name string, data []byte, mode fs.FileMode) error {
	if err := d.root.MkdirAll(path.Dir(name), 0o700); err != nil {
		return err
	}
	return d.writeFile(name, data, os.O_EXCL, mode)
}

// Link puts a symbolic link in the place of whatever has the name.
func (d *Dir) Link(name, target string) error {
	return d.replace(name, &node{mode: fs.ModeSymlink, data: []byte(target)})
}

func (d *Dir) writeFile(name string, data []byte, flag int, mode fs.FileMode) error {
	file, err := d.openRegular(name, os.O_WRONLY|os.O_CREATE|flag, mode)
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
