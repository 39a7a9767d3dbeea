package runner

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/clawqa/clawqa/qa/lab/checkout"
	"github.com/clawqa/clawqa/qa/lab/testrun"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/verdict"
)

// repoFiller returns the function that puts the lab's checkout in a directory, or nil if the lab has none.
func (r *Runner) repoFiller(ctx context.Context, config labapi.Config) func(dir string) error {
	if r.lab.setup.Checkout == nil {
		return nil
	}
	return func(dir string) error {
		if err := r.download(ctx, config.Peers[labapi.RoleCheckout], func(source checkout.Client) error { return source.Download(ctx, dir) }); err != nil {
			return failureOf(fmt.Errorf("copy the checkout into the lab: %w", err), verdict.ReasonCheckoutFailed)
		}
		return nil
	}
}

// download calls get until the pod that has the files answers.
func (r *Runner) download(ctx context.Context, address string, get func(checkout.Client) error) error {
	pinned, err := r.options.Identity.TLS(labapi.RoleCheckout)
	if err != nil {
		return err
	}
	// Only the wait for the pod has a time limit. The download of a large checkout has none.
	unreachable := awaitPeer(ctx, func(context.Context) error {
		if err = get(checkout.Client{Address: address, TLS: pinned}); errors.Is(err, checkout.ErrUnreachable) {
			return err
		}
		return nil
	})
	if unreachable != nil {
		return unreachable
	}
	return err
}

// bootForTests readies a lab that has a checkout and no Gateway.
func (r *Runner) bootForTests(ctx context.Context, config labapi.Config) error {
	r.lab.tests = config.Tests
	fill := r.repoFiller(ctx, config)
	if fill == nil {
		return errors.New("a lab for tests needs a checkout")
	}
	if err := fill(filepath.Join(r.options.StateDir, testrun.RepoDir)); err != nil {
		return err
	}
	return r.awaitSupervisor(ctx)
}

// testAttempt is the one attempt of a lab for tests.
func (r *Runner) testAttempt(ctx context.Context, attemptID string, scenario *catalog.Scenario) verdict.Result {
	if scenario.Execution.Kind == catalog.KindFlow {
		return withError(verdict.Result{}, errors.New("a flow needs a Gateway, and this lab has none"))
	}
	result := testrun.Run(ctx, scenario, testrun.Environment{
		Supervisor: r.supervisor, StateDir: r.options.StateDir, Redactor: r.redactor, Install: r.lab.tests.Install, Env: r.lab.tests.Env,
	}, r.stepReporter(attemptID))
	if ctx.Err() != nil {
		return withError(result, context.Cause(ctx))
	}
	return result
}
