// Package whatsapp talks to the Gateway over WhatsApp, from a second account that the published QA driver holds.
// Importing it registers the drivers live and relay, which differ only in their server and in who supplies the accounts.
package whatsapp

import (
	"context"
	"fmt"
	"io/fs"
	"net/http"

	"github.com/clawqa/clawqa/qa/transport"
	"github.com/clawqa/clawqa/qa/transport/whatsapp/relay"
)

// Channel is the Gateway's id for the channel, and the name of its plugin, its pack and its kind of credential.
const Channel = "whatsapp"

const (
	accountID      = "sut"
	liveDriver     = "live"
	offlinePreload = "whatsapp-offline/preload.mjs"
)

func init() {
	transport.Implement(liveDriver, Channel, func(transport.Factory) transport.Code {
		return transport.Code{New: newLive, PrepareFlow: prepareFlow, Plugins: Plugins()}
	})
	transport.Implement("relay", Channel, func(transport.Factory) transport.Code {
		return transport.Code{
			New: newRelayed, PrepareFlow: prepareFlow, Plugins: Plugins(),
			StartServer: func(context.Context, transport.ServerOptions) (transport.Service, error) { return relay.New() },
		}
	})
}

// Plugins holds the preload that the Gateway's plugin needs with any local server.
func Plugins() fs.FS {
	plugins, _ := fs.Sub(nodeFiles, "node") // Only a malformed path fails.
	return plugins
}

func newLive(ctx context.Context, options transport.Options) (transport.Adapter, error) {
	if options.Endpoint == "" {
		return start(ctx, options, nil)
	}
	return start(ctx, options, relay.NewClient(http.DefaultClient, options.Endpoint))
}

func newRelayed(ctx context.Context, options transport.Options) (_ transport.Adapter, err error) {
	server := relay.NewClient(options.Server.Client(), options.Server.URL.String())
	if options.Credential, err = server.Credential(ctx); err != nil {
		return nil, fmt.Errorf("get the relay's accounts: %w", err)
	}
	options.Mask(options.Credential.SecretValues()...)
	return start(ctx, options, server)
}
