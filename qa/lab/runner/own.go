package runner

import (
	"encoding/json"
	"fmt"

	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/openclaw/gateway"
	"github.com/clawqa/clawqa/qa/openclaw/mergepatch"
	"github.com/clawqa/clawqa/qa/openclaw/userconfig"
	"github.com/clawqa/clawqa/qa/transport"
)

// ownSetup adapts the user's config, workspace and plugins to the lab's transport, and records in the state what is
// left untested.
func (r *Runner) ownSetup() (gateway.Own, error) {
	l := &r.lab
	own := gateway.Own{Workspace: l.inputs.Under(labapi.InputWorkspace), PluginFiles: l.inputs.Under(labapi.InputPlugins)}
	if text, given := l.inputs[labapi.InputConfig]; given {
		if err := json.Unmarshal(text, &own.Config); err != nil {
			return own, fmt.Errorf("read the user's config: %w", err)
		}
	}
	untested, err := l.turnOffOutward(&own)
	defer func() { r.update(func() { r.state.Untested = untested }) }()
	if err != nil || own.Settings == nil {
		return own, err
	}
	lab := userconfig.Target{
		Channel: l.factory.Channel, Transport: openclaw.ProfileOf(r.supervisor.Hello.Version).Fit(mergepatch.Copy(l.adapter.GatewayConfig())),
		Installed: r.supervisor.Hello.Plugins, Workspace: gateway.WorkspaceIn(r.options.StateDir), Home: gateway.HomeIn(r.options.StateDir),
	}
	// On a real service, an open policy would let strangers talk to the lab's agent.
	if keeper, keeps := l.adapter.(transport.PolicyKeeper); keeps && !l.factory.Live {
		lab.NativeSender = keeper.NativeSender
	}
	if mapper, maps := l.adapter.(transport.PolicyMapper); maps {
		lab.MapPolicies = mapper.MapPolicies
	}
	if policy := l.setup.TransportPolicy; policy != nil {
		lab.Senders = policy.SenderAllowlist
	}
	settings, lost := own.Adapt(lab)
	own.Settings, untested = settings, append(untested, lost...)
	return own, nil
}
