package catalog

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/clawqa/clawqa/internal/testing/upstreamtest"
)

func TestLaterSourceOverrides(t *testing.T) {
	c, err := Load(
		source("builtin", "index.yaml", "packs: {baseline: [a, b]}", "t/a.yaml", file("a", ""), "t/b.yaml", file("b", "")),
		source("sources[1].inline", "", file("a", "")))
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff([]Override{{ID: "a", Source: "sources[1].inline", Replaced: "builtin/t/a.yaml"}}, c.Overrides); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	got, err := c.Match(Selector{})
	if err != nil || len(got) != 2 || got[0].Source != "sources[1].inline" || got[1].ID != "b" {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestLoadRefusals(t *testing.T) {
	// Each file is small and within its own limits.
	swollen := source("cm")
	for i := range 120 {
		text := "x-a: &a [" + strings.Repeat("1,", 200) + "]\nx-b: [" + strings.Repeat("*a,", 90) + "]\n" + file(fmt.Sprint("s", i), "")
		swollen.Files = append(swollen.Files, File{Path: fmt.Sprint(i), Data: []byte(text)})
	}
	for want, s := range map[string]Source{
		`cm/b.yaml:3: scenario.id: duplicate id "a", first used at cm/a.yaml:3`: source("cm", "a.yaml", file("a", ""), "b.yaml", file("a", "")),

		"cm/b.yaml:1: a scenario file must be a map": source("cm", "a.yaml", file("a", ""), "b.yaml", "text"),
		"cm: holds no scenario file":                 source("cm", "README.md", "# hi"),
		"cm/index.yaml:1: packs.p: must be a list":   source("cm", "index.yaml", "packs: {p: a}"),
		"an index is never run as a scenario":        source("cm", "index.yaml", file("a", "")),
		"together are past the limit":                swollen,
	} {
		if _, err := Load(s); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestReadPaths(t *testing.T) {
	t.Chdir(t.TempDir())
	for path, text := range map[string]string{
		"qa/z.yml": file("z", ""), "qa/chat/deep/a.yaml": file("a", ""), "qa/index.yaml": "packs: {p: [z]}", ".own": file("own", ""),
		"qa/chat/index.yaml": "[", "qa/.draft.yaml": "[", "qa/.git/x.yaml": "[", "qa/notes.txt": "[", "empty/notes.txt": "",
	} {
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	s, err := ReadPaths("qa", "./qa/z.yml", ".own")
	if err != nil {
		t.Fatal(err)
	}
	c, err := Load(s)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, s := range c.Scenarios {
		got = append(got, s.Source+" "+s.Theme)
	}
	if diff := cmp.Diff([]string{"qa/chat/deep/a.yaml chat", "qa/z.yml ", ".own "}, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}

	if err := syscall.Mkfifo("qa/pipe.yaml", 0o600); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{"qa": "pipe.yaml is not a regular file", "empty": "holds no .yaml", "absent": "no such file"} {
		if _, err := ReadPaths(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", path, err, want)
		}
	}
}

func TestBuiltinBaselineRunsOnTheDefaultLane(t *testing.T) {
	c, err := Load(Builtin())
	if err != nil {
		t.Fatal(err)
	}
	selected, err := c.Select(Selector{}, mockLane)
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range selected {
		if s.SkipReason != "" || s.Scenario.Theme == "" {
			t.Errorf("%s: theme %q, skipped for %q", s.Scenario.Source, s.Scenario.Theme, s.SkipReason)
		}
	}
}

func TestUpstreamSampleLoads(t *testing.T) {
	table, err := os.ReadFile(upstreamtest.Path(t, "scenarios.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	dir := upstreamtest.Path(t, "scenarios")
	s, err := ReadPaths(dir)
	if err != nil {
		t.Fatal(err)
	}
	c, err := Load(s)
	if err != nil {
		t.Fatal(err)
	}
	want, got := map[string]string{}, map[string]string{}
	for _, row := range strings.Split(strings.TrimSpace(string(table)), "\n")[1:] {
		cells := strings.Split(row, "\t")
		want[cells[1]] = cells[0] + " " + cells[2]
	}
	for _, s := range c.Scenarios {
		got[s.ID] = strings.TrimPrefix(s.Source, dir+"/") + " " + string(s.Execution.Kind)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	for pack, size := range map[string]int{"observability": 2, "personal-agent": 6} {
		if members, err := c.Match(Selector{Packs: []string{pack}}); len(members) != size {
			t.Errorf("pack %s has %d scenarios, want %d: %v", pack, len(members), size, err)
		}
	}
}
