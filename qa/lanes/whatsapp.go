package lanes

import (
	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/transport"
)

// whatsApp is what the live driver and the relay share.
var whatsApp = transport.Factory{
	Channel: "whatsapp", Published: published("whatsapp", ""),
	Embedded: []string{"whatsapp-offline"}, Preloads: []string{"whatsapp-offline/preload.mjs"},
	Companion: &transport.CompanionSpec{}, DefaultPack: "whatsapp", ModuleFlows: true,
	Lacks: catalog.Gaps{catalog.Threads: "WhatsApp has none", catalog.SecondSender: "the driver has one account"},
}

func init() {
	live := whatsApp
	live.Driver, live.Live = liveDriver, true
	live.Runner, live.CredentialKind = live.Channel, live.Channel
	transport.Register(live)

	relay := whatsApp
	relay.Driver, relay.StandsInFor = "relay", liveDriver
	relay.Isolated, relay.Server = true, &transport.Server{}
	transport.Register(relay)
}
