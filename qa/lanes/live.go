package lanes

import (
	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/transport"
)

const liveDriver = "live"

func init() {
	for _, channel := range []transport.Factory{
		{Channel: "buzz", Published: published("buzz", "2026.9.4"), Lacks: catalog.Gaps{
			catalog.NativeCommands: "Buzz has no command menu",
			catalog.Threads:        "the Buzz plugin answers either always in a thread or never",
		}},
		{Channel: "discord", Published: published("discord", ""), Lacks: catalog.Gaps{
			catalog.NativeCommands: "Discord lets no bot run another's slash command",
		}},
		{Channel: "slack", Published: published("slack", ""), Lacks: catalog.Gaps{
			catalog.NativeCommands: "Slack lets no app run another's slash command",
		}},
		{Channel: "telegram", PluginIDs: []string{"telegram"}, Lacks: catalog.Gaps{}},
	} {
		channel.Driver, channel.Live, channel.DefaultPack = liveDriver, true, contractPack
		channel.Runner, channel.CredentialKind = channel.Channel, channel.Channel
		channel.Lacks[catalog.DirectMessages] = "the driver talks only in the credential's room"
		channel.Lacks[catalog.SecondSender] = "the credential has one account for the driver"
		transport.Register(channel)
	}
}
