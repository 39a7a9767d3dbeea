package safefs

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path"
)

// Snapshot is a copy in memory of a small tree of directories, regular files and symbolic links.
type Snapshot struct {
	name string
	// top is nil if there was nothing by that name.
	top *node
}

type node struct {
	mode fs.FileMode
	// data is a file's content or a link's target.
	data     []byte
	children map[string]*node
}

type budget struct{ bytes, entries int }

// Snapshot copies the tree at name, or notes that there is none.
func (d *Dir) Snapshot(name string) (Snapshot, error) {
	if _, err := d.root.Lstat(name); errors.Is(err, fs.ErrNotExist) {
		return Snapshot{name: name}, nil
	}
	top, err := d.copyOf(name, 0, &budget{maxTreeBytes, maxEntries})
	return Snapshot{name, top}, err
}

func (d *Dir) copyOf(name string, depth int, left *budget) (*node, error) {
	n, err := d.read(name)
	if err != nil {
		return nil, err
	}
	left.bytes -= len(n.data)
	left.entries--
	if left.bytes < 0 || left.entries < 0 || depth > maxDepth {
		return nil, fmt.Errorf("at %s the tree exceeds %d MiB, %d entries or %d levels", name, maxTreeBytes>>20, maxEntries, maxDepth)
	}
	for child := range n.children {
		if n.children[child], err = d.copyOf(path.Join(name, child), depth+1, left); err != nil {
			return nil, err
		}
	}
	return n, nil
}

// read returns one entry. A directory's children have names only.
func (d *Dir) read(name string) (*node, error) {
	info, err := d.root.Lstat(name)
	if err != nil {
		return nil, err
	}
	n := &node{mode: info.Mode()}
	switch info.Mode().Type() {
	case fs.ModeDir:
		var names []string
		names, err = d.List(name)
		n.children = map[string]*node{}
		for _, child := range names {
			n.children[child] = nil
		}
	case fs.ModeSymlink:
		var target string
		target, err = d.root.Readlink(name)
		n.data = []byte(target)
	default:
		n.data, err = d.ReadFile(name)
	}
	return n, err
}

// Restore makes the tree equal to the snapshot again, and returns the names of the entries that differed.
// It leaves the others alone, so that the Gateway's file watchers stay attached.
func (d *Dir) Restore(snapshot Snapshot) (changed []string, err error) {
	if snapshot.top != nil {
		err = d.restore(snapshot.name, snapshot.top, &changed)
		return changed, err
	}
	if _, err := d.root.Lstat(snapshot.name); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return []string{snapshot.name}, d.Remove(snapshot.name)
}

func (d *Dir) restore(name string, want *node, changed *[]string) error {
	have, err := d.read(name)
	if err != nil || have.mode != want.mode || !bytes.Equal(have.data, want.data) {
		*changed = append(*changed, name)
		if err := d.replace(name, want); err != nil {
			return err
		}
		have = want
	}
	for child := range have.children {
		if want.children[child] == nil {
			*changed = append(*changed, path.Join(name, child))
			if err := d.Remove(path.Join(name, child)); err != nil {
				return err
			}
		}
	}
	for child, n := range want.children {
		if err := d.restore(path.Join(name, child), n, changed); err != nil {
			return err
		}
	}
	return nil
}

func (d *Dir) replace(name string, want *node) error {
	if err := d.Remove(name); err != nil {
		return err
	}
	switch want.mode.Type() {
	case fs.ModeSymlink:
		return d.root.Symlink(string(want.data), name)
	case fs.ModeDir:
		return errors.Join(d.root.Mkdir(name, 0o700), d.root.Chmod(name, want.mode))
	default:
		return errors.Join(d.Create(name, want.data, 0o600), d.root.Chmod(name, want.mode))
	}
}
