//go:build gateway && full

package cli

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"github.com/clawqa/clawqa/internal/testing/upstreamtest"
)

func expectProof(t *testing.T, exit int, args string, words ...string) {
	t.Helper()
	root := Root()
	var out bytes.Buffer
	root.SetOut(&out)
	root.SetArgs(append([]string{"prove", "--concurrency=1"}, strings.Fields(args)...))
	cmd, err := root.ExecuteContextC(t.Context())
	if t.Logf("%s%v", &out, err); exitCode(cmd, err) != exit {
		t.Errorf("exit code = %d, want %d", exitCode(cmd, err), exit)
	}
	for _, word := range words {
		if !strings.Contains(out.String(), word) {
			t.Errorf("the output lacks %q", word)
		}
	}
}

func TestProveNamesTheScenariosThatPassWhateverHappens(t *testing.T) {
	expectProof(t, 1, "testdata/prove",
		"Proven    reads-a-file (3 caught)\n",
		"Proven    silent-room (1 caught)\n",
		"Weak      any-reply (1 caught)\n          it passes with a wrong reply after line 13\n",
		"Weak      ignores-its-tool (2 caught)\n          it passes with tools that fail after line 13\n",
		"Unproven  resets-too-soon\n          it passes with a reply where none is due after line 14\n")
}

// With `false` taken for the end of a wait, this file passed with every reply wrong.
func TestOpenClawsTwentyTurnsFailOnWrongReplies(t *testing.T) {
	text, err := os.ReadFile(upstreamtest.Path(t, "scenarios/runtime/first-hour-20-turn.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	wrong := t.TempDir() + "/wrong.yaml"
	scripted := strings.Replace(string(text), "\nscenario:\n", "\nscenario:\n  mock: {rules: [{match: {prompt: marker check}, reply: WRONG}]}\n", 1)
	if err := os.WriteFile(wrong, []byte(scripted), 0o600); err != nil {
		t.Fatal(err)
	}
	expectProof(t, 1, wrong, "Failed    runtime-first-hour-20-turn\n          timed out after 60000ms")
}
