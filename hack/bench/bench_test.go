package main

import (
	"bufio"
	"os"
	"strings"
	"testing"

	"github.com/prometheus/procfs"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/run/prepare"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
)

func TestTheChatsAreTwentyScenariosThatShareALab(t *testing.T) {
	dir := t.TempDir()
	for _, c := range chats {
		if _, err := c.save(dir); err != nil {
			t.Fatal(err)
		}
	}
	source, err := catalog.ReadPaths(dir)
	if err != nil {
		t.Fatal(err)
	}
	run, refusal := prepare.Suite(&v1alpha1.QASuiteSpec{}, []catalog.Source{source})
	if refusal != nil || len(run.Entries) != 20 {
		t.Fatalf("got %d scenarios, refusal %v", len(run.Entries), refusal)
	}
	for _, entry := range run.Entries {
		if entry.Isolated || entry.SkipReason != "" || entry.Setup != run.Entries[0].Setup {
			t.Errorf("%s does not share the lab: %+v", entry.Scenario.ID, entry)
		}
	}
}

func TestOnlyAPassIsASampleOfAWatch(t *testing.T) {
	lines := bufio.NewScanner(strings.NewReader("Passed: 1 passed\nWatching for saves.\nFailed (StepFailed): 1 failed\nWatching for saves.\n"))
	for i, wantPass := range []bool{true, false, false} {
		if _, err := awaitPass(lines); (err == nil) != wantPass {
			t.Errorf("run %d: got %v", i+1, err)
		}
	}
}

func TestTheGatewayIsAllBelowTheSupervisor(t *testing.T) {
	supervisor := procfs.ProcStat{PID: 1, UTime: 9000, CUTime: 100, RSS: 9000}
	got := below(supervisor, map[int][]procfs.ProcStat{
		1: {{PID: 2, UTime: 150, STime: 50, CSTime: 400, RSS: 10}},
		2: {{PID: 3, UTime: 800, RSS: 20}},
		7: {{PID: 8, UTime: 9000, RSS: 9000}},
	})
	if want := (usage{cpu: 15, peak: uint64(30 * os.Getpagesize())}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
