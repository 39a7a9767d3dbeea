//go:build gateway && conformance

package conformance

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"runtime"
	"slices"
	"testing"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/run/prepare"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/verdict"
)

// The baseline pack runs under Auto in each of these ways, 20 times in all.
const (
	shuffledRuns = 3
	hoggedRuns   = 5
	plainRuns    = 12
)

func TestStabilityOfTheBaselinePack(t *testing.T) {
	auto := baselinePack(t, v1alpha1.IsolationAuto)
	t.Run("per-scenario", baselinePack(t, v1alpha1.IsolationPerScenario).keeping(auto.canShare).check)
	auto.checkShuffled(t)
	for n := range hoggedRuns {
		t.Run(fmt.Sprintf("hogged-%d", n+1), func(t *testing.T) {
			hogEveryCore(t)
			auto.check(t)
		})
	}
	for n := range plainRuns {
		t.Run(fmt.Sprintf("plain-%02d", n+1), auto.check)
	}
}

func TestStabilityOfThePortableFiles(t *testing.T) {
	portable := readPortable(t)
	auto := selectUpstream(t, v1alpha1.IsolationAuto).keeping(func(id string) bool { return portable[id] })
	t.Run("per-scenario", selectUpstream(t, v1alpha1.IsolationPerScenario).keeping(auto.canShare).check)
	auto.keeping(auto.canShare).checkShuffled(t)
	// These start on a new Gateway, or on none, in either mode and any order, so there is nothing to compare.
	t.Run("alone", auto.keeping(func(id string) bool { return !auto.canShare(id) }).check)
}

func baselinePack(t *testing.T, isolation v1alpha1.Isolation) selection {
	t.Helper()
	pack := selectFrom(t, catalog.Builtin(), mockLane(isolation))
	pack.expected = map[string]expectation{}
	for _, id := range pack.ids() {
		pack.expected[id] = expectation{phase: verdict.Passed}
	}
	return pack
}

// canShare says whether some order puts the scenario in one lab with another of the selection.
func (s selection) canShare(id string) bool {
	sharers := slices.DeleteFunc(slices.Clone(s.entries), func(e prepare.Entry) bool { return e.Isolated || e.SkipReason != "" })
	own := slices.IndexFunc(sharers, func(e prepare.Entry) bool { return e.Scenario.ID == id })
	return own >= 0 && slices.ContainsFunc(sharers, func(e prepare.Entry) bool { return e.Scenario.ID != id && e.Setup == sharers[own].Setup })
}

// checkShuffled seeds each order with its number.
func (s selection) checkShuffled(t *testing.T) {
	for seed := uint64(1); seed <= shuffledRuns; seed++ {
		entries := slices.Clone(s.entries)
		random := rand.New(rand.NewPCG(seed, 0)) //nolint:gosec // The order must repeat.
		random.Shuffle(len(entries), func(i, j int) { entries[i], entries[j] = entries[j], entries[i] })
		t.Run(fmt.Sprintf("shuffled-%d", seed), selection{s.spec, entries, s.expected}.check)
	}
}

// hogEveryCore keeps a process spinning for each core until the test ends.
func hogEveryCore(t *testing.T) {
	t.Helper()
	for range runtime.NumCPU() {
		// The loop also ends with a test binary that is killed.
		hog := exec.CommandContext(t.Context(), "sh", "-c", "while kill -0 $PPID; do :; done")
		if err := hog.Start(); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() {
			if err := hog.Wait(); hog.ProcessState.Exited() {
				t.Errorf("a hog ended before the run did: %v", err)
			}
			t.Logf("a hog took %s of CPU", hog.ProcessState.UserTime()+hog.ProcessState.SystemTime())
		})
	}
}
