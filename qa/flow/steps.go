package flow

//go:generate go run ../../hack/docs/helpers ../../docs/helpers.md ../run/lint/names.json

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/dop251/goja"

	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/verdict"
)

func (s *session) runSteps(ctx context.Context, steps []catalog.StepDefinition) (err error) {
	for _, step := range steps {
		if err = s.runStep(ctx, step); err != nil {
			break
		}
	}
	// The lab would take a Gateway that the flow has stopped for one that has died.
	if s.gatewayStopped.Load() {
		err = cmp.Or(err, s.restart(ctx))
	}
	return err
}

func (s *session) runStep(ctx context.Context, step catalog.StepDefinition) error {
	s.record.begin(step.Name)
	if err := s.runActions(ctx, step.Actions); err != nil {
		return err
	}
	var details string
	if step.Details != nil {
		s.record.reach(step.Details.Line)
		value, err := s.evaluate(ctx, step.Details.Value())
		if err != nil {
			return err
		}
		if details, err = s.formatDetails(ctx, value); err != nil {
			return err
		}
	}
	if err := s.readRoundTrip(ctx, step.Result); err != nil {
		return err
	}
	// Node would die of such a rejection. Ignoring it would pass a check that was started and not awaited.
	if rejected := s.loop.Unhandled(); !goja.IsUndefined(rejected) {
		if err := s.unawaited(0, isCheck); err != nil {
			return err
		}
		_, err := s.loop.Await(ctx, func() goja.Value { return rejected })
		return mistake("a promise that nothing awaited was rejected: %v", err)
	}
	status := verdict.StepPass
	if s.proof.endStep(step.Name) {
		status = verdict.StepSkip
	}
	s.record.finish(status, details)
	return nil
}

func (s *session) formatDetails(ctx context.Context, value goja.Value) (string, error) {
	if goja.IsUndefined(value) {
		return "", nil
	}
	text, err := s.loop.Await(ctx, func() goja.Value {
		if _, isObject := value.(*goja.Object); isObject {
			return s.loop.Encode(s.loop.Stringify(value, "  "))
		}
		return s.loop.Encode(value.String())
	})
	if err != nil {
		return "", err
	}
	return text.String(), nil
}

// dataVars returns, as JSON, each variable that has such a form.
func (s *session) dataVars(ctx context.Context) map[string]any {
	vars := map[string]any{}
	for _, name := range s.vars.Keys() {
		text, err := s.loop.Await(ctx, func() goja.Value { return s.loop.Encode(s.loop.Stringify(s.vars.Get(name), "")) })
		if err == nil && json.Valid([]byte(text.String())) {
			vars[name] = json.RawMessage(text.String())
		}
	}
	return vars
}
