package run

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/run/runstatus"
)

const (
	maxTimings      = 64
	timingNameBytes = 256
)

// Timings returns the times of a finished run's longest groups, by which the next run orders its labs.
func Timings(s State) []v1alpha1.Timing {
	groups := map[string]v1alpha1.Timing{}
	for _, scenario := range s.Scenarios {
		last := scenario.Status.LastAttempt()
		if last == nil || last.StartTime == nil || last.CompletionTime == nil {
			continue
		}
		name := runstatus.Cut(scenario.group(), timingNameBytes)
		groups[name] = v1alpha1.Timing{
			Group: name, Scenarios: groups[name].Scenarios + 1,
			TotalMs: groups[name].TotalMs + max(1, last.CompletionTime.Sub(last.StartTime.Time).Milliseconds()),
		}
	}
	timings := slices.SortedFunc(maps.Values(groups), func(a, b v1alpha1.Timing) int {
		return cmp.Or(cmp.Compare(b.TotalMs, a.TotalMs), cmp.Compare(a.Group, b.Group))
	})
	return timings[:min(len(timings), maxTimings)]
}

// meanTimes gives the time of one scenario by its group.
func meanTimes(timings []v1alpha1.Timing) map[string]time.Duration {
	means := map[string]time.Duration{}
	for _, timing := range timings {
		means[timing.Group] = time.Duration(timing.TotalMs) * time.Millisecond / time.Duration(max(timing.Scenarios, 1))
	}
	return means
}
