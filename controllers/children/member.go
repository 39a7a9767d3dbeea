package children

import (
	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/run"
	"github.com/clawqa/clawqa/qa/run/prepare"
)

// Member is a scenario of a run, with the object that stores it.
type Member struct {
	*run.Scenario
	Object *v1alpha1.QAScenario
	Scope  Scope
}

// NewObject returns the QAScenario that a suite makes of a scenario. It has none of the suite's settings.
func NewObject(scope Scope, scenario *run.Scenario) *v1alpha1.QAScenario {
	object := &v1alpha1.QAScenario{
		ObjectMeta: scope.Meta(scope.Name(scenario.Label())),
		Spec:       v1alpha1.QAScenarioSpec{Definition: scenario.Definition, Checkout: prepare.RepositoryOf(scenario.Checkout), Plan: &scenario.ScenarioPlan},
	}
	// These two are for people and their selectors. Only the plan is read.
	object.Annotations = map[string]string{v1alpha1.AnnotationID: scenario.ID}
	if scenario.Baseline {
		object.Labels[v1alpha1.LabelBaseline] = "true"
	}
	return object
}

// MemberOf reads an object that NewObject made. It returns nil for a scenario on its own.
// The member's scope has no owner if its suite has gone.
func MemberOf(object *v1alpha1.QAScenario) *Member {
	plan := object.GetPlan()
	if plan == nil {
		return nil
	}
	scope, _ := ScopeOf(object)
	scope.Run = plan.Run
	return &Member{Object: object, Scope: scope, Scenario: &run.Scenario{
		ScenarioPlan: *plan, Name: object.Name, Definition: object.Spec.Definition, Checkout: prepare.CheckoutOf(object.Spec.Checkout), Status: &object.Status,
	}}
}
