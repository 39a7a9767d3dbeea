package runner

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/internal/pause"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/openclaw/gateway"
	"github.com/clawqa/clawqa/qa/openclaw/mergepatch"
	"github.com/clawqa/clawqa/qa/provider"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/supervisor"
	"github.com/clawqa/clawqa/qa/transport"
	"github.com/clawqa/clawqa/qa/verdict"
)

const (
	peerStartLimit = 2 * time.Minute
	peerInterval   = 50 * time.Millisecond
	// selectedAccount, as a key of a scenario's patch, stands for the transport's account.
	selectedAccount = "$selectedAccount"
)

// labParts holds the parts that boot starts.
type labParts struct {
	setup      catalog.Setup
	entrypoint v1alpha1.Entrypoint
	provider   provider.Provider
	factory    transport.Factory
	// token lets the runner and its flows use the control endpoints that the Gateway may not use.
	token   string
	model   *modelLink
	adapter transport.Adapter
	// closeAdapter closes it once, for the fence and the teardown alike.
	closeAdapter func(context.Context) error
	// liveChannel is true if the adapter talks to the real service.
	liveChannel bool
	// unconfinedReason says why a lab with a user's files can reach outside. It is empty if it cannot.
	unconfinedReason string
	// confined is true once such a lab is shown to reach nothing outside.
	confined  bool
	companion *companion
	// rehearsal is nil unless the lab has two Gateways.
	rehearsal *twoGateways
	tests     labapi.Tests
}

func (r *Runner) boot(ctx context.Context, config labapi.Config) error {
	l := &r.lab
	err := l.resolve(config)
	if err != nil {
		return failureOf(err, verdict.ReasonConfigRejected)
	}
	if l.setup.Tests {
		return r.bootForTests(ctx, config)
	}
	l.token = rand.Text()
	pluginKey := rand.Text()
	r.redactor.Add(l.token, pluginKey)

	if l.model, err = r.linkModel(ctx, config.Peers[labapi.RoleProvider]); err != nil {
		return failureOf(err, verdict.ReasonProviderUnavailable)
	}
	if err := r.startModel(ctx, config); err != nil {
		return failureOf(err, verdict.ReasonProviderUnavailable)
	}
	if err := r.checkConfinement(ctx, config); err != nil {
		return err
	}
	if err := r.startAdapter(ctx, config, pluginKey); err != nil {
		return failureOf(err, verdict.ReasonTransportUnavailable)
	}

	start := r.startGateway
	if l.setup.Rehearsal {
		start = r.layOutRehearsal
	}
	if err := start(ctx, config, pluginKey); err != nil {
		return failureOf(err, verdict.ReasonRunnerFault)
	}
	// The provider and the browser are checked last, so that they start while the Gateway boots.
	if err := awaitPeer(ctx, l.model.control.Health); err != nil {
		return providerFailure(err)
	}
	go r.watchProvider(ctx)
	if l.setup.Browser {
		if err := awaitPeer(ctx, r.checkBrowser); err != nil {
			return fmt.Errorf("the lab's browser does not answer: %w", err)
		}
	}
	return nil
}

// resolve reads the config.
func (l *labParts) resolve(config labapi.Config) (err error) {
	config.Model.Mode, l.entrypoint = config.Provider, config.Entrypoint
	if l.provider, err = provider.Open(config.Model); err != nil {
		return err
	}
	if l.factory, err = transport.Open(v1alpha1.Transport{Driver: config.Driver, Channel: config.Channel, Adapter: config.Adapter}); err != nil {
		return err
	}
	if len(config.Setup) > 0 {
		if err := json.Unmarshal(config.Setup, &l.setup); err != nil {
			return fmt.Errorf("read the lab's set-up: %w", err)
		}
	}
	if mock, ok := l.provider.(provider.CatalogMock); ok && l.setup.LaterCatalog {
		l.provider = mock.ForLaterCatalog()
	}
	if _, err = mergepatch.Parse(config.ConfigPatch); err != nil {
		return fmt.Errorf("configPatch: %w", err)
	}
	return nil
}

func (r *Runner) startGateway(ctx context.Context, config labapi.Config, pluginKey string) error {
	l := &r.lab
	if err := r.readySupervisor(ctx, pluginKey); err != nil {
		return err
	}
	if openclaw.IsBefore(r.supervisor.Hello.Version, l.setup.Since) {
		// This Gateway could refuse them, and its scenarios are skipped.
		l.setup.ConfigPatch, l.setup.Plugins = nil, nil
	}
	l.setup.ConfigPatch = mergepatch.RenameKey(l.setup.ConfigPatch, selectedAccount, l.adapter.AccountID())
	if live := l.setup.LiveRuntime; l.provider.Capabilities().Live && live.Model == l.provider.Models().Primary {
		l.setup.AgentRuntime = live.ID
	}
	options, untested, err := r.gatewayOptions(r.supervisor, config.ConfigPatch, config.Inputs)
	if r.update(func() { r.state.Untested = untested }); err != nil {
		return err
	}
	options.FillRepo = r.repoFiller(ctx, config)
	g, err := gateway.New(ctx, options)
	if err != nil {
		return err
	}
	r.current.Store(g)
	err = g.Start(ctx)
	r.update(func() { r.state.Untested = slices.Concat(untested, g.Untested()) })
	return err
}

// readySupervisor returns once the supervisor can start the Gateway.
func (r *Runner) readySupervisor(ctx context.Context, pluginKey string) error {
	if r.lab.setup.Browser && r.options.BrowserCDP == "" {
		return errors.New("the scenario needs a browser, and the lab has none")
	}
	if err := r.awaitSupervisor(ctx); err != nil {
		return err
	}
	r.update(func() {
		r.state.OpenClawVersion, r.state.PluginVersions = r.supervisor.Hello.Version, r.pluginVersions()
	})
	if err := r.armSupervisor(ctx); err != nil {
		return err
	}
	return r.supervisor.SetKey(ctx, pluginKey)
}

// gatewayOptions describes the Gateway that a supervisor has, and says what of the user's it leaves untested.
func (r *Runner) gatewayOptions(owner *supervisor.Client, configPatch string, inputs labapi.Inputs) (gateway.Options, []string, error) {
	l := &r.lab
	userPatch, patchErr := mergepatch.Parse(configPatch)
	own, untested, err := r.ownSetup(owner.Hello, inputs)
	models, replaced := l.modelConfig(own)
	untested = append(untested, replaced...)
	for i, line := range untested {
		untested[i] = own.Survey.Shorten(line)
	}
	return gateway.Options{
		Supervisor: owner, StateDir: r.options.StateDir, Redactor: r.redactor,
		Layers: gateway.Layers{
			Provider: models, Transport: l.adapter.GatewayConfig(), User: userPatch,
			Own: own, Setup: l.setup, Plugins: l.factory.Allowed(), BrowserCDP: r.options.BrowserCDP,
		},
		SkipEntrypoint: l.entrypoint == v1alpha1.EntrypointReplaced,
		Offline:        l.confined,
		Log:            r.options.GatewayLog, TransportEnv: r.transportEnv(),
		ChannelReady: l.adapter.WaitReady, ModelKeys: l.model.stagedKeys,
		OnExit: func(failure *verdict.Failure) { r.fail(failure) },
	}, untested, errors.Join(patchErr, err)
}

// gateway returns the lab's Gateway, or in a rehearsal the one whose turn it is. It is nil until there is one.
func (r *Runner) gateway() *gateway.Gateway { return r.current.Load() }

func (r *Runner) awaitSupervisor(ctx context.Context) error {
	select {
	case <-r.connected:
		return r.connectErr
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// awaitPeer polls until another container or pod of the lab has started.
func awaitPeer(ctx context.Context, check func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, peerStartLimit)
	defer cancel()
	for {
		err := within(ctx, healthLimit, check)
		if err == nil || pause.For(ctx, peerInterval) != nil {
			return err
		}
	}
}

func within(ctx context.Context, limit time.Duration, do func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	return do(ctx)
}
