package runner

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/internal/pause"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/openclaw/gateway"
	"github.com/clawqa/clawqa/qa/openclaw/mergepatch"
	"github.com/clawqa/clawqa/qa/provider"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/transport"
	"github.com/clawqa/clawqa/qa/verdict"
)

const (
	peerStartLimit = 2 * time.Minute
	peerInterval   = 50 * time.Millisecond
)

// labParts holds the parts that boot starts.
type labParts struct {
	setup      catalog.Setup
	inputs     labapi.Inputs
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
	companion        *companion
	gateway          *gateway.Gateway
	tests            labapi.Tests
}

func (r *Runner) boot(ctx context.Context, config labapi.Config) error {
	l := &r.lab
	userPatch, err := l.resolve(config)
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

	if err := r.startGateway(ctx, userPatch, pluginKey, r.repoFiller(ctx, config)); err != nil {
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

// resolve reads the config, and returns the user's patch.
func (l *labParts) resolve(config labapi.Config) (userPatch map[string]any, err error) {
	config.Model.Mode, l.inputs, l.entrypoint = config.Provider, config.Inputs, config.Entrypoint
	if l.provider, err = provider.Open(config.Model); err != nil {
		return nil, err
	}
	if l.factory, err = transport.Open(v1alpha1.Transport{Driver: config.Driver, Channel: config.Channel, Adapter: config.Adapter}); err != nil {
		return nil, err
	}
	if len(config.Setup) > 0 {
		if err := json.Unmarshal(config.Setup, &l.setup); err != nil {
			return nil, fmt.Errorf("read the lab's set-up: %w", err)
		}
	}
	if userPatch, err = mergepatch.Parse(config.ConfigPatch); err != nil {
		return nil, fmt.Errorf("configPatch: %w", err)
	}
	return userPatch, nil
}

func (r *Runner) startGateway(ctx context.Context, userPatch map[string]any, pluginKey string, fillRepo func(dir string) error) error {
	l := &r.lab
	if l.setup.Browser && r.options.BrowserCDP == "" {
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
	if err := r.supervisor.SetKey(ctx, pluginKey); err != nil {
		return err
	}
	if openclaw.IsBefore(r.supervisor.Hello.Version, l.setup.Since) {
		// This Gateway could refuse them, and its scenarios are skipped.
		l.setup.ConfigPatch, l.setup.Plugins = nil, nil
	}
	own, err := r.ownSetup()
	if err != nil {
		return err
	}
	l.gateway, err = gateway.New(ctx, gateway.Options{
		Supervisor: r.supervisor, StateDir: r.options.StateDir, Redactor: r.redactor, FillRepo: fillRepo,
		Layers: gateway.Layers{
			Provider: l.provider.GatewayConfig(l.model.url), Transport: l.adapter.GatewayConfig(), User: userPatch,
			Own: own, Setup: l.setup, Plugins: l.factory.Allowed(), BrowserCDP: r.options.BrowserCDP,
		},
		SkipEntrypoint: l.entrypoint == v1alpha1.EntrypointReplaced,
		Log:            r.options.GatewayLog, TransportEnv: r.transportEnv(),
		ChannelReady: l.adapter.WaitReady, ModelKeys: l.model.stagedKeys,
		OnExit: func(failure *verdict.Failure) { r.fail(failure) },
	})
	if err != nil {
		return err
	}
	return l.gateway.Start(ctx)
}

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
