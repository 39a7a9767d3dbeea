package metrics

import (
	"cmp"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"k8s.io/apimachinery/pkg/types"

	"github.com/clawqa/clawqa/api/v1alpha1"
)

// flaky is the verdict of a scenario that passed on a retry.
const flaky = "Flaky"

const unknownRollback = "Unknown"

var runVerdicts = []v1alpha1.Phase{v1alpha1.PhasePassed, v1alpha1.PhaseFailed, v1alpha1.PhaseError, v1alpha1.PhaseCancelled}

// counters counts events. Its labels come from closed lists, never from a user's names.
type counters struct {
	runs, scenarios, rehearsals                           *prometheus.CounterVec
	migrationTime                                         prometheus.Histogram
	runTime, scenarioTime, queueWait, bootTime, leaseWait prometheus.Histogram
	teardownFailures                                      prometheus.Counter
	// booting holds when each lab began to boot. Only the labs' informer touches it.
	booting map[types.UID]time.Time
}

func newCounters() *counters {
	counter := func(name, help string) *prometheus.CounterVec {
		vec := prometheus.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, []string{"verdict"})
		// A series that starts at 1 shows no increase.
		for _, phase := range runVerdicts {
			vec.WithLabelValues(string(phase))
		}
		return vec
	}
	seconds := func(name, help string, least, most float64) prometheus.Histogram {
		return prometheus.NewHistogram(prometheus.HistogramOpts{Name: name, Help: help, Buckets: prometheus.ExponentialBucketsRange(least, most, 12)})
	}
	c := &counters{
		runs:          counter("clawqa_runs_total", "Runs of suites that ended."),
		scenarios:     counter("clawqa_scenarios_total", "Scenarios that ended. One that passed on a retry is Flaky."),
		runTime:       seconds("clawqa_run_duration_seconds", "From the start of a suite's run to its verdict.", 8, 16384),
		scenarioTime:  seconds("clawqa_scenario_duration_seconds", "The last attempt of each scenario that ran.", 0.5, 1024),
		queueWait:     seconds("clawqa_scenario_queue_seconds", "How long a scenario waited for a lab that was ready.", 2, 4096),
		bootTime:      seconds("clawqa_lab_boot_seconds", "From a lab's pods running to its Gateway being ready.", 5, 320),
		leaseWait:     seconds("clawqa_lease_wait_seconds", "From a lab's creation to its getting a credential.", 2, 4096),
		migrationTime: seconds("clawqa_migration_seconds", "From a candidate's start on the baseline's state to its being ready.", 4, 2048),
		rehearsals: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "clawqa_rehearsals_total", Help: "Runs whose rehearsal of an upgrade had an outcome.",
		}, []string{"outcome", "rollback"}),
		teardownFailures: prometheus.NewCounter(prometheus.CounterOpts{
			Name: "clawqa_teardown_failures_total", Help: "Labs whose teardown had an error.",
		}),
		booting: map[types.UID]time.Time{},
	}
	c.scenarios.WithLabelValues(flaky)
	c.scenarios.WithLabelValues(string(v1alpha1.PhaseSkipped))
	for _, outcome := range []v1alpha1.UpgradeOutcome{v1alpha1.UpgradeWorks, v1alpha1.UpgradeNeedsRepair, v1alpha1.UpgradeBroken} {
		for _, rollback := range []v1alpha1.Rollback{v1alpha1.RollbackSafe, v1alpha1.RollbackUnsafe, unknownRollback} {
			c.rehearsals.WithLabelValues(string(outcome), string(rollback))
		}
	}
	return c
}

func (c *counters) collectors() []prometheus.Collector {
	return []prometheus.Collector{
		c.runs, c.scenarios, c.rehearsals, c.runTime, c.scenarioTime, c.migrationTime, c.queueWait, c.bootTime, c.leaseWait, c.teardownFailures,
	}
}

// ended reports whether a status update ended a run, including a run that was started and refused in that one update.
func ended(before, after *v1alpha1.RunStatus) bool {
	return after.Phase.Final() && (!before.Phase.Final() || number(before) != number(after))
}

func number(status *v1alpha1.RunStatus) int64 {
	if status.Run == nil {
		return 0
	}
	return status.Run.Number
}

func (c *counters) suite(before, after *v1alpha1.QASuite) {
	if after == nil || !ended(&before.Status.RunStatus, &after.Status.RunStatus) {
		return
	}
	status := after.Status
	c.runs.WithLabelValues(string(status.Phase)).Inc()
	if r := status.Rehearsal; r != nil && r.Outcome != "" {
		c.rehearsals.WithLabelValues(string(r.Outcome), string(cmp.Or(r.Rollback, unknownRollback))).Inc()
		if r.MigrationMs > 0 {
			c.migrationTime.Observe((time.Duration(r.MigrationMs) * time.Millisecond).Seconds())
		}
	}
	if status.StartTime != nil && status.CompletionTime != nil {
		c.runTime.Observe(status.CompletionTime.Sub(status.StartTime.Time).Seconds())
	}
}

func (c *counters) scenario(before, after *v1alpha1.QAScenario) {
	if after == nil || !ended(&before.Status.RunStatus, &after.Status.RunStatus) {
		return
	}
	status, verdict := after.Status, string(after.Status.Phase)
	if status.Flaky() {
		verdict = flaky
	}
	c.scenarios.WithLabelValues(verdict).Inc()
	last := status.LastAttempt()
	if last == nil || last.StartTime == nil || last.CompletionTime == nil || status.Attempts[0].StartTime == nil {
		return
	}
	c.scenarioTime.Observe(last.CompletionTime.Sub(last.StartTime.Time).Seconds())
	queued := after.CreationTimestamp
	if status.Run != nil && status.StartTime != nil {
		queued = *status.StartTime
	}
	c.queueWait.Observe(max(0, status.Attempts[0].StartTime.Sub(queued.Time).Seconds()))
}

func (c *counters) lab(before, after *v1alpha1.QALab) {
	if after == nil {
		delete(c.booting, before.UID)
		return
	}
	was, is := before.Status, after.Status
	if since, seen := c.booting[after.UID]; seen && is.Phase == v1alpha1.LabReady {
		c.bootTime.Observe(time.Since(since).Seconds())
		delete(c.booting, after.UID)
	}
	if was.Phase == v1alpha1.LabPending && is.Phase == v1alpha1.LabBooting {
		c.booting[after.UID] = time.Now()
	}
	if !hasCredential(was) && hasCredential(is) {
		c.leaseWait.Observe(time.Since(after.CreationTimestamp.Time).Seconds())
	}
	if len(was.TeardownErrors) == 0 && len(is.TeardownErrors) > 0 {
		c.teardownFailures.Inc()
	}
}

func hasCredential(status v1alpha1.QALabStatus) bool {
	return status.Credential != nil && status.Credential.Name != ""
}
