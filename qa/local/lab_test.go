package local_test

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/clawqa/clawqa/internal/testing/fakegateway"
	"github.com/clawqa/clawqa/internal/testing/labtest"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/local"
)

const installVariable = "CLAWQA_TEST_INSTALL"

// TestMain lets the test binary play a clawqa that is in the middle of a scenario.
func TestMain(m *testing.M) {
	if install := os.Getenv(installVariable); install != "" {
		if err := runUntilInterrupted(install); err != nil {
			fmt.Println(err)
		}
		return
	}
	m.Run()
}

func runUntilInterrupted(install string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	options := local.Options{}
	if err := json.Unmarshal([]byte(install), &options.Install); err != nil {
		return err
	}
	lab, err := local.Open(ctx, options)
	if err != nil {
		return err
	}
	outcome, err := lab.Run(ctx, labapi.Attempt{Definition: `
title: Wait
scenario: {id: wait, surface: dm}
flow: {steps: [{name: waiting, actions: [{call: sleep, args: [100000]}]}]}`}, func(step string) { fmt.Println(step) })
	fmt.Println(outcome.Result.Message)
	return errors.Join(err, lab.Close())
}

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

// processesBelow returns the live descendants of a process.
func processesBelow(t *testing.T, root int) (found []int) {
	t.Helper()
	parents := liveProcesses(t)
	for pid := range parents {
		for up := parents[pid]; up > 1; up = parents[up] {
			if up == root {
				found = append(found, pid)
			}
		}
	}
	return found
}

// liveProcesses maps each process that is no zombie to its parent.
func liveProcesses(t *testing.T) map[int]int {
	t.Helper()
	table, err := exec.Command("ps", "-A", "-o", "pid=,ppid=,stat=").Output()
	if errors.Is(err, exec.ErrNotFound) {
		t.Skip("needs ps")
	}
	must(t, err)
	parents := map[int]int{}
	for line := range strings.Lines(string(table)) {
		var pid, parent int
		var state string
		if _, err := fmt.Sscan(line, &pid, &parent, &state); err == nil && state[0] != 'Z' {
			parents[pid] = parent
		}
	}
	return parents
}

// checkSignalLeavesNothing signals the whole process group of a run, as a terminal does.
func checkSignalLeavesNothing(t *testing.T, install local.Install, sig syscall.Signal) {
	t.Helper()
	tmp, err := os.MkdirTemp("", "run-")
	must(t, err)
	defer func() { _ = os.RemoveAll(tmp) }()
	encoded, err := json.Marshal(install)
	run := exec.CommandContext(t.Context(), os.Args[0])
	run.Env = append(os.Environ(), installVariable+"="+string(encoded), "TMPDIR="+tmp)
	run.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	stdout, pipeErr := run.StdoutPipe()
	must(t, err, pipeErr, run.Start())
	if line, _ := bufio.NewReader(stdout).ReadString('\n'); line != "waiting\n" {
		t.Fatalf("the run says %q", line)
	}
	family := processesBelow(t, run.Process.Pid)
	if files, _ := os.ReadDir(tmp); len(family) < 2 || len(files) == 0 {
		t.Fatalf("the run has only the processes %v and the files %v", family, files)
	}
	must(t, syscall.Kill(-run.Process.Pid, sig))
	_ = run.Wait()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(20 * time.Millisecond) {
		live := liveProcesses(t)
		family = slices.DeleteFunc(family, func(pid int) bool { _, alive := live[pid]; return !alive })
		files, _ := os.ReadDir(tmp)
		if len(family)+len(files) == 0 {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("the processes %v and the files %v are left", family, files)
		}
	}
}

func fakeInstall(t *testing.T) local.Install {
	t.Helper()
	dir, node := fakegateway.Install(t)
	return local.Install{Dir: dir, Node: node, Cache: t.TempDir()}
}

func TestSignalledRunLeavesNothing(t *testing.T) {
	for _, sig := range []syscall.Signal{syscall.SIGINT, syscall.SIGKILL} {
		t.Run(sig.String(), func(t *testing.T) { checkSignalLeavesNothing(t, fakeInstall(t), sig) })
	}
}

func TestGatewayGetsNoneOfTheUsersEnvironment(t *testing.T) {
	t.Setenv("USERS_OWN", "leaked")
	lab := labtest.Open(t, local.Options{Install: fakeInstall(t), Env: []string{"ASKED_FOR=given"}})
	seen := lab.MustPass(t, `
title: Environment
scenario: {id: environment, surface: dm}
flow:
  steps:
    - name: prints it
      actions: [{call: qaImport, args: ["node:child_process"], saveAs: child}, {assert: "child.spawnSync('env').status === 0"}]
      detailsExpr: child.spawnSync('env', [], {encoding:'utf8'}).stdout`).Result.Steps[0].Details
	if strings.Contains(seen, "USERS_OWN") || !strings.Contains(seen, "ASKED_FOR=given") || !strings.Contains(seen, "\nHOME="+lab.Dir) && !strings.HasPrefix(seen, "HOME="+lab.Dir) {
		t.Errorf("the environment is:\n%s", seen)
	}
}

func TestLabsShareOneStagedCopyAndLeaveTheInstallAlone(t *testing.T) {
	install := fakeInstall(t)
	copies := func() []string {
		found, _ := filepath.Glob(filepath.Join(install.Cache, "staged", "*", "node_modules", "openclaw", "dist", "extensions", "qa-channel"))
		return found
	}
	const passes = "{title: t, scenario: {id: t, surface: dm}, flow: {steps: [{name: s, actions: [{assert: env.gateway.pid > 1}]}]}}"
	t.Run("at once", func(t *testing.T) {
		for range 3 {
			t.Run("lab", func(t *testing.T) {
				t.Parallel()
				labtest.Open(t, local.Options{Install: install}).MustPass(t, passes)
			})
		}
	})
	if files, _ := os.ReadDir(install.Dir); len(files) != 2 || len(copies()) != 1 {
		t.Fatalf("the install holds %v, and the cache %v", files, copies())
	}

	// Each rebuild gets a copy of its own. Old ones go, unless a lab still runs from them.
	first := copies()[0]
	labtest.Open(t, local.Options{Install: install})
	for build := range 7 {
		must(t, os.WriteFile(filepath.Join(install.Dir, fmt.Sprint("build", build)), nil, 0o600))
		must(t, labtest.Open(t, local.Options{Install: install}).Close())
	}
	if got := copies(); len(got) != 6 || !slices.Contains(got, first) {
		t.Errorf("the cache holds %v, want the first and five more", got)
	}
}

func TestFindSaysWhatIsWrong(t *testing.T) {
	install, _ := fakegateway.Install(t)
	empty, bin, cache := t.TempDir(), t.TempDir(), t.TempDir()
	t.Setenv("PATH", bin)
	t.Setenv("CLAWQA_CACHE", cache)
	const npm = `#!/bin/sh
[ $1 = view ] && echo '{"latest": "2026.9.7", "beta": "2026.10.1-beta.1"}' && exit
echo no such version; exit 1
`
	must(t, os.WriteFile(filepath.Join(bin, "node"), []byte("#!/bin/sh\necho v26.1.0 $0\n"), 0o700), os.WriteFile(filepath.Join(bin, "npm"), []byte(npm), 0o700))
	for openclaw, want := range map[string]string{
		install:     "<nil>",
		empty:       "not installed in " + empty,
		"1.0.0":     "no such version",
		"latest":    "install openclaw@2026.9.7:",
		"lastest":   "the tags of openclaw are beta, latest",
		"^2026.9":   "neither a version",
		"2026.5.27": "the oldest that clawqa can run is 2026.5.28",
	} {
		if _, err := local.Find(t.Context(), openclaw, t.Output()); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %q", openclaw, err, want)
		}
	}
	if left, _ := filepath.Glob(filepath.Join(cache, "openclaw", "[0-9]*")); len(left) > 0 {
		t.Errorf("failed installs stay in the cache: %s", left)
	}
}
