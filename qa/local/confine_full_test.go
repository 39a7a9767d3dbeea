//go:build gateway && full && linux

package local_test

import (
	"testing"

	"github.com/clawqa/clawqa/qa/local"
	"github.com/clawqa/clawqa/qa/local/sandbox"
)

func TestWithNoSandboxAPluginReachesEveryTarget(t *testing.T) {
	t.Setenv(sandbox.Variable, "off")
	const want = "abstract socket, compile cache, file to read, file to write, its own lab, loopback listener, process, socket, staged package"
	if got := reachedByAPlugin(t, local.Options{}); got != want {
		t.Errorf("it reached only: %s", got)
	}
}

func TestEgressOpensTheNetworkAndNoFile(t *testing.T) {
	if got := reachedByAPlugin(t, local.Options{Egress: true}); got != "abstract socket, its own lab, loopback listener" {
		t.Errorf("it reached: %s", got)
	}
}
