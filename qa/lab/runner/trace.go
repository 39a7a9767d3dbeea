package runner

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/transport"
	"github.com/clawqa/clawqa/qa/verdict"
)

const (
	maxMoments     = 200
	maxMomentBytes = 4 << 10
)

// addModelTrace puts what the model was told and what it said among the chat's messages, and notes what that used.
func (r *Runner) addModelTrace(ctx context.Context, result *verdict.Result) {
	if ctx.Err() != nil || result.StartedAt.IsZero() {
		return
	}
	var model verdict.Trace
	err := within(ctx, healthLimit, func(ctx context.Context) (err error) {
		if !r.lab.provider.Capabilities().Traced {
			model, result.Usage, err = r.gateway().ModelSide(ctx, result.StartedAt)
			return err
		}
		return errors.Join(r.lab.model.control.Get(ctx, "/debug/trace", &model), r.lab.model.control.Get(ctx, "/debug/usage", &result.Usage))
	})
	if transport.HidesContent(r.lab.adapter) {
		return
	}
	if err != nil {
		result.Notes = append(result.Notes, "The model's requests are missing: "+err.Error())
	}
	result.Trace = append(result.Trace, model...)
	slices.SortStableFunc(result.Trace, func(a, b v1alpha1.Moment) int { return cmp.Compare(a.AtMs, b.AtMs) })
}

func (r *Runner) redactedTrace(trace verdict.Trace) verdict.Trace {
	for i := max(0, len(trace)-maxMoments); i < len(trace); i++ {
		for _, text := range []*string{&trace[i].Who, &trace[i].Where, &trace[i].Text, &trace[i].Note} {
			*text = r.redactor.String(*text)
		}
	}
	return trace.Bounded(maxMoments, maxMomentBytes)
}
