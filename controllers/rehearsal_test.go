//go:build envtest

package controllers_test

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/report"
	"github.com/clawqa/clawqa/qa/scenario/rehearsal"
	"github.com/clawqa/clawqa/qa/verdict"
)

func TestACrashAfterAnyWriteOfARehearsalChangesNothing(t *testing.T) {
	t.Parallel()
	found := &v1alpha1.Rehearsal{Outcome: v1alpha1.UpgradeNeedsRepair, Rollback: v1alpha1.RollbackUnsafe, MigrationMs: 9000, Lost: []string{"jobs: gone"}}
	begin := func(t *testing.T, crashAfter int32) *world {
		w, spec := newWorld(t), comparing("a")
		spec.CompareWith.State, w.crashAfter = "", crashAfter
		w.script = func(c call) labapi.Outcome {
			if c.id != rehearsal.ID {
				return pass(c)
			}
			if c.config().Baseline == nil {
				t.Error("the lab was told of no baseline")
			}
			outcome := c.outcome(verdict.Failed, verdict.ReasonUpgradeNeedsRepair, "run Doctor")
			outcome.Result.Rehearsal = found
			return outcome
		}
		w.startManager().apply(spec)
		return w
	}
	expect := func(w *world) {
		status := w.finished(1).Status
		w.expect(status.RunStatus, v1alpha1.PhaseFailed, verdict.ReasonUpgradeNeedsRepair,
			"1 unchanged; rehearsal: NeedsRepair, rollback: Unsafe; your own state went untested", "run Doctor")
		if ids, _ := w.started(); len(ids) != 3 || status.Total != 1 || !cmp.Equal(status.Rehearsal, found) {
			w.t.Errorf("started %v of %d, and found %+v", ids, status.Total, status.Rehearsal)
		}
		w.expectFile(w.artifacts(status.RunStatus), report.MarkdownFile, "## Rehearsal", "jobs: gone")
		w.expectNothingLeft()
	}
	t.Run("crashes", func(t *testing.T) {
		clean := begin(t, 0)
		expect(clean)
		clean.stopManager()
		for n := int32(1); n <= clean.writes.Load(); n++ {
			if !full && n%7 != 0 {
				continue
			}
			t.Run(fmt.Sprintf("write %d", n), func(t *testing.T) {
				w := begin(t, n)
				w.await("the crash", func() bool { return w.writes.Load() >= n || w.suite().Status.Phase.Final() })
				w.stopManager()
				expect(w.startManager())
			})
		}
	})
}
