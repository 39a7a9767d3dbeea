// Package drivers links the code of every transport that qa/lanes describes. The manager does not import it.
package drivers

import (
	_ "github.com/clawqa/clawqa/qa/lanes"                   // Describes the transports.
	_ "github.com/clawqa/clawqa/qa/transport/crabline"      // Registers itself.
	_ "github.com/clawqa/clawqa/qa/transport/external"      // Registers itself.
	_ "github.com/clawqa/clawqa/qa/transport/live/buzz"     // Registers itself.
	_ "github.com/clawqa/clawqa/qa/transport/live/discord"  // Registers itself.
	_ "github.com/clawqa/clawqa/qa/transport/live/slack"    // Registers itself.
	_ "github.com/clawqa/clawqa/qa/transport/live/telegram" // Registers itself.
	_ "github.com/clawqa/clawqa/qa/transport/qachannel"     // Registers itself.
	_ "github.com/clawqa/clawqa/qa/transport/whatsapp"      // Registers itself.
)
