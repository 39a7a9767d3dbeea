package stage

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"testing/fstest"

	"github.com/clawqa/clawqa/internal/nodepkg"
)

func TestAPluginComesFromTheGatewaysImageOrElseFromOneMadeForItsVersion(t *testing.T) {
	tree := func(files map[string]string) string {
		dir, contents := t.TempDir(), fstest.MapFS{}
		for name, text := range files {
			contents[name] = &fstest.MapFile{Data: []byte(text)}
		}
		if err := os.CopyFS(dir, contents); err != nil {
			t.Fatal(err)
		}
		return dir
	}
	store := nodepkg.Store{Root: tree(map[string]string{
		"own@1.0.0/node_modules/own/index.js":                      "published",
		"other@1.0.0/node_modules/other/index.js":                  "published",
		"other@1.0.0/node_modules/other/node_modules/dep/index.js": "dependency",
	})}
	wanted := []Plugin{{ID: "own", Package: "own"}, {ID: "other", Package: "other"}}
	stage := func(version string) (string, error) {
		dir := t.TempDir()
		install := tree(map[string]string{"openclaw.mjs": "", "package.json": `{"version":"` + version + `"}`, "dist/extensions/own/index.js": "bundled"})
		if err := Volume(dir).AddBundled(install, wanted); err != nil {
			t.Fatal(err)
		}
		return filepath.Join(dir, "plugins"), Volume(dir).AddPublished(t.Context(), store, "", wanted)
	}

	plugins, err := stage("1.0.0")
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{"own/index.js": "bundled", "other/index.js": "published", "other/node_modules/dep/index.js": "dependency"} {
		if got, err := os.ReadFile(filepath.Join(plugins, name)); string(got) != want {
			t.Errorf("%s is %q, want %q: %v", name, got, want, err)
		}
	}
	if link, err := os.Readlink(filepath.Join(plugins, "other/node_modules")); err != nil || strings.HasPrefix(link, plugins) || filepath.Base(link) != "node_modules" {
		t.Errorf("the dependencies are at %q: %v", link, err)
	}

	if _, err := stage("2.0.0"); err == nil || !strings.Contains(err.Error(), "other@2.0.0") || !strings.Contains(err.Error(), "pluginsImage") {
		t.Errorf("a plugins image for another version gave %v", err)
	}
	if err := Volume(t.TempDir()).AddBundled("/no/such/install", wanted); err == nil || !strings.Contains(err.Error(), "/no/such/install") {
		t.Errorf("a wrong install directory gave %v", err)
	}
}

func TestStagedFilesAreNotWorldWritableWhateverTheUmask(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0))
	program, plugins := filepath.Join(t.TempDir(), "clawqa-init"), fstest.MapFS{"own/lib/index.js": {}}
	dir := t.TempDir()
	// An init container that is restarted stages twice.
	add := func() error { return Volume(dir).AddOwn([]string{program}, plugins, []string{"own"}) }
	if err := errors.Join(os.WriteFile(program, nil, 0o700), add(), add()); err != nil {
		t.Fatal(err)
	}
	modes := map[string]fs.FileMode{}
	if err := filepath.Walk(dir, func(name string, info fs.FileInfo, err error) error {
		if err == nil && name != dir {
			modes[strings.TrimPrefix(name, dir)] = info.Mode().Perm()
		}
		return err
	}); err != nil {
		t.Fatal(err)
	}
	for name, mode := range modes {
		if mode != 0o755 && mode != 0o644 {
			t.Errorf("%s has mode %s", name, mode)
		}
	}
	if modes["/bin/clawqa-init"] != 0o755 || modes["/plugins/own/lib/index.js"] == 0 {
		t.Errorf("staged %v", modes)
	}
}
