package catalog

import "github.com/clawqa/clawqa/qa/scenario/jsparse"

// Names returns what the steps of the scenario's flow mention. A prompt that talks about a helper does not count.
func (s *Scenario) Names() (names jsparse.Names) {
	if s.Flow == nil {
		return names
	}
	add := func(v Value) {
		switch v.Kind {
		case ValueExpr, ValueLambda:
			names.AddCode(v.Source)
		case ValueRef:
			names.Paths = append(names.Paths, jsparse.Path(v.Source))
		default:
			text, _ := v.Scalar.(string)
			names.AddText(text)
		}
	}
	for _, step := range s.Flow.Steps {
		WalkActions(step.Actions, func(action Action) {
			if call, ok := action.(*Call); ok {
				names.Paths = append(names.Paths, jsparse.Path(call.Path))
			}
			for _, operand := range Operands(action) {
				operand.Walk(add)
			}
		})
		if step.Details != nil {
			names.AddCode(step.Details.Source)
		}
	}
	return names
}
