package transport

import (
	"github.com/clawqa/clawqa/qa/openclaw/userconfig"
)

// PolicyKeeper is the optional part of an Adapter on whose channel a user's own policies can stay in force.
// A lab never asks this of a live driver.
type PolicyKeeper interface {
	// NativeSender returns the id under which a scenario's sender stands in the channel's allowlists.
	NativeSender(label string) string
}

// PolicyMapper is the optional part of a PolicyKeeper that can stand in for other channels.
type PolicyMapper interface {
	// MapAccounts returns the channel's settings for accounts with those ids and rules. bus.Inbound.On then chooses one.
	MapAccounts(accounts map[string]userconfig.Access) map[string]any
}
