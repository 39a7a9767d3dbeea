// Command bench takes the figures of docs/dev/performance.md, prints them and adds them to bench.json.
// It runs from the repository's root, as `make bench` starts it.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/clawqa/clawqa/hack/bench/controlplane"
	"github.com/clawqa/clawqa/hack/bench/figure"
)

const (
	partLocal        = "local"
	partCluster      = "cluster"
	partIsolation    = "isolation"
	partWatch        = "watch"
	partRed          = "red"
	partCheck        = "check"
	partUpstream     = "upstream"
	partControlPlane = "control-plane"
)

var allParts = []string{partLocal, partCluster, partIsolation, partWatch, partRed, partCheck, partUpstream, partControlPlane}

// bench is one run of the benchmarks.
type bench struct {
	parts   []string
	samples int
	// binary is the path of a built clawqa.
	binary string
	chats  []chat
	sheet  figure.Sheet
	// dir holds the scenario files and the runs' reports.
	dir string
}

func main() {
	log.SetFlags(log.Ltime)
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() (err error) {
	var b bench
	var sizes controlplane.Options
	parts := flag.String("parts", strings.Join(allParts, ","), "the parts to run")
	output := flag.String("output", "bench.json", "the file to which the figures are added")
	chatCount := flag.Int("chats", len(chats), "how many of the chat scenarios to run")
	flag.IntVar(&b.samples, "samples", 3, "how often each figure is taken")
	flag.Func("only", "control plane: run only this of "+strings.Join(controlplane.Measurements, ", ")+" (repeatable)", func(name string) error {
		sizes.Only = append(sizes.Only, name)
		return nil
	})
	sizes.AddSizeFlags(flag.CommandLine)
	flag.Parse()
	if b.samples < 1 || *chatCount < 1 || *chatCount > len(chats) {
		return fmt.Errorf("-samples must be at least 1, and -chats from 1 to %d", len(chats))
	}
	b.parts, b.chats = strings.Split(*parts, ","), chats[:*chatCount]
	for _, part := range b.parts {
		if !slices.Contains(allParts, part) {
			return fmt.Errorf("%q is none of the parts %v", part, allParts)
		}
	}
	if b.binary, err = filepath.Abs("bin/clawqa"); err != nil {
		return err
	}
	if b.dir, err = os.MkdirTemp("", "clawqa-bench-"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(b.dir)) }()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	sizes.Binary, sizes.Samples, sizes.Progress = b.binary, b.samples, os.Stderr
	if err := b.measure(ctx, sizes); err != nil {
		// The table says how many samples each figure has. The file cannot, so it stays as it was.
		return errors.Join(err, b.sheet.WriteTable(os.Stdout))
	}
	return errors.Join(b.sheet.WriteTable(os.Stdout), b.sheet.AddToFile(*output))
}

func (b *bench) wants(parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return slices.Contains(b.parts, part) })
}

func (b *bench) measure(ctx context.Context, sizes controlplane.Options) error {
	if b.wants(partLocal, partCluster, partIsolation, partWatch, partRed, partCheck) {
		if err := b.measureGateways(ctx); err != nil {
			return err
		}
	}
	if b.wants(partUpstream) {
		if err := b.measureUpstream(ctx); err != nil {
			return fmt.Errorf("run OpenClaw's files: %w", err)
		}
	}
	if b.wants(partControlPlane) {
		return controlplane.Measure(ctx, &b.sheet, sizes)
	}
	return nil
}

// note records a sample and shows it, since a run is long.
func (b *bench) note(key string, sample float64) {
	log.Printf("%s %.3f", key, sample)
	b.sheet.Add(key, sample)
}
