package dispatch

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/controllers/children"
	"github.com/clawqa/clawqa/controllers/pods"
	"github.com/clawqa/clawqa/qa/run/runstatus"
	"github.com/clawqa/clawqa/qa/verdict"
)

// mirror copies what the labs report into the owner's status, and returns them with any that the cache lacks.
// A lab waits to see itself TornDown there before it goes, so one that goes without was not torn down.
func (d *Dispatcher) mirror(ctx context.Context, r *Run, labs []v1alpha1.QALab) ([]v1alpha1.QALab, error) {
	status := r.Status
	counts := func(number int64) bool { return number == r.Scope.Run && !status.Phase.Final() }
	// A scenario's cache may be the first to show a new lab. Overlooking it would open another.
	expected := slices.Clone(status.Labs)
	for _, member := range r.Members {
		if attempt := member.Status.RunningAttempt(); attempt != nil {
			expected = append(expected, v1alpha1.LabSummary{Name: attempt.Lab, UID: attempt.LabUID})
		}
	}
	for i, known := range expected {
		if known.Phase == v1alpha1.LabTornDown || slices.ContainsFunc(labs, func(lab v1alpha1.QALab) bool { return lab.UID == known.UID }) {
			continue
		}
		var lab v1alpha1.QALab
		err := d.Reader.Get(ctx, client.ObjectKey{Namespace: r.Scope.Namespace, Name: known.Name}, &lab)
		switch {
		case err != nil && !apierrors.IsNotFound(err):
			return nil, fmt.Errorf("get lab %s: %w", known.Name, err)
		case lab.UID == known.UID:
			labs = append(labs, lab)
		case i < len(status.Labs) && counts(known.Run):
			status.TeardownErrors = runstatus.AddLines(status.TeardownErrors, "lab "+known.Name+" vanished before its teardown had finished")
		}
	}

	var summaries []v1alpha1.LabSummary
	for i := range labs {
		lab := &labs[i]
		summaries = append(summaries, summarize(lab))
		if counts(children.RunOf(lab)) {
			absorb(status, lab)
			noteSpan(status, lab, d.Clock.Now())
		}
	}
	status.Labs = sorted(summaries)
	return labs, nil
}

func absorb(status *v1alpha1.RunStatus, lab *v1alpha1.QALab) {
	for _, problem := range lab.Status.TeardownErrors {
		status.TeardownErrors = runstatus.AddLines(status.TeardownErrors, "lab "+lab.Name+": "+problem)
	}
	status.Artifacts.Error = cmp.Or(status.Artifacts.Error, lab.Status.ArtifactError)
	if lab.Status.Checkout.Commit != "" {
		runstatus.Pin(status, lab.Status.Checkout)
	}

	tested, here := &status.Gateway, lab.Status.Gateway
	if pods.SetupOf(lab).Baseline {
		tested = &status.BaselineGateway
	} else {
		status.Untested = runstatus.AddUntested(status.Untested, lab.Status.Untested...)
	}
	if tested.Digest != "" && here.Digest != "" && here.Digest != tested.Digest {
		runstatus.Stop(status, verdict.ReasonImageChanged, fmt.Sprintf(
			"image %s was %s in one lab and %s in another; name it by digest", lab.Spec.Images.Gateway, tested.Digest, here.Digest))
	}
	tested.Digest, tested.Version = cmp.Or(tested.Digest, here.Digest), cmp.Or(tested.Version, here.Version)
	if here.Confined != nil && (tested.Confined == nil || *tested.Confined) {
		tested.Confined = new(*here.Confined)
	}
	if tested.Plugins == nil {
		tested.Plugins = maps.Clone(here.Plugins)
	}
}

func summarize(lab *v1alpha1.QALab) v1alpha1.LabSummary {
	return v1alpha1.LabSummary{
		Name: lab.Name, UID: lab.UID, Run: children.RunOf(lab), Phase: lab.Status.Phase, KeptUntil: lab.Status.KeptUntil.DeepCopy(),
		Cause: v1alpha1.Cause{Reason: lab.Status.Reason, Message: runstatus.Cut(lab.Status.Message, 512)},
	}
}

func sorted(labs []v1alpha1.LabSummary) []v1alpha1.LabSummary {
	slices.SortFunc(labs, func(a, b v1alpha1.LabSummary) int { return cmp.Compare(a.Name, b.Name) })
	return labs
}
