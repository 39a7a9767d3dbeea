package lanes

import (
	"regexp"

	"github.com/clawqa/clawqa/internal/nodepkg"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/transport"
)

// crabline is the version of Crabline that labs run.
var crabline = nodepkg.Package{Name: "@openclaw/crabline", Version: "0.1.29"}

func init() {
	for _, channel := range []transport.Factory{
		{Channel: "discord", Published: published("discord", ""), Lacks: catalog.Gaps{
			catalog.NativeCommands: "Crabline's Discord server registers commands but sends no interactions",
		}},
		{Channel: "feishu", Published: published("feishu", "2026.9.5"), Lacks: catalog.Gaps{
			catalog.Mentions:       "Crabline's Feishu server sends no list of mentions, and the plugin reads nothing else",
			catalog.Threads:        "Crabline's Feishu server sends no message in a thread",
			catalog.NativeCommands: "Crabline's Feishu server sends no menu events",
		}},
		{Channel: "matrix", Published: published("matrix", ""), Lacks: catalog.Gaps{
			catalog.NativeCommands: "Crabline's Matrix server carries only text, as Matrix has no command menu",
		}},
		{Channel: "mattermost", Published: published("mattermost", "2026.9.5"), Lacks: catalog.Gaps{
			catalog.NativeCommands: "Crabline's Mattermost server has no slash commands",
		}},
		{Channel: "signal", Published: published("signal", ""), Lacks: catalog.Gaps{
			catalog.Threads:        "Crabline's Signal server has no threads, as Signal has none",
			catalog.NativeCommands: "Crabline's Signal server carries only text, as Signal has no command menu",
		}},
		{Channel: "slack", RealIDs: regexp.MustCompile(`^[UWCG][A-Z0-9]{2,}$`), Published: published("slack", ""), Lacks: catalog.Gaps{
			catalog.NativeCommands: "Crabline's Slack server sends no slash commands",
		}},
		{Channel: "telegram", RealIDs: regexp.MustCompile(`^-?[1-9]\d{0,14}$`), PluginIDs: []string{"telegram"}},
		{
			Channel: "whatsapp", Published: whatsApp.Published, Embedded: whatsApp.Embedded, Preloads: whatsApp.Preloads,
			Lacks: catalog.Gaps{
				catalog.Rooms:          "Crabline's WhatsApp server cannot decrypt what the bot sends to a group",
				catalog.Threads:        "Crabline's WhatsApp server has no threads, as WhatsApp has none",
				catalog.NativeCommands: "Crabline's WhatsApp server carries no commands, as WhatsApp has no command menu",
			},
		},
		{Channel: "zalo", Published: published("zalo", "2026.9.5"), Lacks: catalog.Gaps{
			catalog.Mentions:       "Crabline's Zalo server delivers every group message, and the plugin leaves it to Zalo to hold back those with no mention",
			catalog.Threads:        "Crabline's Zalo server has no threads",
			catalog.NativeCommands: "Crabline's Zalo server has no command menu",
		}},
	} {
		channel.Driver, channel.Isolated, channel.DefaultPack = "crabline", true, contractPack
		channel.Server = &transport.Server{Packages: []nodepkg.Package{crabline}}
		transport.Register(channel)
	}
}
