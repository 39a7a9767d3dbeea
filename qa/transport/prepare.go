package transport

import (
	"context"

	"github.com/clawqa/clawqa/qa/openclaw/client"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
)

// FlowSetup is what Factory.PrepareFlow is given.
type FlowSetup struct {
	Scenario *catalog.Scenario
	Gateway  *client.Client
	// Configure makes the Gateway's config the one that it booted with plus a merge patch, so that no earlier patch
	// lasts, and returns once that is live and the adapter's WaitReady has returned. The same patch again costs nothing.
	Configure func(ctx context.Context, patch map[string]any) error
}

// Prepared is how a scenario is to run. The zero value means as it is written.
type Prepared struct {
	// Skip, unless empty, says why the scenario cannot run in this lab.
	Skip string
	// Scenario, unless nil, runs in its place, as the implementation that a module flow selects.
	Scenario *catalog.Scenario
	// Vars are the flow's first variables. They must encode as JSON.
	Vars map[string]any
}
