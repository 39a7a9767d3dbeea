package metrics

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/credential"
	"github.com/clawqa/clawqa/qa/credential/leasestore"
)

const (
	// maxNamedSuites bounds the only series that carry a user's names.
	maxNamedSuites = 500
	scrapeLimit    = 5 * time.Second
)

var (
	suitesGauge = prometheus.NewDesc("clawqa_suites", "Suites that exist.", []string{"phase"}, nil)
	readyGauge  = prometheus.NewDesc("clawqa_suite_ready",
		"1 if a suite's verdict is a pass and 0 if it is any other. A suite with no verdict has no series.", []string{"suite_namespace", "suite"}, nil)
	labsGauge   = prometheus.NewDesc("clawqa_labs", "Labs that exist.", []string{"phase"}, nil)
	leasesGauge = prometheus.NewDesc("clawqa_leases", "Labs that wait for a credential, hold one, or have left one in quarantine.", []string{"kind", "state"}, nil)

	labPhases = []v1alpha1.LabPhase{
		v1alpha1.LabPending, v1alpha1.LabBooting, v1alpha1.LabReady, v1alpha1.LabFailed,
		v1alpha1.LabTerminating, v1alpha1.LabQuarantined, v1alpha1.LabKept,
	}
)

// gauges collects the gauges at each scrape, so that no series outlives its object. It never calls the API server.
type gauges struct {
	cache  client.Reader
	counts func() *leasestore.Counts
}

func (gauges) Describe(out chan<- *prometheus.Desc) {
	for _, desc := range []*prometheus.Desc{suitesGauge, readyGauge, labsGauge, leasesGauge} {
		out <- desc
	}
}

func (p gauges) Collect(out chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), scrapeLimit)
	defer cancel()
	var suites v1alpha1.QASuiteList
	var labs v1alpha1.QALabList
	if err := errors.Join(p.cache.List(ctx, &suites, client.UnsafeDisableDeepCopy), p.cache.List(ctx, &labs, client.UnsafeDisableDeepCopy)); err != nil {
		out <- prometheus.NewInvalidMetric(suitesGauge, err)
		return
	}
	for _, phase := range append([]v1alpha1.Phase{v1alpha1.PhasePending, v1alpha1.PhaseRunning}, runVerdicts...) {
		out <- count(suitesGauge, suites.Items, func(s v1alpha1.QASuite) bool { return cmp.Or(s.Status.Phase, v1alpha1.PhasePending) == phase }, string(phase))
	}
	for _, phase := range labPhases {
		out <- count(labsGauge, labs.Items, func(lab v1alpha1.QALab) bool { return lab.Status.Phase == phase }, string(phase))
	}
	collectVerdicts(out, suites.Items)
	if counts := p.counts(); counts != nil {
		collectLeases(out, *counts)
	}
}

func count[T any](desc *prometheus.Desc, items []T, counts func(T) bool, labels ...string) prometheus.Metric {
	n := 0
	for _, item := range items {
		if counts(item) {
			n++
		}
	}
	return prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, float64(n), labels...)
}

// collectVerdicts reports each suite's verdict. Beyond maxNamedSuites, it drops passing suites first.
func collectVerdicts(out chan<- prometheus.Metric, suites []v1alpha1.QASuite) {
	type named struct {
		ready           float64
		namespace, name string
	}
	var all []named
	for _, suite := range suites {
		ready := meta.FindStatusCondition(suite.Status.Conditions, v1alpha1.ConditionReady)
		switch {
		case ready == nil || suite.Status.ObservedGeneration != suite.Generation:
		case ready.Status == metav1.ConditionTrue:
			all = append(all, named{1, suite.Namespace, suite.Name})
		case ready.Status == metav1.ConditionFalse:
			all = append(all, named{0, suite.Namespace, suite.Name})
		}
	}
	slices.SortFunc(all, func(a, b named) int {
		return cmp.Or(cmp.Compare(a.ready, b.ready), cmp.Compare(a.namespace, b.namespace), cmp.Compare(a.name, b.name))
	})
	for _, suite := range all[:min(len(all), maxNamedSuites)] {
		out <- prometheus.MustNewConstMetric(readyGauge, prometheus.GaugeValue, suite.ready, suite.namespace, suite.name)
	}
}

func collectLeases(out chan<- prometheus.Metric, counts leasestore.Counts) {
	for _, kind := range credential.Kinds() {
		for _, state := range []string{leasestore.StateWaiting, leasestore.StateHeld, leasestore.StateQuarantined} {
			out <- prometheus.MustNewConstMetric(leasesGauge, prometheus.GaugeValue, float64(counts[leasestore.KindAndState{Kind: kind, State: state}]), kind, state)
		}
	}
}
