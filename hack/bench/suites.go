package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// measureRed takes one sample of a run in which the middle scenario gets a wrong reply, over the same run passing.
func (b *bench) measureRed(ctx context.Context) error {
	var took [2]time.Duration
	for red, want := range []string{"Passed: ", "Diagnosis "} {
		dir := filepath.Join(b.dir, fmt.Sprint("chats-", red))
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return err
		}
		for i, c := range b.chats {
			turn := map[string]any{"from": c.Sender, "say": c.Question, "model": withToken(c.Answer, "{{token}}"), "expect": map[string]any{"text": withToken(c.Answer, "{{token}}")}}
			if c.Where.ID != c.Sender {
				turn["in"] = c.Where.ID
			}
			// The Gateway takes this directive out of the model's answer.
			if red == 1 && i == len(b.chats)/2 {
				turn["model"], turn["expect"] = c.Answer+" [[reply_to_current]]", map[string]any{"includes": "reply_to_current"}
			}
			text, _ := json.Marshal(map[string]any{"chat": []any{turn}}) // It holds only texts.
			if err := os.WriteFile(filepath.Join(dir, fmt.Sprintf("%02d.yaml", i)), text, 0o600); err != nil {
				return err
			}
		}
		lap := stopwatch()
		output, err := b.command(ctx, "run", "--local", "--output-dir", b.reports(), dir).CombinedOutput()
		if took[red] = lap(); !strings.Contains(string(output), want) || strings.Count(string(output), "s  Passed ") != len(b.chats)-red {
			return errors.Join(err, fmt.Errorf("want %d to fail:\n%s", red, output))
		}
	}
	b.note("green_seconds", took[0].Seconds())
	b.note("red_over_green", ratio(took[1], took[0]))
	return nil
}

const juneRelease = "2026.6.9"

var juneFiles = []string{
	"dm-chat-baseline", "channel-chat-baseline", "thread-follow-up", "reaction-edit-delete", "model-switch-follow-up", "lobster-invaders-build",
	"approval-turn-tool-followthrough", "personal-tool-safety-followthrough",
}

// measureUpstream times eight of OpenClaw's own files on their own release, one after another.
func (b *bench) measureUpstream(ctx context.Context) error {
	dir := filepath.Join(cmp.Or(os.Getenv("CLAWQA_UPSTREAM"), "../shared/upstream"), "scenarios")
	if _, err := os.Stat(dir); err != nil { //nolint:gosec // Whoever runs this names it.
		log.Print("suite_over_boot is skipped: set UPSTREAM to the qa directory of a checkout of OpenClaw")
		return nil
	}
	floor, err := newFloor(ctx, juneRelease)
	if err != nil {
		return err
	}
	defer func() { _ = floor.staged.Close() }()
	args := []string{"--openclaw", juneRelease, dir}
	for _, id := range juneFiles {
		args = append(args, "--scenario", id)
	}
	// The first boot fills the compile cache.
	_, err = floor.oneBoot(ctx)
	for sample := 0; sample < b.samples && err == nil; sample++ {
		var boot time.Duration
		if boot, err = floor.oneBoot(ctx); err != nil {
			break
		}
		lap := stopwatch()
		if output, err := b.localCommand(ctx, args...).CombinedOutput(); err != nil {
			return fmt.Errorf("%w:\n%s", err, output)
		}
		took := lap()
		b.note("suite_seconds", took.Seconds())
		b.note("suite_over_boot", ratio(took, boot))
	}
	return err
}
