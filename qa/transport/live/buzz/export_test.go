//go:build gateway && full

package buzz

import (
	"context"
	"encoding/json"
	"time"

	"github.com/decred/dcrd/dcrec/secp256k1/v4"

	"github.com/clawqa/clawqa/internal/testing/livetest"
)

var Lane, WithRelay = lane, withRelay

// Roster is the room's members, as an event that a new relay has signed.
func Roster() ([]byte, error) {
	key, err := secp256k1.GeneratePrivateKey()
	if err != nil {
		return nil, err
	}
	roster, err := sign(key, time.Now(), kindRoster, "", [][]string{
		{"d", accounts.Get("roomId")}, {"p", keys[livetest.Driver], "", "member"}, {"p", keys[livetest.SUT], "", "bot"},
	})
	if err != nil {
		return nil, err
	}
	return json.Marshal(roster)
}

// CountMessages asks a relay how many it holds.
func CountMessages(ctx context.Context, address string) (int, error) {
	reader := &relay{url: address, key: accounts.NostrKey("sutPrivateKey"), turn: make(chan struct{}, 1)}
	defer reader.Close()
	events, err := reader.query(ctx, filter{Kinds: []int{kindMessage}, Limit: pageSize})
	return len(events), err
}
