package safefs

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"
)

// maxLargeDir bounds a directory of a tree that stays on disk, such as a real bot's sessions.
const maxLargeDir = 1_000_000

// Visit calls visit for top and each entry below it, a directory before its entries. It follows no link, and holds only
// one directory's names at a time. visit may return fs.SkipDir.
func (d *Dir) Visit(ctx context.Context, top string, visit func(name string, info fs.FileInfo) error) error {
	if strings.Count(top, "/") > maxDepth {
		return fmt.Errorf("the tree is more than %d levels deep", maxDepth)
	}
	info, err := d.root.Lstat(top)
	if err = errors.Join(context.Cause(ctx), err); err == nil {
		err = visit(top, info)
	}
	if errors.Is(err, fs.SkipDir) {
		return nil
	} else if err != nil || !info.IsDir() {
		return err
	}
	entries, err := d.readDir(top, maxLargeDir)
	for i := 0; err == nil && i < len(entries); i++ {
		err = d.Visit(ctx, path.Join(top, entries[i].Name()), visit)
	}
	return err
}

// Copy makes to a copy of the tree at from, with its files' modes and times. Sockets and pipes are left out.
func (d *Dir) Copy(ctx context.Context, from, to string) error {
	return d.Visit(ctx, from, func(name string, info fs.FileInfo) error {
		target := to + strings.TrimPrefix(name, from)
		switch info.Mode().Type() {
		case fs.ModeDir:
			return d.root.Mkdir(target, info.Mode().Perm()|0o700)
		case fs.ModeSymlink:
			link, err := d.root.Readlink(name)
			if err != nil {
				return err
			}
			return d.root.Symlink(link, target)
		case 0:
			source, err := d.openRegular(name, os.O_RDONLY, 0)
			if err != nil {
				return err
			}
			return errors.Join(d.Stream(target, info, source), source.Close())
		}
		return nil
	})
}

// Stream writes a new file of any size, with the mode and the time of like, and its directory if that is missing.
func (d *Dir) Stream(name string, like fs.FileInfo, content io.Reader) error {
	if err := d.root.MkdirAll(path.Dir(name), 0o700); err != nil {
		return err
	}
	file, err := d.openRegular(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, like.Mode().Perm()|0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close(), d.root.Chtimes(name, like.ModTime(), like.ModTime()))
}

// Head returns up to the first size bytes of a regular file.
func (d *Dir) Head(name string, size int64) ([]byte, error) {
	file, err := d.openRegular(name, os.O_RDONLY, 0)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return io.ReadAll(io.LimitReader(file, size))
}

// Move gives a tree another name, in place of whatever has that.
func (d *Dir) Move(from, to string) error {
	if err := errors.Join(d.Remove(to), d.root.MkdirAll(path.Dir(to), 0o700)); err != nil {
		return err
	}
	return d.root.Rename(from, to)
}

// Replace writes a file in place of whatever has its name.
func (d *Dir) Replace(name string, data []byte, mode fs.FileMode) error {
	if err := d.Remove(name); err != nil {
		return err
	}
	return d.Create(name, data, mode)
}

// IsDatabase says whether a file that starts so is an SQLite database.
func IsDatabase(start []byte) bool { return strings.HasPrefix(string(start), sqliteHeader) }
