package transport

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"slices"

	"github.com/clawqa/clawqa/internal/nodepkg"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
)

// Factory describes one way to reach one channel, and makes its adapters.
type Factory struct {
	// Driver is the value of spec.transport.driver.
	Driver string
	// Channel is the Gateway's id for the channel.
	Channel string
	// Runner, unless empty, is the name that `clawqa run` knows this lane by.
	Runner string
	// StandsInFor names a driver whose scenarios also run on this one.
	StandsInFor string
	// Live is true if the adapter calls a service outside the lab.
	Live bool
	// Isolated is true if several labs can use the channel at once without seeing each other.
	Isolated bool
	// CredentialKind is the kind of account that each lab must lease. Empty means none.
	CredentialKind string
	// Lacks gives, for a capability that scenarios name in execution.config.requiredCapabilities, why the lane does not have it.
	Lacks map[string]string
	// DefaultPack, unless empty, is the built-in pack that runs when nothing is selected, for a lane that cannot run the baseline.
	DefaultPack string

	// PluginIDs names the plugins that the Gateway must allow, besides Published. Each is in Plugins, or part of OpenClaw.
	PluginIDs []string
	// Plugins, unless nil, holds directories for the Gateway's dist/extensions, where it trusts a plugin.
	Plugins fs.FS
	// Published are the channel plugins that OpenClaw publishes apart from the Gateway.
	Published []Plugin
	// Preloads are ES modules in Plugins that Node imports before the Gateway. The agent cannot change them.
	Preloads []string

	// Server, unless nil, stands in for the channel's service in a pod of its own.
	Server *Server
	// Companion, unless nil, is a container for a driver that is not part of this program.
	Companion *CompanionSpec

	// ModuleFlows is true if scenarios with flow.module run here, which needs PrepareFlow.
	ModuleFlows bool
	// PrepareFlow, unless nil, readies an adapter of this factory for each scenario, before the scenario's deadline starts.
	PrepareFlow func(ctx context.Context, adapter Adapter, setup FlowSetup) (Prepared, error)

	// New starts an adapter, which lives until it is closed; ctx limits only the start.
	New func(ctx context.Context, options Options) (Adapter, error)
}

// Plugin is a channel plugin on npm. A Gateway that bundles one of the same id uses its own.
type Plugin struct {
	ID string
	// Package is empty for a plugin that is in CompanionSpec.Dir.
	Package string
	// Version is empty for a plugin that is released with each Gateway.
	Version string
}

// For returns the package that goes with a version of the Gateway.
func (p Plugin) For(gatewayVersion string) nodepkg.Package {
	return nodepkg.Package{Name: p.Package, Version: cmp.Or(p.Version, gatewayVersion)}
}

// Source returns the directory from which one of Published is copied.
func (f Factory) Source(ctx context.Context, plugin Plugin, store nodepkg.Store, gatewayVersion string) (string, error) {
	if plugin.Package == "" {
		return f.Companion.Dir, nil
	}
	return store.Dir(ctx, plugin.For(gatewayVersion))
}

// Allowed returns the ids of all plugins that the Gateway must allow.
func (f Factory) Allowed() []string {
	ids := slices.Clone(f.PluginIDs)
	for _, plugin := range f.Published {
		ids = append(ids, plugin.ID)
	}
	return ids
}

// Embedded returns the names of the directories in Plugins.
func (f Factory) Embedded() (names []string) {
	if f.Plugins != nil {
		names, _ = fs.Glob(f.Plugins, "*") // Only a bad pattern fails.
	}
	return names
}

// Offer adds what the transport offers to scenarios to a lane.
func (f Factory) Offer(lane catalog.Capabilities) catalog.Capabilities {
	lane.Driver, lane.Channel, lane.StandsInFor, lane.ModuleFlows, lane.Lacks = f.Driver, f.Channel, f.StandsInFor, f.ModuleFlows, f.Lacks
	lane.DefaultPack = f.DefaultPack
	return lane
}

func (f Factory) check() error {
	if f.ModuleFlows && f.PrepareFlow == nil {
		return fmt.Errorf("transport %s for channel %s supports module flows but has no prepareFlow", f.Driver, f.Channel)
	}
	return nil
}
