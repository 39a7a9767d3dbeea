package flow

import (
	"embed"
	"fmt"

	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/verdict"
)

//go:embed shared/*.yaml
var sharedFlows embed.FS

// steps returns the scenario's own steps, or those of the shared flow that it names.
func (s *session) steps() ([]catalog.StepDefinition, error) {
	flow := s.scenario.Flow
	switch {
	case flow == nil:
		return nil, &verdict.Failure{Reason: verdict.ReasonScenarioInvalid, Message: s.scenario.ID + " has no flow"}
	case flow.Module != nil:
		return nil, unpublished(flow.Module.Module)
	case flow.Shared == "":
		return flow.Steps, nil
	}
	name := "shared/" + flow.Shared + ".yaml"
	data, err := sharedFlows.ReadFile(name)
	if err != nil {
		return nil, &verdict.Failure{Reason: verdict.ReasonScenarioInvalid, Message: fmt.Sprintf("there is no shared flow %q", flow.Shared)}
	}
	shared, err := catalog.Parse(name, data)
	if err != nil {
		return nil, &verdict.Failure{Reason: verdict.ReasonRunnerFault, Message: err.Error()}
	}
	s.record.mu.Lock()
	defer s.record.mu.Unlock()
	s.record.source = name
	return shared.Flow.Steps, nil
}
