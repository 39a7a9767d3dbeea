package safefs

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"
)

// Database is the fingerprint of every SQLite database, whose bytes change while its rows do not.
const Database = "an SQLite database"

// Link starts the fingerprint of a symbolic link.
const Link = "a link to "

const (
	sqliteHeader = "SQLite format 3\x00"
	// maxHashedBytes of a file are read. A longer one is also known by its size and time.
	maxHashedBytes = 256 << 10
)

// Fingerprints returns a text for each entry of the tree at top, which differs if the entry does. It leaves out
// directories, and what skip names with all that is below it. It follows no link.
func (d *Dir) Fingerprints(top string, skip func(name string) bool) (map[string]string, error) {
	prints, left := map[string]string{}, maxEntries
	var visit func(name string) error
	visit = func(name string) error {
		if skip(name) {
			return nil
		}
		if left--; left < 0 || strings.Count(name, "/") > maxDepth {
			return fmt.Errorf("at %s the tree exceeds %d entries or %d levels", name, maxEntries, maxDepth)
		}
		text, children, err := d.fingerprint(name)
		if errors.Is(err, fs.ErrNotExist) {
			return nil // It has gone since its directory was listed.
		}
		if text != "" {
			prints[name] = text
		}
		for _, child := range children {
			if err == nil {
				err = visit(path.Join(name, child))
			}
		}
		return err
	}
	return prints, visit(top)
}

func (d *Dir) fingerprint(name string) (text string, children []string, err error) {
	info, err := d.root.Lstat(name)
	switch {
	case err != nil:
		return "", nil, err
	case info.IsDir():
		children, err = d.List(name)
		return "", children, err
	case info.Mode().Type() == fs.ModeSymlink:
		target, err := d.root.Readlink(name)
		return Link + target, nil, err
	case !info.Mode().IsRegular():
		return info.Mode().String(), nil, nil
	}
	file, err := d.openRegular(name, os.O_RDONLY, 0)
	if err != nil {
		return "", nil, err
	}
	defer func() { _ = file.Close() }()
	start, err := io.ReadAll(io.LimitReader(file, maxHashedBytes))
	if IsDatabase(start) {
		return Database, nil, err
	}
	text = fmt.Sprintf("%s %x", info.Mode(), sha256.Sum256(start))
	if info.Size() > maxHashedBytes {
		text += fmt.Sprintf(" %d %d", info.Size(), info.ModTime().UnixNano())
	}
	return text, nil, err
}
