package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/clawqa/clawqa/internal/httpx"
	"github.com/clawqa/clawqa/internal/nodepkg"
	"github.com/clawqa/clawqa/qa/cmd/peer"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/transport"
)

func newChannelServerCommand() *cobra.Command {
	var settings transportFlag
	var address peer.Flags
	cmd := &cobra.Command{
		Use:   "channel-server",
		Short: "Serve the stand-in for a channel's service to a lab's runner",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			factory, err := settings.open()
			if err != nil {
				return err
			}
			if factory.StartServer == nil {
				return fmt.Errorf("transport %q has no server", factory.Driver)
			}
			dir, err := os.MkdirTemp("", "server-")
			if err != nil {
				return err
			}
			service, err := factory.StartServer(cmd.Context(), transport.ServerOptions{Packages: nodepkg.InImage(), Dir: dir})
			if err != nil {
				return err
			}
			defer func() { err = errors.Join(err, service.Close()) }()
			// The runner takes a connection to mean that the server has started.
			listener, err := address.ListenFor(labapi.RoleRunner)
			if err != nil {
				return err
			}
			return httpx.Serve(cmd.Context(), listener, service)
		},
	}
	settings.bind(cmd)
	address.Bind(cmd)
	return cmd
}
