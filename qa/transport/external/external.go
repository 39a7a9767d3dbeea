// Package external runs an adapter from outside this program: an image that speaks the protocol of
// docs/dev/adding-a-channel.md. Importing it registers the driver external.
package external

import (
	"context"

	"github.com/clawqa/clawqa/qa/transport"
)

// Driver is the value of spec.transport.driver.
const Driver = "external"

func init() {
	transport.Implement(Driver, "", func(stated transport.Factory) transport.Code {
		return transport.Code{
			CheckManifest: func(manifest []byte) error {
				_, err := declared(manifest, stated)
				return err
			},
			New: func(ctx context.Context, options transport.Options) (transport.Adapter, error) {
				return start(ctx, stated, options)
			},
		}
	})
}
