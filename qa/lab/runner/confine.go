package runner

import (
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"time"

	"github.com/clawqa/clawqa/internal/pause"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/openclaw/gateway"
	"github.com/clawqa/clawqa/qa/openclaw/userconfig"
	"github.com/clawqa/clawqa/qa/verdict"
)

const (
	// probeLimit is long enough for a lost packet to be sent again.
	probeLimit = 2 * time.Second
	// A new pod's policy may take a moment to come into force.
	probeTries    = 5
	probeInterval = time.Second
)

// checkConfinement finds out whether a lab with a user's files can reach outside, before any of them is used.
func (r *Runner) checkConfinement(ctx context.Context, config labapi.Config) (err error) {
	l := &r.lab
	if !config.HasUsersFiles(l.setup.HoldsUsersOwn()) {
		return nil
	}
	if l.unconfinedReason = config.Confinement.Open; l.unconfinedReason == "" && config.Confinement.Probe != "" {
		// The provider opens the probe's port before it answers.
		if err := awaitPeer(ctx, l.model.control.Health); err != nil {
			return providerFailure(err)
		}
		l.unconfinedReason = probe(ctx, config.Confinement.Probe, config.Peers[labapi.RoleProvider], probeInterval)
	}
	l.confined = l.unconfinedReason == ""
	r.update(func() { r.state.Confined = new(l.confined) })
	if l.setup.Confined && l.unconfinedReason != "" {
		return verdict.Failuref(verdict.ReasonNotConfined, "the scenario's tool calls run only in a confined lab; this one is not, since %s", l.unconfinedReason)
	}
	return nil
}

// probe returns why the network does not confine this pod, or "". A failed call to the forbidden address counts
// only if one to the allowed address of the same pod then succeeds.
func probe(ctx context.Context, forbidden, allowed string, interval time.Duration) (open string) {
	for range probeTries {
		switch {
		case connects(ctx, forbidden):
			open = "its pod reached a port that its NetworkPolicy forbids"
		case connects(ctx, allowed):
			return ""
		default:
			open = "its network was too unsteady to show that its NetworkPolicy holds"
		}
		if pause.For(ctx, interval) != nil {
			break
		}
	}
	return open
}

func connects(ctx context.Context, address string) bool {
	conn, err := (&net.Dialer{Timeout: probeLimit}).DialContext(ctx, "tcp", address)
	return err == nil && conn.Close() == nil
}

// turnOffOutward disables, in a lab that is not confined, everything in the user's files that could reach outside. It
// returns what that leaves untested.
func (l *labParts) turnOffOutward(own *gateway.Own) (untested []string, err error) {
	if l.unconfinedReason == "" {
		return nil, nil
	}
	for _, plugin := range own.Plugins {
		if slices.Contains(l.setup.Plugins, plugin.ID) {
			err = errors.Join(err, &verdict.Failure{Reason: verdict.ReasonPluginMissing, Message: fmt.Sprintf(
				"the scenario needs your plugin %s, which runs only in a confined lab; this one is not, since %s", plugin.ID, l.unconfinedReason)})
		}
	}
	off := own.TurnOffOutward(l.factory.Allowed())
	own.PluginFiles = nil
	off = slices.Concat(off, userconfig.DropPrograms(own.Workspace), userconfig.DropPrograms(own.HomeFiles))
	untested = []string{"the lab is not confined, since " + l.unconfinedReason}
	return append(untested, userconfig.TurnedOff(off)...), err
}
