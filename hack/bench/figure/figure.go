// Package figure collects the benchmarks' samples, and reports each figure as a median with its spread.
package figure

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"slices"
	"text/tabwriter"
)

// goals holds the most that each figure should be. A figure with no goal only explains the others.
var goals = map[string]float64{
	"cluster_over_floor": 1.12, "local_over_floor": 1.05, "harness_cpu_share": 0.025, "harness_rss_mib": 70,
	"check_over_floor": 1, "check_boots": 3, "config_check_over_boot": 2.5, "red_over_green": 1.4, "suite_over_boot": 1.5,
	"auto_over_isolated": 0.25, "watch_over_cold": 0.1,
	"writes_per_scenario": 6, "reconciles_per_scenario": 10, "writes_per_lab": 30, "manager_rss_mib": 100,
	"time_10x": 11, "rss_10x": 5, "idle_writes": 0,
}

// Sheet holds the samples of each figure. Its zero value is empty.
type Sheet struct {
	keys    []string
	samples map[string][]float64
}

// Add records one sample.
func (s *Sheet) Add(key string, sample float64) {
	if s.samples == nil {
		s.samples = map[string][]float64{}
	}
	if s.samples[key] == nil {
		s.keys = append(s.keys, key)
	}
	s.samples[key] = append(s.samples[key], sample)
}

func (s *Sheet) spread(key string) (least, median, most float64) {
	sorted := slices.Sorted(slices.Values(s.samples[key]))
	n := len(sorted)
	return sorted[0], (sorted[(n-1)/2] + sorted[n/2]) / 2, sorted[n-1]
}

// WriteTable prints the figures in the order of their first samples.
func (s *Sheet) WriteTable(out io.Writer) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, "FIGURE\tMEDIAN\tLEAST\tMOST\tSAMPLES\tGOAL")
	for _, key := range s.keys {
		least, median, most := s.spread(key)
		standing := ""
		if goal, has := goals[key]; has && median <= goal {
			standing = fmt.Sprintf("at most %g: met", goal)
		} else if has {
			standing = fmt.Sprintf("at most %g: MISSED", goal)
		}
		_, _ = fmt.Fprintf(table, "%s\t%g\t%g\t%g\t%d\t%s\n", key, round(median), round(least), round(most), len(s.samples[key]), standing)
	}
	return table.Flush()
}

// AddToFile puts each figure's median under its key in a flat JSON object, and its spread under key_min and key_max.
// The file's other keys stay.
func (s *Sheet) AddToFile(name string) error {
	flat := map[string]float64{}
	data, err := os.ReadFile(name)
	if err == nil {
		err = json.Unmarshal(data, &flat)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("read %s: %w", name, err)
	}
	for _, key := range s.keys {
		least, median, most := s.spread(key)
		flat[key], flat[key+"_min"], flat[key+"_max"] = round(median), round(least), round(most)
	}
	if data, err = json.MarshalIndent(flat, "", "  "); err != nil {
		return err
	}
	return os.WriteFile(name, append(data, '\n'), 0o644)
}

func round(value float64) float64 { return math.Round(value*1000) / 1000 }
