package safefs

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestRootsNeitherLeaveTheirDirectoriesNorHang(t *testing.T) {
	_, in, outside := newTree(t)
	roots := Roots{Dirs: []string{in("sub"), in("")}}
	must(t, syscall.Mkfifo(in("fifo"), 0o600), os.Symlink(outside, in("escape")), write(in("huge"), ""), os.Truncate(in("huge"), MaxRootsFile+1),
		// A root inside another is in the agent's reach.
		os.RemoveAll(in("sub")), os.Symlink(filepath.Dir(outside), in("sub")))
	for name, want := range map[string]error{
		outside: ErrOutside, "": ErrOutside, in("../other"): ErrOutside, in("fifo"): ErrNotRegular, in(""): syscall.EISDIR,
		in("escape"): nil, in("sub/deep"): nil, in("huge"): nil,
	} {
		if data, err := roots.ReadFile(name); err == nil || want != nil && !errors.Is(err, want) {
			t.Errorf("reading %q gave %d bytes and %v, want %v", name, len(data), err, want)
		}
	}
	for _, name := range []string{outside, in("escape"), in("sub/deep"), in("fifo")} {
		if roots.WriteFile(name, []byte("changed"), os.O_TRUNC, 0o600) == nil {
			t.Errorf("%s was written", name)
		}
	}
	if roots.Remove(in("sub/deep"), true) == nil || roots.Rename(in("note"), outside) == nil {
		t.Error("a file outside was removed or replaced")
	}
	if data, err := os.ReadFile(outside); string(data) != "outside" {
		t.Errorf("the file outside now holds %q, %v", data, err)
	}
}

func TestOnlyAListedLinkLeadsToAnotherRoot(t *testing.T) {
	_, in, outside := newTree(t)
	other := filepath.Dir(outside)
	must(t, os.Symlink(other, in("listed")), os.Symlink(other, in("planted")))
	roots := Roots{Dirs: []string{in(""), other}, Links: map[string]string{in("listed"): other}}
	if _, err := roots.ReadFile(in("planted/deep")); err == nil {
		t.Error("a planted link was followed")
	}
	if data, err := roots.ReadFile(in("listed/deep")); string(data) != "outside" {
		t.Errorf("the listed link gave %q, %v", data, err)
	}
	must(t, roots.Remove(in("listed"), true))
	if entries, err := roots.ReadDir(other); len(entries) != 1 {
		t.Errorf("removing the link left its target with %v, %v", entries, err)
	}
}
