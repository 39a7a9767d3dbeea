// Package lanes registers every provider and transport. Import it wherever a name is looked up.
package lanes

//go:generate go run ../../hack/docs/lanes ../../docs/lanes.md

import (
	_ "github.com/clawqa/clawqa/qa/provider/aimock"         // Registers itself.
	_ "github.com/clawqa/clawqa/qa/provider/frontier"       // Registers itself.
	_ "github.com/clawqa/clawqa/qa/provider/mockopenai"     // Registers itself.
	_ "github.com/clawqa/clawqa/qa/transport/crabline"      // Registers itself.
	_ "github.com/clawqa/clawqa/qa/transport/external"      // Registers itself.
	_ "github.com/clawqa/clawqa/qa/transport/live/buzz"     // Registers itself.
	_ "github.com/clawqa/clawqa/qa/transport/live/discord"  // Registers itself.
	_ "github.com/clawqa/clawqa/qa/transport/live/slack"    // Registers itself.
	_ "github.com/clawqa/clawqa/qa/transport/live/telegram" // Registers itself.
	_ "github.com/clawqa/clawqa/qa/transport/qachannel"     // Registers itself.
	_ "github.com/clawqa/clawqa/qa/transport/whatsapp"      // Registers itself.
)
