// Package checkout carries the files of one git commit to where they are needed: its scenario files to the manager,
// and the whole tree to a lab. Package gitfetch gets them from the repository.
package checkout

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
)

// The limits of a checkout. A few small git objects can describe a tree of any size.
const (
	MaxBytes   = 2 << 30
	MaxEntries = 500_000
	MaxDepth   = 64
)

// Tree writes a checkout from untrusted entries. No entry can be written outside the directory, replace another, or
// exceed the limits.
type Tree struct {
	root    *os.Root
	bytes   int64
	entries int
}

// NewTree makes the directory, which must not exist. Close the tree when done.
func NewTree(dir string) (*Tree, error) {
	if err := os.Mkdir(dir, 0o700); err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(dir)
	return &Tree{root: root}, err
}

// Close frees the directory's descriptor.
func (t *Tree) Close() error { return t.root.Close() }

// Mkdir adds a directory, after its parent.
func (t *Tree) Mkdir(name string) error {
	if err := t.admit(name, 0); err != nil {
		return err
	}
	return t.root.Mkdir(name, 0o755)
}

// Symlink adds a link. It may point anywhere, since whoever reads the tree for clawqa follows no link out of it.
func (t *Tree) Symlink(name, target string) error {
	if err := t.admit(name, int64(len(target))); err != nil {
		return err
	}
	return t.root.Symlink(target, name)
}

// Create adds a file of exactly size bytes.
func (t *Tree) Create(name string, executable bool, size int64, content io.Reader) error {
	if err := t.admit(name, size); err != nil {
		return err
	}
	mode := fs.FileMode(0o644)
	if executable {
		mode = 0o755
	}
	file, err := t.root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = io.CopyN(file, content, size)
	return errors.Join(err, file.Close())
}

func (t *Tree) admit(name string, size int64) error {
	parts := strings.Split(name, "/")
	t.entries++
	switch {
	// A .git would give its author the config and the hooks of any git command that runs here.
	case !fs.ValidPath(name) || slices.ContainsFunc(parts, func(part string) bool { return strings.EqualFold(part, ".git") }):
		return fmt.Errorf("a checkout may not hold the path %.200q", name)
	case size > MaxBytes-t.bytes || t.entries > MaxEntries || len(parts) > MaxDepth:
		return fmt.Errorf("at %.200q the checkout is past its limit of %d GiB, %d entries or %d levels", name, MaxBytes>>30, MaxEntries, MaxDepth)
	}
	t.bytes += size
	return nil
}
