package runner

import (
	"context"
	"errors"
	"fmt"
	"path"

	"github.com/clawqa/clawqa/qa/flow"
	"github.com/clawqa/clawqa/qa/lab/upgrade"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/openclaw/gateway"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/scenario/rehearsal"
	"github.com/clawqa/clawqa/qa/supervisor"
	"github.com/clawqa/clawqa/qa/verdict"
)

// twoGateways implements upgrade.Lab.
type twoGateways struct {
	// Gateway is the candidate, whose methods for files serve both.
	*gateway.Gateway
	runner      *Runner
	sides       map[upgrade.Side]*gateway.Gateway
	supervisors []*supervisor.Client
	onHost      bool
}

// layOutRehearsal readies both Gateways and the baseline's files. The attempt starts them.
func (r *Runner) layOutRehearsal(ctx context.Context, config labapi.Config, pluginKey string) error {
	if config.Baseline == nil || r.options.Baseline == nil {
		return errors.New("a rehearsal needs a baseline, and the lab has none")
	}
	if err := r.readySupervisor(ctx, pluginKey); err != nil {
		return err
	}
	conn, err := r.options.Baseline(ctx)
	if err != nil {
		return fmt.Errorf("reach the baseline's supervisor: %w", err)
	}
	other, err := supervisor.NewClient(ctx, conn)
	if err != nil {
		return fmt.Errorf("reach the baseline's supervisor: %w", err)
	}
	context.AfterFunc(r.openCtx, other.Close)
	two := &twoGateways{runner: r, supervisors: []*supervisor.Client{r.supervisor, other}, onHost: config.Confinement.OnHost}
	r.lab.rehearsal = two
	if err := other.SetKey(ctx, pluginKey); err != nil {
		return err
	}
	state, err := r.fetchOwnState(ctx, &config)
	if err != nil {
		return err
	}
	baseline, _, baselineErr := r.rehearsalOptions(other, config.Baseline.ConfigPatch, config.Baseline.Inputs)
	candidate, untested, err := r.rehearsalOptions(r.supervisor, config.ConfigPatch, config.Inputs)
	if err := errors.Join(baselineErr, err); err != nil {
		return err
	}
	// On another lane these lines would be untrue of the suite's other labs, and those of a user's state may be personal.
	if setup := r.lab.setup; setup.SuiteChannel == "" && !setup.OwnState {
		r.update(func() { r.state.Untested = untested })
	}
	baseline.FillRepo = r.repoFiller(ctx, config)
	first, err := gateway.New(ctx, baseline)
	if err != nil {
		return err
	}
	r.current.Store(first)
	if two.Gateway, err = first.Other(candidate); err != nil {
		return err
	}
	two.sides = map[upgrade.Side]*gateway.Gateway{upgrade.Baseline: first, upgrade.Candidate: two.Gateway}
	if state == nil {
		return nil
	}
	if first.Adopt(ctx, *state) != nil {
		return verdict.Failuref(verdict.ReasonStateUnavailable, "the copy of your state cannot be readied: a database in it is damaged, or the disk is full")
	}
	return nil
}

func (r *Runner) rehearsalOptions(owner *supervisor.Client, configPatch string, inputs labapi.Inputs) (gateway.Options, []string, error) {
	options, untested, err := r.gatewayOptions(owner, configPatch, inputs)
	options.Layers.User = gateway.WithoutChannel(options.Layers.User, r.lab.setup.SuiteChannel)
	// A Gateway that ends is a finding, and Run looks for it.
	options.OnExit = func(*verdict.Failure) {}
	if r.lab.setup.OwnState {
		options.Log, options.BootLimit = nil, ownStateBootLimit
	}
	return options, untested, err
}

// rehearse is the one attempt of a lab with two Gateways.
func (r *Runner) rehearse(ctx context.Context, attempt labapi.Attempt) verdict.Result {
	script, pairs, err := rehearsal.Decode(attempt.Definition)
	if err != nil {
		return withError(verdict.Result{}, failureOf(err, verdict.ReasonScenarioInvalid))
	}
	result := upgrade.Rehearse(ctx, r.lab.rehearsal, script, pairs, r.stepReporter(attempt.ID))
	r.attachLog(&result)
	for _, file := range script.Files {
		if file.Builtin {
			attach(&result, path.Clean(file.Source), []byte(file.Text))
		}
	}
	if ctx.Err() != nil {
		return withError(result, context.Cause(ctx))
	}
	return result
}

func (t *twoGateways) RollOut(to upgrade.Side) error {
	from := upgrade.Baseline
	if to == from {
		from = upgrade.Candidate
	}
	return t.sides[to].TakeOver(t.sides[from])
}

func (t *twoGateways) Start(ctx context.Context, side upgrade.Side) error {
	t.runner.current.Store(t.sides[side])
	return t.sides[side].StartAsItIs(ctx)
}

func (t *twoGateways) Stop(ctx context.Context) error { return t.runner.gateway().Stop(ctx) }

func (t *twoGateways) Doctor(ctx context.Context) error {
	if t.onHost {
		return upgrade.ErrNoDoctor
	}
	return t.Gateway.Doctor(ctx)
}

func (t *twoGateways) Run(ctx context.Context, part *catalog.Scenario, vars map[string]any, keep func(map[string]any)) verdict.Result {
	r, l, g := t.runner, &t.runner.lab, t.runner.gateway()
	for _, reason := range []string{part.Fits(r.offer()), tooOld(g.Version(), part)} {
		if reason != "" {
			return unfit(labapi.Attempt{}, reason)
		}
	}
	l.adapter.State().Reset()
	if err := within(ctx, healthLimit, l.model.control.Reset); err != nil {
		return withError(verdict.Result{}, providerFailure(err))
	}
	alive, release := g.WhileAlive(ctx)
	defer release()
	result, err := r.play(alive, part, nil, func(host *flow.Host) { host.Vars, host.Keep = vars, keep })
	if err = errors.Join(r.checkLab(ctx, result.Phase), err); err != nil {
		result = withError(result, err)
	}
	if result.Phase != verdict.Passed {
		r.addModelTrace(ctx, &result)
	}
	return result
}

// shutDown ends every process of both Gateways.
func (t *twoGateways) shutDown(ctx context.Context) (err error) {
	for _, owner := range t.supervisors {
		err = errors.Join(err, owner.Shutdown(ctx, supervisor.ShortGrace))
	}
	return err
}
