package transport

import (
	"context"
	"fmt"
	"io/fs"
	"regexp"
	"slices"

	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/transport/stage"
)

// Factory describes one driver on one channel. Code is its implementation, which the manager does not link.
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
	// Lacks holds the capabilities that the lane does not have. A scenario that needs one is skipped.
	Lacks catalog.Gaps
	// RealIDs, unless nil, matches the ids of senders and rooms that the adapter uses as they are. The pack my-bot runs a
	// user's channel on such a lane too.
	RealIDs *regexp.Regexp
	// DefaultPack, unless empty, is the built-in pack that runs when nothing is selected, for a lane that cannot run the baseline.
	DefaultPack string

	// PluginIDs names the plugins that the Gateway must allow, besides Published. Each is in Embedded, or part of OpenClaw.
	PluginIDs []string
	// Embedded names the directories of Code.Plugins, which a lab puts among the Gateway's bundled plugins.
	Embedded []string
	// Published are the channel plugins that OpenClaw publishes apart from the Gateway.
	Published []stage.Plugin
	// Preloads are ES modules in Code.Plugins that Node imports before the Gateway. The agent cannot change them.
	Preloads []string

	// Server, unless nil, stands in for the channel's service in a pod of its own.
	Server *Server
	// Companion, unless nil, is a container for a driver that is not part of this program.
	Companion *CompanionSpec

	// ModuleFlows is true if scenarios with flow.module run here, which needs PrepareFlow.
	ModuleFlows bool

	Code
}

// Code is a driver's part of a Factory. It is the zero value in a program that does not link the driver.
type Code struct {
	// New starts an adapter, which lives until it is closed; ctx limits only the start.
	New func(ctx context.Context, options Options) (Adapter, error)
	// PrepareFlow, unless nil, readies an adapter of this factory for each scenario, before the scenario's deadline starts.
	PrepareFlow func(ctx context.Context, adapter Adapter, setup FlowSetup) (Prepared, error)
	// StartServer starts what Factory.Server describes; ctx limits only the start.
	StartServer func(ctx context.Context, options ServerOptions) (Service, error)
	// CheckManifest, unless nil, refuses a companion's image whose manifest is not what the suite says.
	CheckManifest func(manifest []byte) error
	// Plugins holds the directories that Factory.Embedded names.
	Plugins fs.FS
}

// Allowed returns the ids of all plugins that the Gateway must allow.
func (f Factory) Allowed() []string {
	ids := slices.Clone(f.PluginIDs)
	for _, plugin := range f.Published {
		ids = append(ids, plugin.ID)
	}
	return ids
}

// Offer returns the provider's capabilities with the transport's added.
func (f Factory) Offer(offered catalog.Capabilities) catalog.Capabilities {
	offered.Driver, offered.Channel, offered.StandsInFor = f.Driver, f.Channel, f.StandsInFor
	offered.Lacks, offered.DefaultPack, offered.ModuleFlows = f.Lacks, f.DefaultPack, f.ModuleFlows
	return offered
}

func (f Factory) check() error {
	if f.New != nil && f.ModuleFlows && f.PrepareFlow == nil {
		return fmt.Errorf("transport %s for channel %s supports module flows but has no prepareFlow", f.Driver, f.Channel)
	}
	return nil
}
