//go:build gateway && linux

package sandbox

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestAConfinedProgramHasOnlyWhatItsPolicyNames(t *testing.T) {
	s, err := Find(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	root := t.TempDir()
	for _, dir := range []string{"lab", "lab/server", "install", "install/home", "install/home/node", "outside"} {
		if err := os.CopyFS(filepath.Join(root, dir), os.DirFS("testdata")); err != nil {
			t.Fatal(err)
		}
	}
	policy := Policy{
		Write: []string{root + "/lab"}, Read: []string{root + "/install", root + "/install/home/node", root + "/absent", ""},
		Hide: []string{root + "/lab/server", root + "/install/home", ""},
	}
	for script, succeeds := range map[string]bool{
		"cat lab/file && echo more >> lab/file":   true,
		"cat install/file install/home/node/file": true,
		"cat install/home/file":                   false,
		"cat lab/server/file":                     false,
		"mv lab/server lab/other":                 false,
		"cat outside/file":                        false,
		"echo more >> install/file":               false,
		fmt.Sprint("kill -0 ", os.Getpid()):       false,
	} {
		argv := s.Command(policy, "/bin/sh", "-c", "cd "+root+" && "+script)
		if output, err := exec.CommandContext(t.Context(), argv[0], argv[1:]...).CombinedOutput(); (err == nil) != succeeds {
			t.Errorf("%s: %v: %s", script, err, output)
		}
	}
}

func TestFindSaysWhyThereIsNoSandbox(t *testing.T) {
	bin := t.TempDir()
	t.Setenv("PATH", bin)
	if _, err := Find(t.Context()); !strings.Contains(fmt.Sprint(err), "no bwrap") {
		t.Errorf("with no program: %v", err)
	}
	if err := os.WriteFile(filepath.Join(bin, "bwrap"), []byte("#!/bin/sh\necho no namespaces; exit 1\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	if _, err := Find(t.Context()); !strings.Contains(fmt.Sprint(err), "no namespaces") {
		t.Errorf("with one that fails: %v", err)
	}
}
