package suite

import (
	"context"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/run/prepare"
	"github.com/clawqa/clawqa/qa/run/runstatus"
)

// identify returns the id of the run that the suite asks for. The built-in scenarios and the default images
// are left out of it, so that upgrading the operator runs nothing.
func (r *Reconciler) identify(ctx context.Context, suite *v1alpha1.QASuite) (string, error) {
	memo := r.memos.of(suite)
	// One apply may change the spec and a ConfigMap, and the cache of ConfigMaps may show it later.
	if suite.Generation != suite.Status.ObservedGeneration {
		memo.digests = nil
	}
	var err error
	if memo.digests, err = r.Inputs.Digest(ctx, suite, prepare.SuiteReferences(&suite.Spec), memo.digests); err != nil {
		return "", err
	}
	sums := memo.digests.Sums()
	spec := withoutTiming(suite.Spec)
	spec.Suspend, spec.Concurrency, spec.Keep, spec.Artifacts = false, 0, nil, nil
	switch credential, err := r.Inputs.CredentialDigest(ctx, suite, spec.LabSettings); {
	case err != nil:
		return "", err
	case credential != "":
		return runstatus.Identify(spec, sums, credential)
	}
	return runstatus.Identify(spec, sums)
}
