package catalog

import "slices"

// The keys of a flow that is a pair.
const (
	beforeKey   = "beforeUpgrade"
	afterKey    = "afterUpgrade"
	rollbackKey = "afterRollback"
)

// Pair is a flow in parts: what to do before an upgrade, what must hold after it, and perhaps what must hold after
// a rollback.
type Pair struct {
	Before, After, Rollback []StepDefinition
}

// readPair also returns the steps of the pair's run on a single Gateway.
func readPair(e entry) (*Pair, []StepDefinition) {
	e.object(beforeKey, afterKey, rollbackKey)
	pair := &Pair{Before: readSteps(e.need(beforeKey)), After: readSteps(e.need(afterKey))}
	steps := slices.Concat(pair.Before, restartAt(e.get(afterKey).line), pair.After)
	if rollback := e.get(rollbackKey); rollback.present() {
		pair.Rollback = readSteps(rollback)
		steps = slices.Concat(steps, restartAt(rollback.line), pair.Rollback)
	}
	return pair, steps
}

func restartAt(line int) []StepDefinition {
	return []StepDefinition{{Line: line, Name: "restart the Gateway", Actions: []Action{
		&Call{At: At{line}, Path: "resetTransport"}, &Call{At: At{line}, Path: "env.gateway.restart"},
	}}}
}

// Part returns the scenario of a pair with only those steps as its flow. No function outlives its part, so the part
// begins by setting again each that an earlier line has set.
func (s *Scenario) Part(steps []StepDefinition) *Scenario {
	var functions []Action
	for _, step := range s.Flow.Steps {
		if step.Actions[0] == steps[0].Actions[0] {
			break
		}
		for _, action := range step.Actions {
			if set, is := action.(*Set); is && set.Value != nil && set.Value.Kind == ValueLambda {
				functions = append(functions, set)
			}
		}
	}
	part := *s
	part.Flow = &Flow{Line: s.Flow.Line, Steps: slices.Clone(steps)}
	part.Flow.Steps[0].Actions = slices.Concat(functions, steps[0].Actions)
	return &part
}

// IsPair says whether the scenario has parts for before and after an upgrade.
func (s *Scenario) IsPair() bool { return s.Flow != nil && s.Flow.Pair != nil }
