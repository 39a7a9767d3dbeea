package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/report"
)

const (
	sampleBot       = "hack/accuracy/testdata/bot"
	releaseBefore   = "2026.9.5"
	rehearsalStarts = 3
)

// oneBoot times a bare boot, first turn and stop.
func (f *floor) oneBoot(ctx context.Context) (time.Duration, error) {
	times, err := f.run(ctx, chats[:1])
	return times.total(), err
}

// measureCheck takes one sample of each figure of `clawqa check`.
func (b *bench) measureCheck(ctx context.Context, floor *floor) error {
	config, err := os.ReadFile(filepath.Join(sampleBot, openclaw.ConfigFile))
	edited := filepath.Join(b.dir, "edited.json")
	if err := errors.Join(err, os.WriteFile(edited, []byte(strings.Replace(string(config), "Europe/Berlin", "Europe/Paris", 1)), 0o600)); err != nil { //nolint:gosec // The path is ours.
		return err
	}
	boot, err := floor.oneBoot(ctx)
	if err != nil {
		return err
	}
	took, _, err := b.check(ctx, openclaw.DefaultVersion, "--config", edited)
	if err != nil {
		return err
	}
	b.note("config_check_seconds", took.Seconds())
	b.note("config_check_over_boot", ratio(took, boot))

	took, output, err := b.check(ctx, releaseBefore, "--openclaw", openclaw.DefaultVersion)
	if err != nil {
		return err
	}
	// The rehearsal's lab starts the baseline, the candidate, and the baseline again.
	boots := strings.Count(output, ": Booting\n") - 1 + rehearsalStarts
	replies, err := b.repliesOfOneSide()
	if err != nil {
		return err
	}
	var bare time.Duration
	for range boots {
		times, err := floor.run(ctx, chats[:min(max(2*replies/boots, 1), len(chats))])
		if err != nil {
			return err
		}
		bare += times.total() - times.resets
	}
	b.note("check_seconds", took.Seconds())
	b.note("check_boots", float64(boots))
	b.note("check_over_floor", ratio(took, bare))
	return nil
}

// check times a check of the sample bot that reaches a verdict, whichever that is.
func (b *bench) check(ctx context.Context, baseline string, args ...string) (time.Duration, string, error) {
	command := b.command(ctx, append([]string{"check", "--baseline-openclaw", baseline, "--output-dir", b.reports()}, args...)...)
	command.Env = append(os.Environ(), openclaw.StateDirEnv+"="+sampleBot, openclaw.ConfigEnv+"=")
	lap := stopwatch()
	output, err := command.CombinedOutput()
	if exit, is := errors.AsType[*exec.ExitError](err); err != nil && (!is || exit.ExitCode() != 1) {
		return 0, "", fmt.Errorf("%w:\n%s", err, output)
	}
	return lap(), string(output), nil
}

// repliesOfOneSide counts the candidate's replies in the last report.
func (b *bench) repliesOfOneSide() (count int, err error) {
	var summary struct{ Scenarios []report.Measures }
	data, err := os.ReadFile(filepath.Join(b.reports(), report.SummaryFile))
	err = errors.Join(err, json.Unmarshal(data, &summary))
	for _, scenario := range summary.Scenarios {
		count += len(scenario.ReplyMs)
	}
	return count, err
}
