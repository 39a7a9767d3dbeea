package runner_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/clawqa/clawqa/internal/nodepkg"
	"github.com/clawqa/clawqa/qa/lab/runner"
	"github.com/clawqa/clawqa/qa/transport"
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
	factory := transport.Factory{Published: []transport.Plugin{{ID: "own", Package: "own"}, {ID: "other", Package: "other"}}}
	stage := func(version string) (string, error) {
		dir := t.TempDir()
		install := tree(map[string]string{"openclaw.mjs": "", "package.json": `{"version":"` + version + `"}`, "dist/extensions/own/index.js": "bundled"})
		if err := runner.StageBundled(dir, install, factory); err != nil {
			t.Fatal(err)
		}
		return filepath.Join(dir, "plugins"), runner.StagePublished(t.Context(), dir, store, factory)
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
	if err := runner.StageBundled(t.TempDir(), "/no/such/install", factory); err == nil || !strings.Contains(err.Error(), "/no/such/install") {
		t.Errorf("a wrong install directory gave %v", err)
	}
}
