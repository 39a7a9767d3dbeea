package safefs

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"
)

// The most that one call of Roots reads or writes.
const (
	MaxRootsFile    = 32 << 20
	maxRootsEntries = 100_000
)

// ErrOutside is the refusal of a path that is in none of the directories.
var ErrOutside = errors.New("outside the state, checkout and output directories")

// Roots is a file system of a few directories, by absolute paths. It is safe for concurrent use.
type Roots struct {
	Dirs []string
	// Links maps the path of each symlink that may lead from one root to another to its target.
	Links map[string]string
}

// in calls op with the root that holds name. With follow, a name that is one of Links means its target.
func in[T any](f Roots, name string, follow bool, op func(root *os.Root, rel string) (T, error)) (T, error) {
	var none T
	name = filepath.Clean(name)
	for link, target := range f.Links {
		if rel, ok := below(link, name); ok && (follow || rel != ".") {
			name = filepath.Join(target, rel)
		}
	}
	// The outermost root wins: the path of an inner one could have been replaced by a symlink.
	for _, dir := range slices.Sorted(slices.Values(f.Dirs)) {
		rel, ok := below(dir, name)
		if !ok {
			continue
		}
		root, err := os.OpenRoot(dir)
		if err != nil {
			return none, err
		}
		result, err := op(root, rel)
		return result, errors.Join(err, root.Close())
	}
	return none, ErrOutside
}

func (f Roots) do(name string, follow bool, op func(root *os.Root, rel string) error) error {
	_, err := in(f, name, follow, func(root *os.Root, rel string) (any, error) { return nil, op(root, rel) })
	return err
}

func below(dir, name string) (string, bool) {
	rel, err := filepath.Rel(dir, name)
	return rel, err == nil && filepath.IsLocal(rel)
}

// ReadFile returns a regular file's content.
func (f Roots) ReadFile(name string) ([]byte, error) {
	return in(f, name, true, func(root *os.Root, rel string) ([]byte, error) { return (&Dir{root}).readFile(rel, MaxRootsFile) })
}

// WriteFile creates or opens a regular file with flag, such as os.O_TRUNC, and writes data.
func (f Roots) WriteFile(name string, data []byte, flag int, perm fs.FileMode) error {
	if len(data) > MaxRootsFile {
		return tooLarge(name, MaxRootsFile)
	}
	return f.do(name, true, func(root *os.Root, rel string) error { return (&Dir{root}).writeFile(rel, data, flag, perm) })
}

// ReadDir returns a directory's entries, sorted by name.
func (f Roots) ReadDir(name string) ([]fs.DirEntry, error) {
	return in(f, name, true, func(root *os.Root, rel string) ([]fs.DirEntry, error) {
		return (&Dir{root}).readDir(rel, maxRootsEntries)
	})
}

// Stat describes a file, following symlinks that stay in its root.
func (f Roots) Stat(name string) (fs.FileInfo, error) { return in(f, name, true, (*os.Root).Stat) }

// Lstat describes a file or a symlink itself.
func (f Roots) Lstat(name string) (fs.FileInfo, error) { return in(f, name, false, (*os.Root).Lstat) }

// Readlink returns a symlink's target.
func (f Roots) Readlink(name string) (string, error) { return in(f, name, false, (*os.Root).Readlink) }

// Mkdir makes a directory, and with parents those above it.
func (f Roots) Mkdir(name string, parents bool, perm fs.FileMode) error {
	return f.do(name, true, func(root *os.Root, rel string) error {
		if parents {
			return root.MkdirAll(rel, perm)
		}
		return root.Mkdir(rel, perm)
	})
}

// Remove removes a file, a symlink or an empty directory, or with recursive a whole tree.
func (f Roots) Remove(name string, recursive bool) error {
	return f.do(name, false, func(root *os.Root, rel string) error {
		if _, err := root.Lstat(rel); err != nil || !recursive {
			return root.Remove(rel)
		}
		return root.RemoveAll(rel)
	})
}

// Rename moves a file within one root.
func (f Roots) Rename(from, to string) error {
	return f.do(from, false, func(root *os.Root, rel string) error {
		target, ok := below(root.Name(), to)
		if !ok {
			return syscall.EXDEV
		}
		return root.Rename(rel, target)
	})
}

// Symlink makes name a symlink to target.
func (f Roots) Symlink(target, name string) error {
	return f.do(name, false, func(root *os.Root, rel string) error { return root.Symlink(target, rel) })
}

// Chmod sets a file's permissions.
func (f Roots) Chmod(name string, mode fs.FileMode) error {
	return f.do(name, true, func(root *os.Root, rel string) error { return root.Chmod(rel, mode) })
}

// Chtimes sets a file's access and modification times.
func (f Roots) Chtimes(name string, accessed, modified time.Time) error {
	return f.do(name, true, func(root *os.Root, rel string) error { return root.Chtimes(rel, accessed, modified) })
}
