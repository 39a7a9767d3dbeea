package runner

import (
	"testing"

	"github.com/clawqa/clawqa/qa/supervisor"
)

func TestAPreloadKeepsTheUsersNodeOptions(t *testing.T) {
	r := &Runner{supervisor: &supervisor.Client{Hello: supervisor.Hello{InstallDir: "/my app", NodeOptions: "--max-old-space-size=900"}}}
	if env := r.transportEnv(); len(env) > 0 {
		t.Errorf("with no preload: %v", env)
	}
	r.lab.factory.Preloads = []string{"hook/preload.mjs"}
	const want = "--max-old-space-size=900 --import=file:///my%20app/dist/extensions/hook/preload.mjs"
	if got := r.transportEnv()["NODE_OPTIONS"]; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
