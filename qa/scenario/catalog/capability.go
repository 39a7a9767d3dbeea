package catalog

// Capability is something that not every channel can do. A scenario names those that it needs in
// execution.config.requiredCapabilities.
type Capability string

// The capabilities.
const (
	Rooms          Capability = "rooms"
	DirectMessages Capability = "direct-messages"
	Mentions       Capability = "mentions"
	SecondSender   Capability = "second-sender"
	Threads        Capability = "threads"
	NativeCommands Capability = "native-commands"
	// DefaultConfig is lacking where the Gateway has a user's config, whose rules the scenario's own would fight.
	DefaultConfig Capability = "default-config"
)

// Gaps says why a lane lacks each capability that it does not have.
type Gaps map[Capability]string
