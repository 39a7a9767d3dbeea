package artifact

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// probeBytes is less than the reports of the smallest run.
const probeBytes = 16 << 10

// Save writes files below dir, each whole or not at all, and refuses a name that leads out of it.
// It writes all that it can, those at the top first, and returns the first error.
func Save(dir string, files Files) error {
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	for _, name := range slices.SortedFunc(maps.Keys(files), func(a, b string) int {
		return cmp.Or(strings.Count(a, "/")-strings.Count(b, "/"), strings.Compare(a, b))
	}) {
		if writeErr := replace(root, name, files[name]); writeErr != nil && err == nil {
			err = fmt.Errorf("save %s in %s: %w", name, dir, writeErr)
		}
	}
	return err
}

func temporaryName() string { return ".clawqa-" + rand.Text() }

func replace(root *os.Root, name string, data []byte) error {
	if err := root.MkdirAll(path.Dir(name), 0o750); err != nil {
		return err
	}
	temporary := path.Join(path.Dir(name), temporaryName())
	err := root.WriteFile(temporary, data, 0o640)
	if err == nil {
		err = root.Rename(temporary, name)
	}
	if err != nil {
		_ = root.Remove(temporary)
	}
	return err
}

// CheckDir tries what Save will do in dir, and leaves nothing behind.
func CheckDir(dir string) error {
	probes, made := Files{}, []string{}
	for _, below := range []string{"scenarios", "labs", "."} {
		name := path.Join(below, temporaryName())
		probes[name], made = make([]byte, probeBytes), append(made, filepath.Join(dir, name))
		for parent := filepath.Join(dir, below); ; parent = filepath.Dir(parent) {
			if _, err := os.Lstat(parent); !errors.Is(err, fs.ErrNotExist) || parent == filepath.Dir(parent) {
				break
			}
			made = append(made, parent)
		}
	}
	err := Save(dir, probes)
	for _, name := range made {
		_ = os.Remove(name) // A directory that is not empty yet comes again.
	}
	if err == nil {
		return nil
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return fmt.Errorf("the output directory %s cannot be written: %w", dir, err)
}
