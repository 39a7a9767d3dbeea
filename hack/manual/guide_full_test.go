//go:build gateway && full

package manual

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/yuin/goldmark/ast"
)

// The first step's build is done here, outside the checkout. The last step needs a cluster, as hack/e2e has.
func TestTheFirstScenarioGoesAsTheGuideSays(t *testing.T) {
	guide, dir := readPage("docs/first-scenario.md"), t.TempDir()
	if output, err := exec.CommandContext(t.Context(), "go", "build", "-o", filepath.Join(dir, "bin", "clawqa"), repo).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	var quoted []string
	for _, span := range all[*ast.CodeSpan](guide.root) {
		quoted = append(quoted, guide.textOf(span))
	}
	name := quoted[slices.IndexFunc(quoted, func(text string) bool { return strings.HasSuffix(text, ".yaml") })]
	change := quoted[slices.IndexFunc(quoted, func(text string) bool { return strings.HasPrefix(text, "args:") }):]
	scenario := guide.blocks("yaml")[0].text
	save := func(text string) {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	save(scenario)

	// The trap lets the shell outlive Ctrl-C and give the command's exit code.
	shell := exec.CommandContext(t.Context(), "bash", "-ec", "trap : INT\n"+guide.blocks("sh")[1].text)
	shell.Dir, shell.Env = dir, append(os.Environ(), "PATH="+filepath.Join(dir, "bin")+":"+os.Getenv("PATH"))
	shell.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	pressCtrlC := func() error { return syscall.Kill(-shell.Process.Pid, syscall.SIGINT) }
	shell.Cancel, shell.WaitDelay = pressCtrlC, time.Minute
	lines := bufio.NewScanner(must(shell.StdoutPipe()))
	shell.Stderr = shell.Stdout
	if err := shell.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = shell.Wait() })
	expectRun := func(wants ...string) {
		t.Helper()
		var output string
		for lines.Scan() && !strings.Contains(lines.Text(), "Watching for saves") {
			output += lines.Text() + "\n"
		}
		t.Log(output)
		for _, want := range wants {
			if !strings.Contains(output, want) {
				t.Fatalf("the output lacks %q", want)
			}
		}
	}

	expectRun("0 errors, 0 warnings", "Passed: 1 of 1 passed")
	save(strings.Replace(scenario, change[0], change[1], 1))
	expectRun("Failed (ScenariosFailed)", "When do you open?", `expected a reply that includes "08:45"; the bot said "`)
	save(scenario)
	expectRun("Passed: 1 of 1 passed")
	if err := pressCtrlC(); err != nil {
		t.Fatal(err)
	}
	if err := shell.Wait(); err != nil {
		t.Errorf("after Ctrl-C on a pass: %v", err)
	}
}
