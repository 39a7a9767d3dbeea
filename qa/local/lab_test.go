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
	empty := t.TempDir()
	for name, c := range map[string]struct{ onPath, inCache, openclaw, want string }{
		"no Node":               {openclaw: install, want: "there is no node"},
		"old Node":              {onPath: "v24.15.9", openclaw: install, want: "is v24.15.9"},
		"the cache's Node wins": {onPath: "v18.0.0", inCache: "v24.16.0", openclaw: install, want: "<nil>"},
		"a tag":                 {onPath: "v26.1.0", openclaw: "latest", want: `"latest" is neither a version`},
		"another directory":     {onPath: "v26.1.0", openclaw: empty, want: "not installed in " + empty},
		"npm fails":             {onPath: "v26.1.0", openclaw: "1.0.0", want: "no such version"},
	} {
		t.Run(name, func(t *testing.T) {
			bin, cache := t.TempDir(), t.TempDir()
			t.Setenv("PATH", bin)
			t.Setenv("CLAWQA_CACHE", cache)
			for dir, version := range map[string]string{bin: c.onPath, filepath.Join(cache, "node", "bin"): c.inCache} {
				if version != "" {
					must(t, os.MkdirAll(dir, 0o700),
						os.WriteFile(filepath.Join(dir, "node"), []byte("#!/bin/sh\necho "+version+" $0\n"), 0o700),
						os.WriteFile(filepath.Join(dir, "npm"), []byte("#!/bin/sh\necho no such version; exit 1\n"), 0o700))
				}
			}
			if _, err := local.Find(t.Context(), c.openclaw, t.Output()); !strings.Contains(fmt.Sprint(err), c.want) {
				t.Errorf("got %v, want %q", err, c.want)
			}
			if _, err := os.Stat(filepath.Join(cache, "openclaw", c.openclaw)); err == nil {
				t.Error("a failed install stays in the cache")
			}
		})
	}
}
