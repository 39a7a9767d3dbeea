//go:build envtest

package controllers_test

import (
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/credential/leasestore"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/verdict"
)

// metricsAddress is on a loopback address that no runner gets.
const metricsAddress = "127.78.0.1:18080"

// serving keeps two managers from sharing the process's one registry.
var serving sync.Mutex

func newMeteredWorld(t *testing.T) *world {
	t.Helper()
	w := newLeaseWorld(t)
	serving.Lock()
	t.Cleanup(serving.Unlock)
	w.options.MetricsAddress, w.options.Leases.Heartbeat = metricsAddress, 200*time.Millisecond
	return w
}

func (w *world) get(url string) string {
	request, err := http.NewRequestWithContext(w.ctx, http.MethodGet, url, nil)
	w.must(err)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err.Error()
	}
	defer func() { _ = response.Body.Close() }()
	body, _ := io.ReadAll(response.Body)
	return string(body)
}

func (w *world) awaitMetrics(lines ...string) {
	w.t.Helper()
	for _, line := range lines {
		w.await(line, func() bool { return strings.Contains(w.get("http://"+metricsAddress+"/metrics"), "\n"+line+"\n") })
	}
}

// runMetered has one scenario pass, one pass on its retry and one fail.
func (w *world) runMetered() {
	w.t.Helper()
	w.bootGate = make(chan struct{})
	booted := make(chan struct{})
	w.script = func(c call) labapi.Outcome {
		if outcome := passAfter(booted)(c); c.id == "good" || c.id == "shaky" && c.number > 1 {
			return outcome
		}
		return fail(c)
	}
	spec := leased(leasestore.SourcePool, "good", "shaky", "bad")
	spec.Retries, spec.Concurrency = 1, 1
	w.apply(spec)
	w.awaitMetrics(`clawqa_labs{phase="Booting"} 1`, `clawqa_leases{kind="telegram",state="held"} 1`, `clawqa_suites{phase="Passed"} 0`)
	close(w.bootGate)
	w.awaitMetrics("clawqa_lab_boot_seconds_count 1", "clawqa_lease_wait_seconds_count 1")
	close(booted)
	w.awaitMetrics(`clawqa_runs_total{verdict="Failed"} 1`)
	w.expect(w.finished(1).Status.RunStatus, v1alpha1.PhaseFailed, verdict.ReasonScenariosFailed)
}

func TestMetricsSayWhatTheStatusSaysAndForgetADeletedSuite(t *testing.T) {
	w := newMeteredWorld(t).startManager()
	w.runMetered()
	ready := `clawqa_suite_ready{suite="` + w.suite().Name + `",suite_namespace="` + w.namespace + `"}`
	w.awaitMetrics(
		ready+" 0", `clawqa_suites{phase="Failed"} 1`, `clawqa_runs_total{verdict="Passed"} 0`, "clawqa_run_duration_seconds_count 1",
		`clawqa_scenarios_total{verdict="Passed"} 1`, `clawqa_scenarios_total{verdict="Flaky"} 1`, `clawqa_scenarios_total{verdict="Failed"} 1`,
		"clawqa_scenario_duration_seconds_count 3", "clawqa_scenario_queue_seconds_count 3", `clawqa_leases{kind="telegram",state="held"} 0`,
	)
	w.must(admin.Delete(w.ctx, w.suite()))
	w.awaitMetrics(`clawqa_suites{phase="Failed"} 0`)
	if strings.Contains(w.get("http://"+metricsAddress+"/metrics"), ready) {
		t.Error("a deleted suite still has a series")
	}
}

func TestAQuarantineShowsInTheMetrics(t *testing.T) {
	w := newMeteredWorld(t)
	w.loseNode()
	w.awaitMetrics(`clawqa_leases{kind="telegram",state="quarantined"} 1`, `clawqa_labs{phase="Quarantined"} 1`, "clawqa_teardown_failures_total 1")
}
