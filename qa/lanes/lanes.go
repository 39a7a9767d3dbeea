// Package lanes registers every provider, and describes every transport. Import it wherever a name is looked up.
// It links no transport's driver: a program that runs labs also imports qa/lanes/drivers.
package lanes

//go:generate go run ../../hack/docs/lanes ../../docs/lanes.md

import (
	"github.com/clawqa/clawqa/qa/provider"
	_ "github.com/clawqa/clawqa/qa/provider/aimock"     // Registers itself.
	_ "github.com/clawqa/clawqa/qa/provider/frontier"   // Registers itself.
	_ "github.com/clawqa/clawqa/qa/provider/mockopenai" // Registers itself.
	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/transport"
	"github.com/clawqa/clawqa/qa/transport/stage"
)

// contractPack holds the scenarios that any channel must pass.
const contractPack = "channel-contract"

func init() {
	// The driver, the channel and the plugin of the default transport have one name.
	const id = transport.DefaultDriver
	transport.Register(transport.Factory{Driver: id, Channel: id, Isolated: true, PluginIDs: []string{id}, Embedded: []string{id}})
}

// published names OpenClaw's plugin for a channel. An empty version is the Gateway's.
func published(id, version string) []stage.Plugin {
	return []stage.Plugin{{ID: id, Package: "@openclaw/" + id, Version: version}}
}

// Offer returns what a provider and a transport together offer to scenarios.
func Offer(model provider.Provider, channel transport.Factory) catalog.Capabilities {
	return channel.Offer(catalog.Capabilities{
		ProviderMode: model.Mode(), MockKeys: provider.MockKeys(model), Live: model.Capabilities().Live, PrimaryModel: model.Models().Primary,
	})
}
