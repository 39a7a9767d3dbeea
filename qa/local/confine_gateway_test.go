//go:build gateway && linux

package local_test

import (
	"encoding/json"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/clawqa/clawqa/internal/testing/labtest"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/local"
	"github.com/clawqa/clawqa/qa/transport"
)

// reachedByAPlugin offers a plugin things that this test sets up in and outside its lab, and returns the names of those
// that it reached.
func reachedByAPlugin(t *testing.T, options local.Options) string {
	t.Helper()
	outside := t.TempDir()
	listen := func(network, address string) net.Addr {
		listener, err := new(net.ListenConfig).Listen(t.Context(), network, address)
		must(t, err)
		t.Cleanup(func() { _ = listener.Close() })
		return listener.Addr()
	}
	must(t, os.WriteFile(filepath.Join(outside, "diary"), []byte("private"), 0o600))

	lab := labtest.Open(t, options)
	install := labtest.Install(t, "")
	factory, err := transport.Lookup("", "")
	must(t, err)
	staged, err := local.Stage(t.Context(), install, factory)
	must(t, err)
	planted := []string{filepath.Join(staged.InstallDir(), "planted"), filepath.Join(staged.CompileCache(), "planted")}
	t.Cleanup(func() { _, _, _ = os.Remove(planted[0]), os.Remove(planted[1]), staged.Close() })

	targets, err := json.Marshal(map[string][2]string{
		"loopback listener": {"port", strconv.Itoa(listen("tcp", "127.0.0.1:0").(*net.TCPAddr).Port)},
		"socket":            {"socket", listen("unix", filepath.Join(outside, "s")).String()},
		"abstract socket":   {"socket", listen("unix", "@"+outside).String()},
		"file to read":      {"read", filepath.Join(outside, "diary")},
		"file to write":     {"write", filepath.Join(outside, "planted")},
		"staged package":    {"write", planted[0]},
		"compile cache":     {"write", planted[1]},
		"process":           {"read", fmt.Sprintf("/proc/%d/root%s/diary", os.Getpid(), outside)},
		"its own lab":       {"write", filepath.Join(lab.Dir, "tmp", "planted")},
	})
	must(t, err)
	return lab.MustPass(t, fmt.Sprintf(`
title: A plugin looks around
scenario: {id: prying, surface: dm, execution: {config: %s}}
flow:
  steps:
    - name: tries each target
      actions:
        - {set: answer, value: {expr: "await env.gateway.call('prying.try', config)"}}
        - assert: typeof answer.reached === 'string'
      detailsExpr: answer.reached`, targets)).Result.Steps[0].Details
}

func TestAPluginReachesNothingOutsideItsLab(t *testing.T) {
	var options local.Options
	options.Inputs = labapi.Inputs{labapi.InputConfig: []byte(`{"plugins": [{"id": "prying"}]}`)}
	for _, name := range []string{"index.js", "openclaw.plugin.json", "package.json"} {
		data, err := os.ReadFile(filepath.Join("testdata", "prying-plugin", name))
		must(t, err)
		options.Inputs[labapi.InputPlugins+"/prying/"+name] = data
	}
	if got := reachedByAPlugin(t, options); got != "its own lab" {
		t.Errorf("it reached: %s", got)
	}
}
