package verdict

import (
	"errors"
	"fmt"
	"slices"

	"github.com/clawqa/clawqa/api/v1alpha1"
)

// Complete returns why a result cannot be believed, or nil. A pass needs a step that passed and none that failed.
func (r Result) Complete() error {
	has := func(status StepStatus) bool {
		return slices.ContainsFunc(r.Steps, func(step Step) bool { return step.Status == status })
	}
	switch {
	case !slices.Contains([]Phase{Passed, Failed, Error, Skipped, Cancelled}, r.Phase):
		return fmt.Errorf("its phase is %.40q", r.Phase)
	case r.Phase == Passed && has(StepFail):
		return errors.New("it claims a pass although a step failed")
	case r.Phase == Passed && !has(StepPass):
		return errors.New("it claims a pass although no step passed")
	case r.Phase == Passed && r.Rehearsal != nil && r.Rehearsal.Outcome != v1alpha1.UpgradeWorks && r.Rehearsal.Outcome != v1alpha1.UpgradeNeedsRepair:
		return fmt.Errorf("it claims a pass although the rehearsal's outcome is %.40q", r.Rehearsal.Outcome)
	}
	return nil
}
