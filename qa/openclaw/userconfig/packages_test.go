package userconfig

import (
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestDependenciesAreThoseThatAPackageLacks(t *testing.T) {
	const manifest = `{"dependencies": {"a": "^1", "alias": "npm:b@^2", "openclaw": "*"}}`
	got := Dependencies(map[string][]byte{
		"plain/package.json":                  []byte(manifest),
		"marked/package.json":                 []byte("\ufeff" + manifest),
		"locked/package.json":                 []byte(manifest),
		"locked/package-lock.json":            []byte(`{"packages": {"node_modules/a": {"version": "1.4.0"}, "node_modules/alias": {"name": "b", "version": "2.1.0"}}}`),
		"bundled/package.json":                []byte(manifest),
		"bundled/node_modules/a/package.json": []byte(manifest),
		"only-the-sdk/package.json":           []byte(`{"dependencies": {"openclaw": "*"}}`),
		"broken/package.json":                 []byte(`{"dependencies": `),
	})
	wanted := map[string]string{"a": "^1", "alias": "npm:b@^2"}
	if diff := cmp.Diff(map[string]map[string]string{"plain": wanted, "marked": wanted, "locked": {"a": "1.4.0", "alias": "npm:b@^2"}}, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestAServerThatNpxWouldFetchRunsFromItsInstall(t *testing.T) {
	var c Config
	if err := json.Unmarshal([]byte(`{"mcp": {"servers": {
		"pinned": {"command": "/usr/bin/npx", "args": ["--yes", "@scope/server@1.2.3", "--root", "docs"]},
		"newest": {"command": "npx", "args": ["server"]},
		"file": {"command": "npx", "args": ["./tools/crm/server.js"]},
		"bare": {"command": "npx"}}}}`), &c.Settings); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(map[string][2]string{"pinned": {"@scope/server", "1.2.3"}, "newest": {"server", "latest"}}, c.FetchedServers()); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if !c.HasServerIn("tools/crm") || c.HasServerIn("tools/cr") || c.HasServerIn("docs") {
		t.Error("only tools/crm holds a server")
	}
	c.Installed.Servers = map[string]string{"pinned": "/cache/server"}
	c.useInstalledServers()
	if diff := cmp.Diff(object{"command": "/cache/server", "args": []any{"--root", "docs"}}, at(c.Settings, "mcp", "servers", "pinned")); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
