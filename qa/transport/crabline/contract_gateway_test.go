//go:build gateway && full

package crabline_test

import (
	"bytes"
	"testing"

	"github.com/clawqa/clawqa/internal/testing/labtest"
	"github.com/clawqa/clawqa/qa/local"
	"github.com/clawqa/clawqa/qa/transport"
	"github.com/clawqa/clawqa/qa/transport/crabline"
)

// A Gateway's first turn is its slowest, and even the shortest quiet window must wait for it.
const slowIsNotSilent = `title: A slow answer is not silence
scenario: {id: slow-is-not-silent, surface: channel}
flow:
  steps:
    - name: hears the answer
      actions:
        - sendInbound: {conversation: {id: driver, kind: direct}, senderId: driver, text: 'Reply exactly: SLOW'}
        - try:
            actions: [{waitForNoOutbound: {quietMs: 1}}, {throw: {message: the bot passed for silent}}]
            catchAs: error
            catch: [{assert: {expr: error.message.includes('SLOW'), message: {expr: error.message}}}]
`

func TestTheContractPackPassesOnEveryChannel(t *testing.T) {
	for _, factory := range transport.All() {
		if factory.Driver != crabline.Driver {
			continue
		}
		t.Run(factory.Channel, func(t *testing.T) {
			lab := labtest.PassContract(t, local.Options{Driver: factory.Driver, Channel: factory.Channel}, slowIsNotSilent)
			files, err := lab.Runner.Captured(t.Context())
			if err != nil || !bytes.Contains(files[crabline.ReceiptsFile], []byte(`"type":"api"`)) {
				t.Errorf("the receipts hold no call of the Gateway's (error %v):\n%s", err, files[crabline.ReceiptsFile])
			}
			// Discord's recorder has the bot's token, which ends like this, in the socket's first message.
			if bytes.Contains(files[crabline.ReceiptsFile], []byte(".crabline.discord")) {
				t.Error("the receipts hold the bot's token")
			}
		})
	}
}
