package controlplane

import (
	"context"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/internal/pause"
	"github.com/clawqa/clawqa/internal/testing/testcluster"
)

// scenarios takes one sample of a suite that shares its labs, and of one ten times as large beside it.
func (b bench) scenarios(ctx context.Context, thenIdle bool) error {
	var base cost
	err := b.inWorld(ctx, func(ctx context.Context, w *world) (err error) {
		if base, err = b.pass(ctx, w, b.Scenarios, v1alpha1.IsolationAuto); err != nil {
			return err
		}
		b.sheet.Add("writes_per_scenario", base.writes.total()/float64(b.Scenarios))
		b.sheet.Add("reconciles_per_scenario", base.reconciles.total()/float64(b.Scenarios))
		b.sheet.Add("manager_rss_mib", base.peakMiB)
		b.addRaw("scenarios", base)
		if thenIdle {
			return b.idle(ctx, w)
		}
		return nil
	})
	if err != nil || !b.wants("tenfold") {
		return err
	}
	return b.inWorld(ctx, func(ctx context.Context, w *world) error {
		tenfold, err := b.pass(ctx, w, 10*b.Scenarios, v1alpha1.IsolationAuto)
		if err != nil {
			return err
		}
		b.sheet.Add("time_10x", tenfold.seconds/base.seconds)
		b.sheet.Add("rss_10x", tenfold.peakMiB/base.peakMiB)
		b.sheet.Add("tenfold_manager_rss_mib", tenfold.peakMiB)
		b.addRaw("tenfold", tenfold)
		return nil
	})
}

func (b bench) addRaw(measurement string, c cost) {
	b.sheet.Add(measurement+"_seconds", c.seconds)
	b.sheet.Add(measurement+"_manager_cpu_seconds", c.cpuSeconds)
	b.sheet.Add(measurement+"_labs_opened", c.labs)
}

func (b bench) idle(ctx context.Context, w *world) error {
	if err := pause.For(ctx, b.Idle); err != nil {
		return err
	}
	writes, err := w.audit.take(testcluster.ManagerUser)
	if err != nil {
		return err
	}
	b.printf("idle for %s:\n", b.Idle)
	b.printTally("writes", writes, 1)
	b.sheet.Add("idle_writes", writes.total())
	return nil
}
