package safefs

import (
	"errors"
	"fmt"
	"path"
)

// Walk calls visit, in the order of their names, for each regular file, and with an error for any other entry
// but a directory that it can enter. It follows no link, and ends at visit's first error or past its limit on entries.
func (d *Dir) Walk(visit func(name string, err error) error) error {
	left := maxEntries
	var walk func(name string, depth int) error
	walk = func(name string, depth int) error {
		if left--; left < 0 {
			return fmt.Errorf("the tree has more than %d entries", maxEntries)
		}
		info, err := d.root.Lstat(name)
		switch {
		case err != nil || info.Mode().IsRegular():
			return visit(name, err)
		case !info.IsDir():
			return visit(name, errors.New("it is not a regular file"))
		case depth > maxDepth:
			return visit(name, fmt.Errorf("it is more than %d levels deep", maxDepth))
		}
		children, err := d.List(name)
		if err != nil {
			return visit(name, err)
		}
		for _, child := range children {
			if err := walk(path.Join(name, child), depth+1); err != nil {
				return err
			}
		}
		return nil
	}
	return walk(".", 0)
}

// Empty removes all that it can from a directory, which may be a mount point.
func Empty(dir string) error {
	d, err := Open(dir)
	if err != nil {
		return err
	}
	names, err := d.List(".")
	for _, name := range names {
		err = errors.Join(err, d.Remove(name))
	}
	return errors.Join(err, d.Close())
}
