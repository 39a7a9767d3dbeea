package runner

import (
	"cmp"
	"context"
	"slices"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/transport"
	"github.com/clawqa/clawqa/qa/verdict"
)

const (
	maxMoments     = 200
	maxMomentBytes = 4 << 10
)

// addModelTrace puts what the model was told and what it said among the chat's messages.
func (r *Runner) addModelTrace(ctx context.Context, result *verdict.Result) {
	if ctx.Err() != nil || !r.lab.provider.Capabilities().Traced || transport.HidesContent(r.lab.adapter) {
		return
	}
	var model verdict.Trace
	if err := within(ctx, healthLimit, func(ctx context.Context) error { return r.lab.model.control.Get(ctx, "/debug/trace", &model) }); err != nil {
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
