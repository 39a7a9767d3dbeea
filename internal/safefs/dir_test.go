package safefs

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"syscall"
	"testing"
)

// newTree makes tree/{note,sub/deep,link} in a Dir, and a file outside it.
func newTree(t *testing.T) (d *Dir, in func(string) string, outside string) {
	t.Helper()
	root := t.TempDir()
	in = func(name string) string { return filepath.Join(root, "tree", name) }
	outside = filepath.Join(t.TempDir(), "deep")
	d, err := Open(root)
	must(t, err, os.MkdirAll(in("sub"), 0o700), write(in("note"), "note"), write(in("sub/deep"), "deep"),
		os.Symlink("sub", in("link")), write(outside, "outside"))
	t.Cleanup(func() { _ = d.Close() })
	return d, in, outside
}

func write(name, text string) error { return os.WriteFile(name, []byte(text), 0o600) }

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func TestReadFileRefusesWhatIsNoSmallFileInside(t *testing.T) {
	d, in, outside := newTree(t)
	must(t, syscall.Mkfifo(in("fifo"), 0o600), os.Symlink(outside, in("escape")), write(in("huge"), ""), os.Truncate(in("huge"), 1<<33))
	for _, name := range []string{"fifo", "escape", "huge", "sub"} {
		if data, err := d.ReadFile("tree/" + name); err == nil {
			t.Errorf("%s gave %d bytes", name, len(data))
		}
	}
	if _, err := d.List("tree/fifo"); err == nil {
		t.Error("a FIFO was listed")
	}
}

func TestRestoreUndoesDamageAndStaysInside(t *testing.T) {
	type in = func(string) string
	for name, damage := range map[string]func(in in, outside string) error{
		"edit":      func(in in, _ string) error { return write(in("note"), "nope") },
		"removal":   func(in in, _ string) error { return os.RemoveAll(in("sub")) },
		"mode":      func(in in, _ string) error { return os.Chmod(in("sub"), 0) },
		"new FIFO":  func(in in, _ string) error { return syscall.Mkfifo(in("sub/fifo"), 0o600) },
		"deep tree": func(in in, _ string) error { return os.MkdirAll(in(strings.Repeat("d/", 200)), 0o700) },
		"locked directory": func(in in, _ string) error {
			return errors.Join(os.Mkdir(in("d"), 0o700), write(in("d/f"), ""), os.Chmod(in("d"), 0))
		},
		"file becomes FIFO": func(in in, _ string) error {
			return errors.Join(os.Remove(in("note")), syscall.Mkfifo(in("note"), 0o600))
		},
		"file becomes link": func(in in, outside string) error {
			return errors.Join(os.Remove(in("note")), os.Symlink(outside, in("note")))
		},
		"file becomes hard link": func(in in, outside string) error {
			return errors.Join(os.Remove(in("note")), os.Link(outside, in("note")))
		},
		"directory becomes link": func(in in, outside string) error {
			return errors.Join(os.RemoveAll(in("sub")), os.Symlink(filepath.Dir(outside), in("sub")))
		},
		"root becomes link": func(in in, outside string) error {
			return errors.Join(os.RemoveAll(in("")), os.Symlink(filepath.Dir(outside), in("")))
		},
	} {
		t.Run(name, func(t *testing.T) {
			d, in, outside := newTree(t)
			before, err := d.Snapshot("tree")
			must(t, err, damage(in, outside))
			changed, err := d.Restore(before)
			must(t, err)
			after, err := d.Snapshot("tree")
			must(t, err)
			if len(changed) == 0 || !reflect.DeepEqual(before, after) {
				t.Errorf("changed %q; restored: %t", changed, reflect.DeepEqual(before, after))
			}
			if again, err := d.Restore(before); err != nil || len(again) > 0 {
				t.Errorf("a second restore changed %q, %v", again, err)
			}
			if data, err := os.ReadFile(outside); string(data) != "outside" {
				t.Errorf("the file outside now holds %q, %v", data, err)
			}
		})
	}
}

func TestSnapshotRefusesATreePastItsLimits(t *testing.T) {
	d, in, _ := newTree(t)
	must(t, os.MkdirAll(in(strings.Repeat("d/", maxDepth+1)), 0o700))
	if _, err := d.Snapshot("tree"); err == nil {
		t.Error("no error")
	}
}
