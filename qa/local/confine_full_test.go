//go:build gateway && full && linux

package local_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/local"
	"github.com/clawqa/clawqa/qa/local/sandbox"
)

// patchedIn loads the plugin by a patch, since a lab that is not confined turns off a user's plugins.
func patchedIn(t *testing.T, options local.Options) local.Options {
	t.Helper()
	dir, err := filepath.Abs(filepath.Join("testdata", "prying-plugin"))
	must(t, err)
	options.ConfigPatch = fmt.Sprintf("plugins: {allow: [prying], load: {paths: [%q]}}", dir)
	options.Inputs = labapi.Inputs{labapi.InputConfig: fmt.Appendf(nil, `{"plugins": [{"id": "prying", "path": %q}]}`, dir)}
	return options
}

func TestWithNoSandboxAPluginReachesEveryTarget(t *testing.T) {
	t.Setenv(sandbox.Variable, "off")
	const want = "abstract socket, compile cache, file to read, file to write, its own lab, loopback listener, process, socket, staged package"
	if got := reachedByAPlugin(t, patchedIn(t, local.Options{})); got != want {
		t.Errorf("it reached only: %s", got)
	}
}

func TestEgressOpensTheNetworkAndNoFile(t *testing.T) {
	if got := reachedByAPlugin(t, patchedIn(t, local.Options{Egress: true})); got != "abstract socket, its own lab, loopback listener" {
		t.Errorf("it reached: %s", got)
	}
}
