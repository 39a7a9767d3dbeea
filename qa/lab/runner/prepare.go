package runner

import (
	"context"
	"fmt"
	"time"

	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/transport"
	"github.com/clawqa/clawqa/qa/verdict"
)

const (
	prepareStep = "prepare the channel"
	// prepareLimit has room for a restart of the Gateway and for a connection to prove stable.
	prepareLimit = 8 * time.Minute
)

// prepare applies a scenario's live patch to the Gateway, and lets the transport prepare for the flow. It has its own
// time limit, so it uses none of the flow's time.
func (r *Runner) prepare(ctx context.Context, scenario *catalog.Scenario, onStep func(string)) (transport.Prepared, error) {
	l := &r.lab
	ctx, cancel := context.WithTimeoutCause(ctx, prepareLimit, fmt.Errorf("gave up after %s", prepareLimit))
	defer cancel()
	if err := r.gateway().SwapLivePatch(ctx, scenario.GatewayConfigPatch); err != nil {
		return transport.Prepared{}, failureOf(fmt.Errorf("apply the scenario's gatewayConfigPatch: %w", err), verdict.ReasonRunnerFault)
	}
	if l.factory.PrepareFlow == nil {
		return transport.Prepared{}, nil
	}
	onStep(prepareStep)
	prepared, err := l.factory.PrepareFlow(ctx, l.adapter, transport.FlowSetup{
		Scenario: scenario, Configure: r.gateway().Reconfigure,
		Gateway: r.gateway().Client(),
	})
	if err != nil {
		return prepared, failureOf(fmt.Errorf("%s: %w", prepareStep, err), verdict.ReasonTransportUnavailable)
	}
	return prepared, nil
}
