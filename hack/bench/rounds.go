package main

import (
	"context"
	"fmt"
	"time"

	"github.com/clawqa/clawqa/api/v1alpha1"
)

func (b *bench) measureGateways(ctx context.Context) error {
	floor, err := newFloor(ctx, "")
	if err != nil {
		return err
	}
	defer func() { _ = floor.staged.Close() }()
	// This fills the compile cache that the floor shares with local labs, so that neither pays for the other's.
	if _, err := floor.run(ctx, chats[:3]); err != nil {
		return fmt.Errorf("warm up: %w", err)
	}
	for range b.samples {
		if err := b.round(ctx, floor); err != nil {
			return err
		}
	}
	if b.wants(partIsolation) {
		if err := b.countBaselineBoots(); err != nil {
			return fmt.Errorf("plan the baseline pack: %w", err)
		}
	}
	if b.wants(partWatch) {
		if err := b.measureWatch(ctx); err != nil {
			return fmt.Errorf("watch: %w", err)
		}
	}
	return nil
}

// round takes one sample of each ratio of the chat scenarios. The two sides of each run one right after the other.
func (b *bench) round(ctx context.Context, floor *floor) (err error) {
	var cluster, shared time.Duration
	var bare floorTimes
	if b.wants(partCluster) {
		if cluster, err = b.runOnCluster(ctx); err != nil {
			return fmt.Errorf("run on the cluster: %w", err)
		}
		b.note("cluster_seconds", cluster.Seconds())
	}
	if b.wants(partCluster, partLocal) {
		if bare, err = floor.run(ctx, b.chats); err != nil {
			return fmt.Errorf("run the floor: %w", err)
		}
		b.note("floor_seconds", bare.total().Seconds())
		b.note("floor_boot_seconds", bare.boot.Seconds())
		b.note("floor_turns_seconds", bare.turns.Seconds())
		b.note("floor_resets_seconds", bare.resets.Seconds())
		b.note("floor_stop_seconds", bare.stop.Seconds())
	}
	if b.wants(partCluster) {
		b.note("cluster_over_floor", ratio(cluster, bare.total()))
	}
	if b.wants(partLocal, partIsolation) {
		if shared, err = b.runLocally(ctx, b.chats, v1alpha1.IsolationAuto); err != nil {
			return fmt.Errorf("run in one local lab: %w", err)
		}
		b.note("local_seconds", shared.Seconds())
	}
	if b.wants(partLocal) {
		b.note("local_over_floor", ratio(shared, bare.total()))
	}
	if b.wants(partRed) {
		if err := b.measureRed(ctx); err != nil {
			return fmt.Errorf("run with a failure: %w", err)
		}
	}
	if b.wants(partCheck) {
		if err := b.measureCheck(ctx, floor); err != nil {
			return fmt.Errorf("check the sample bot: %w", err)
		}
	}
	if b.wants(partIsolation) {
		isolated, err := b.runLocally(ctx, b.chats, v1alpha1.IsolationPerScenario)
		if err != nil {
			return fmt.Errorf("run in a local lab each: %w", err)
		}
		b.note("isolated_seconds", isolated.Seconds())
		b.note("auto_over_isolated", ratio(shared, isolated))
	}
	return nil
}

func ratio(a, b time.Duration) float64 { return float64(a) / float64(b) }
