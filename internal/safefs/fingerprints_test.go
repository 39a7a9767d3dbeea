package safefs

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestFingerprintsDifferWithAnyChangeThatCounts(t *testing.T) {
	write := func(name, text string) func(string) error {
		return func(dir string) error { return os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600) }
	}
	long := strings.Repeat("a", maxHashedBytes)
	for name, c := range map[string]struct {
		change  func(dir string) error
		differs bool
	}{
		"other content":           {write("file", "b"), true},
		"a long file's end":       {write("long", long+"ab"), true},
		"a new file":              {write("new", ""), true},
		"a removed file":          {func(dir string) error { return os.Remove(filepath.Join(dir, "file")) }, true},
		"another mode":            {func(dir string) error { return os.Chmod(filepath.Join(dir, "file"), 0o700) }, true},
		"a link to nowhere":       {func(dir string) error { return os.Symlink("/nowhere", filepath.Join(dir, "link")) }, true},
		"the same content":        {write("file", "a"), false},
		"an empty directory":      {func(dir string) error { return os.Mkdir(filepath.Join(dir, "empty"), 0o700) }, false},
		"a database's bytes":      {write("database", sqliteHeader+"b"), false},
		"a file that is left out": {write("skipped", "b"), false},
	} {
		dir := t.TempDir()
		d, err := Open(dir)
		if err := errors.Join(err, write("file", "a")(dir), write("long", long+"a")(dir), write("database", sqliteHeader)(dir)); err != nil {
			t.Fatal(err)
		}
		skip := func(name string) bool { return name == "skipped" }
		before, beforeErr := d.Fingerprints(".", skip)
		changeErr := c.change(dir)
		after, afterErr := d.Fingerprints(".", skip)
		if err := errors.Join(beforeErr, changeErr, afterErr, d.Close()); err != nil || maps.Equal(before, after) == c.differs {
			t.Errorf("%s: got %v and then %v, %v", name, before, after, err)
		}
	}
}
