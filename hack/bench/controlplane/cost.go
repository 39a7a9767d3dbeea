package controlplane

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/internal/testing/testcluster"
)

// cost is what one run of a suite took of a new manager.
type cost struct {
	seconds, cpuSeconds, peakMiB, labs float64
	writes, reconciles                 tally
}

// tally counts things by kind.
type tally map[string]float64

func (t tally) total() (sum float64) {
	for _, count := range t {
		sum += count
	}
	return sum
}

func (b bench) printTally(title string, t tally, per int) {
	b.printf("  %8.0f %7.2f each  %s\n", t.total(), t.total()/float64(per), title)
	for _, kind := range slices.Sorted(maps.Keys(t)) {
		b.printf("  %8.0f %7.2f         %s\n", t[kind], t[kind]/float64(per), kind)
	}
}

// pass runs a suite to its verdict. The time ends there; the counts go on until the manager has fallen silent.
func (b bench) pass(ctx context.Context, w *world, scenarios int, isolation v1alpha1.Isolation) (cost, error) {
	suite, err := w.newSuite(ctx, scenarios, b.Concurrency, isolation)
	if err != nil {
		return cost{}, err
	}
	before, err := w.manager.read(ctx)
	if err != nil {
		return cost{}, err
	}
	start := time.Now()
	if err := w.admin.Create(ctx, suite); err != nil {
		return cost{}, err
	}
	if err := w.expect(ctx, 1, scenarios, 0); err != nil {
		return cost{}, err
	}
	c := cost{seconds: time.Since(start).Seconds()}
	if err := w.settle(ctx); err != nil {
		return cost{}, err
	}
	after, err := w.manager.read(ctx)
	if err != nil {
		return cost{}, err
	}
	if c.writes, err = w.audit.take(testcluster.ManagerUser); err != nil {
		return cost{}, err
	}
	if c.peakMiB, err = w.manager.peakMiB(); err != nil {
		return cost{}, err
	}
	// A new manager has reconciled nothing before.
	c.reconciles, c.cpuSeconds, c.labs = after.reconciles, after.cpuSeconds-before.cpuSeconds, float64(w.node.labs.Load())

	b.printf("%d scenarios in %.0f labs: %.1f s; the manager took %.1f CPU s and %.0f MiB\n", scenarios, c.labs, c.seconds, c.cpuSeconds, c.peakMiB)
	b.printTally("writes", c.writes, scenarios)
	b.printTally("reconciles", c.reconciles, scenarios)
	if attempts := w.node.attempts.Load(); attempts != int64(scenarios) {
		return cost{}, fmt.Errorf("the runners got %d attempts for %d scenarios", attempts, scenarios)
	}
	if c.writes.total() == 0 || c.reconciles.total() == 0 {
		return cost{}, fmt.Errorf("the counters are not counting: %.0f writes and %.0f reconciles", c.writes.total(), c.reconciles.total())
	}
	return c, nil
}
