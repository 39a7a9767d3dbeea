package runner

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"

	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/lanes"
	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/openclaw/gateway"
	"github.com/clawqa/clawqa/qa/openclaw/mergepatch"
	"github.com/clawqa/clawqa/qa/openclaw/userconfig"
	"github.com/clawqa/clawqa/qa/provider"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/supervisor"
	"github.com/clawqa/clawqa/qa/transport"
)

// ownSetup adapts the user's config, workspace and plugins to an install and to the lab's transport, and says what
// that leaves untested.
func (r *Runner) ownSetup(install supervisor.Hello, inputs labapi.Inputs) (own gateway.Own, untested []string, err error) {
	l := &r.lab
	own.Files = filesOf(inputs)
	if text, given := inputs[labapi.InputConfig]; given {
		if err := json.Unmarshal(text, &own.Config); err != nil {
			return own, nil, fmt.Errorf("read the user's config: %w", err)
		}
		own.Digest = sha256.Sum256(text)
	}
	modules := labapi.Inputs{}
	for name, target := range own.Installed.Modules {
		modules[name] = []byte(target)
	}
	own.Links = filesOf(modules)
	untested, err = l.turnOffOutward(&own)
	if untested = append(untested, own.Installed.Missing...); err != nil || own.Settings == nil {
		return own, untested, err
	}
	lab := userconfig.Target{
		Channel: l.factory.Channel, Transport: openclaw.ProfileOf(install.Version).Fit(mergepatch.Copy(l.adapter.GatewayConfig())),
		Installed: install.Plugins, Workspace: gateway.WorkspaceIn(r.options.StateDir), Home: gateway.HomeIn(r.options.StateDir),
	}
	if lab.AsWritten = l.setup.OnPlugin != ""; lab.AsWritten {
		own.Account, _ = own.Survey.Find(l.setup.OnPlugin)
		own.Channel = l.setup.OnPlugin
	}
	// On a real service, an open policy would let strangers talk to the lab's agent.
	if keeper, keeps := l.adapter.(transport.PolicyKeeper); keeps && !l.factory.Live {
		lab.NativeSender = keeper.NativeSender
	}
	if mapper, maps := l.adapter.(transport.PolicyMapper); maps {
		lab.MapAccounts = mapper.MapAccounts
	}
	if policy := l.setup.TransportPolicy; policy != nil {
		lab.Senders = policy.SenderAllowlist
	}
	settings, lost := own.Adapt(lab)
	own.Settings, own.Mapped = settings, own.StandsIn(lab)
	return own, append(untested, lost...), nil
}

func filesOf(inputs labapi.Inputs) gateway.Files {
	return gateway.Files{Workspace: inputs.Under(labapi.InputWorkspace), HomeFiles: inputs.Under(labapi.InputHome), PluginFiles: inputs.Under(labapi.InputPlugins)}
}

// modelConfig returns the patch that gives a Gateway its models, and what that leaves untested. The user's own stay if
// the provider can stand in for them, but for a rehearsal, whose pairs choose among the lab's.
func (l *labParts) modelConfig(own gateway.Own) (patch map[string]any, untested []string) {
	models := userconfig.Models{Config: l.provider.GatewayConfig(l.model.url), Key: provider.PlaceholderKey}
	if own.Settings == nil {
		return models.Config, nil
	}
	if l.keepsModels() {
		models.Endpoint = func(format string) string { return l.provider.(provider.StandIn).Endpoint(l.model.url, format) }
	}
	patch, untested = own.UseModels(models)
	if l.setup.Rehearsal {
		return patch, nil
	}
	return patch, untested
}

func (l *labParts) keepsModels() bool {
	_, standsIn := l.provider.(provider.StandIn)
	return standsIn && !l.setup.Rehearsal
}

// offer returns what the lab offers its scenarios.
func (r *Runner) offer() catalog.Capabilities {
	offered := lanes.Offer(r.lab.provider, r.lab.factory)
	if own := r.gateway().Own(); own.Mapped {
		offered.Mapped = own.Survey.Channels()
	}
	return offered
}
