package provider

import (
	"context"
	"errors"
	"net"

	"github.com/clawqa/clawqa/internal/httpx"
)

// Run serves a provider until ctx ends, and then closes it.
func Run(ctx context.Context, listener net.Listener, server Server) error {
	return errors.Join(httpx.Serve(ctx, listener, server), server.Close())
}
