package children

import (
	"cmp"
	"strconv"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/report/artifact"
	"github.com/clawqa/clawqa/qa/run/prepare"
	"github.com/clawqa/clawqa/qa/run/runstatus"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/verdict/compare"
)

const (
	annotationSource   = v1alpha1.Prefix + "source"
	annotationPosition = v1alpha1.Prefix + "position"
	annotationSetup    = v1alpha1.Prefix + "setup"
	annotationIsolated = v1alpha1.Prefix + "isolated"
	annotationNamed    = v1alpha1.Prefix + "named"
	annotationEvidence = v1alpha1.Prefix + "evidence-name"
	annotationSkip     = v1alpha1.Prefix + "skip"
)

// Member is a scenario with what its run worked out about it at the start.
type Member struct {
	*v1alpha1.QAScenario
	// Scope is the run that made it. Only MemberOf sets it.
	Scope      Scope
	ID         string
	Source     string
	Definition string
	// Checkout is the scenario's repoRoot, or nil.
	Checkout *catalog.Checkout
	Position int
	// SetupHash is equal for members that need the same Gateway.
	SetupHash  string
	Isolated   bool
	Named      bool
	SkipReason string
	Retries    int
	// EvidenceName is the name of its directory in the artifacts, unless that is its ID.
	EvidenceName string
	// Baseline is true if it runs on the Gateway of compareWith.
	Baseline bool
}

// Label names the member in a message.
func (m *Member) Label() string { return compare.Label(m.ID, m.Baseline) }

// AttemptDir is the directory for the evidence of one of its attempts.
func (m *Member) AttemptDir(attempt int) string {
	return artifact.AttemptDir(cmp.Or(m.EvidenceName, m.ID), m.Baseline, attempt)
}

// Group is equal for members that can share a lab.
func (m *Member) Group() string {
	if m.Isolated {
		return m.Label()
	}
	return m.SetupHash
}

// NeedsLab says whether the member waits for a lab.
func (m *Member) NeedsLab() bool { return m.Status.Waiting() && m.SkipReason == "" }

// NewMember describes a scenario by the entry that it runs.
func NewMember(scenario *v1alpha1.QAScenario, entry prepare.Entry, position int) *Member {
	return &Member{
		QAScenario: scenario, ID: entry.Scenario.ID, Source: entry.Scenario.Source, Definition: entry.Scenario.Text,
		Position: position, SetupHash: runstatus.Hash(entry.Setup), Isolated: entry.Isolated, SkipReason: entry.SkipReason,
		Retries: entry.Retries, Named: entry.Named, Checkout: entry.Scenario.Checkout, Baseline: entry.Baseline,
		EvidenceName: artifact.Names([]string{entry.Scenario.ID})[entry.Scenario.ID],
	}
}

// Snapshot stores the description in the scenario, so that the rest of the run needs neither the sources nor a parse.
func (m *Member) Snapshot() {
	m.Spec.Definition, m.Spec.Checkout = m.Definition, prepare.RepositoryOf(m.Checkout)
	m.Spec.Retries = int32(m.Retries) //nolint:gosec // It came from an int32.
	m.Annotations = map[string]string{
		v1alpha1.AnnotationID: m.ID, annotationSource: m.Source, annotationPosition: strconv.Itoa(m.Position),
		annotationSetup: m.SetupHash, annotationIsolated: strconv.FormatBool(m.Isolated),
	}
	if m.Baseline {
		m.Labels[v1alpha1.LabelBaseline] = "true"
	}
	if m.EvidenceName != "" && m.EvidenceName != m.ID {
		m.Annotations[annotationEvidence] = m.EvidenceName
	}
	if m.Named {
		m.Annotations[annotationNamed] = "true"
	}
	if m.SkipReason != "" {
		m.Annotations[annotationSkip] = m.SkipReason
	}
}

// MemberOf reads back what Snapshot stored.
func MemberOf(scenario *v1alpha1.QAScenario) *Member {
	notes := scenario.Annotations
	position, _ := strconv.Atoi(notes[annotationPosition])
	scope, _ := ScopeOf(scenario)
	return &Member{
		QAScenario: scenario, Scope: scope, ID: notes[v1alpha1.AnnotationID], Source: notes[annotationSource], Definition: scenario.Spec.Definition,
		Position: position, SetupHash: notes[annotationSetup], Isolated: notes[annotationIsolated] == "true", Named: notes[annotationNamed] == "true",
		SkipReason: notes[annotationSkip], Retries: int(scenario.Spec.Retries), Checkout: prepare.CheckoutOf(scenario.Spec.Checkout),
		Baseline: scenario.Labels[v1alpha1.LabelBaseline] == "true", EvidenceName: notes[annotationEvidence],
	}
}
