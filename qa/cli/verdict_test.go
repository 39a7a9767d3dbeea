package cli

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/clawqa/clawqa/qa/report"
	"github.com/clawqa/clawqa/qa/report/artifact"
	"github.com/clawqa/clawqa/qa/verdict"
)

func TestTheExitCodeTellsAPassAFailureAndNoVerdictApart(t *testing.T) {
	for _, phase := range []verdict.Phase{verdict.Passed, verdict.Failed, verdict.Error, verdict.Cancelled, ""} {
		for _, allowed := range []bool{false, true} {
			var out, errOut strings.Builder
			cmd, output := &cobra.Command{}, outputOptions{}
			output.bind(cmd)
			output.format, output.allowFailures, output.outputDir = formatJSON, allowed, t.TempDir()
			cmd.SetOut(&out)
			cmd.SetErr(&errOut)
			if err := output.begin(cmd); err != nil {
				t.Fatal(err)
			}
			err := output.conclude(conclusion{Phase: phase, Message: "\x1b[2J\n::error::x"}, artifact.Files{report.SummaryFile: []byte(`{"a":1}`)})
			want := 2
			if phase == verdict.Passed || phase == verdict.Failed && allowed {
				want = 0
			} else if phase == verdict.Failed {
				want = 1
			}
			if exitCode(cmd, err) != want {
				t.Errorf("%s with --allow-failures=%t gave %v", phase, allowed, err)
			}
			var printed conclusion
			if err := json.Unmarshal([]byte(out.String()), &printed); err != nil || printed.Phase != phase || printed.Summary == nil {
				t.Errorf("standard output is not the verdict alone: %v\n%s", err, &out)
			}
			if all := out.String() + errOut.String(); strings.Contains(all, "\x1b") || strings.Contains(all, "\n::error") {
				t.Errorf("the message did not stay text: %q", all)
			}
		}
	}
}

func TestARunThatCannotStartExitsWithTwo(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	if err := errors.Join(os.WriteFile("bad.yaml", []byte("title: ["), 0o600), os.Mkdir("taken", 0o700), os.WriteFile("taken/scenarios", nil, 0o600)); err != nil {
		t.Fatal(err)
	}
	for args, want := range map[string]struct {
		code int
		says string
	}{
		"run --no-such-flag":                               {2, "unknown flag"},
		"run --watch":                                      {2, "needs --local"},
		"run --local -f absent.yaml":                       {2, "absent.yaml"},
		"run --local bad.yaml":                             {2, "invalid YAML"},
		"run --local bad.yaml --output-dir bad.yaml/below": {2, "the output directory bad.yaml/below cannot be written"},
		"run --kubeconfig absent --output-dir taken":       {2, "the output directory taken cannot be written"},
		"rerun a --kubeconfig absent --output-dir taken":   {2, "the output directory taken cannot be written"},
		"rerun":         {2, "arg"},
		"lint bad.yaml": {1, ""},
	} {
		var out strings.Builder
		root := Root()
		root.SetArgs(strings.Fields(args))
		root.SetOut(&out)
		root.SetErr(&out)
		if code := Execute(root); code != want.code || !strings.Contains(out.String(), want.says) {
			t.Errorf("%s exited with %d: %s", args, code, &out)
		}
	}
	if left, _ := os.ReadDir(dir); len(left) != 2 {
		t.Errorf("the runs left %v", left)
	}
}

func TestARunWhoseFilesCannotBeSavedIsNoPass(t *testing.T) {
	for phase, want := range map[verdict.Phase]int{verdict.Passed: 2, verdict.Failed: 1} {
		var out strings.Builder
		cmd, output := &cobra.Command{}, outputOptions{}
		output.bind(cmd)
		output.format, output.allowFailures, output.outputDir = formatJSON, true, t.TempDir()
		cmd.SetOut(&out)
		cmd.SetErr(&out)
		if err := errors.Join(output.begin(cmd), os.WriteFile(filepath.Join(output.outputDir, "scenarios"), nil, 0o600)); err != nil {
			t.Fatal(err)
		}
		files := artifact.Files{report.JUnitFile: []byte("<testsuites/>"), "scenarios/a/attempt-1/result.json": nil}
		err := output.conclude(conclusion{Phase: phase, unsaved: saveArtifacts(&out, output.outputDir, files)}, files)
		if exitCode(cmd, err) != want || strings.Contains(out.String(), "Passed") || !strings.Contains(out.String(), "not all saved") {
			t.Errorf("%s gave %v after %s", phase, err, &out)
		}
		if _, err := os.Stat(filepath.Join(output.outputDir, report.JUnitFile)); (err == nil) != (phase == verdict.Failed) {
			t.Errorf("after %s, the JUnit file: %v", phase, err)
		}
	}
}

func TestInitWritesASuiteThatCanRunAndOverwritesNothing(t *testing.T) {
	name := filepath.Join(t.TempDir(), "first.yaml")
	write := func() error {
		root := Root()
		root.SetArgs([]string{"init", name})
		root.SetOut(t.Output())
		return root.Execute()
	}
	if err := write(); err != nil {
		t.Fatal(err)
	}
	text, _ := os.ReadFile(name)
	written, err := readManifest(strings.NewReader(string(text)))
	if err != nil {
		t.Fatal(err)
	}
	if run, err := (runOptions{manifest: written}).localRun(nil); err != nil || len(run.Entries) != 2 {
		t.Errorf("got %d scenarios and %v", len(run.Entries), err)
	}
	if err := write(); !os.IsExist(err) {
		t.Errorf("a second init gave %v", err)
	}
}
