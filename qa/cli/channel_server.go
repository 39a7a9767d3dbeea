package cli

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/clawqa/clawqa/internal/nodepkg"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/provider"
	"github.com/clawqa/clawqa/qa/transport"
)

func init() { register(newChannelServerCommand) }

func newChannelServerCommand() *cobra.Command {
	var driver, channel string
	var peer peerFlags
	cmd := &cobra.Command{
		Use:    "channel-server",
		Short:  "Serve the stand-in for a channel's service to a lab's runner",
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			factory, err := transport.Lookup(driver, channel)
			if err != nil {
				return err
			}
			if factory.Server == nil {
				return fmt.Errorf("transport %s has no server", factory.Driver)
			}
			dir, err := os.MkdirTemp("", "server-")
			if err != nil {
				return err
			}
			service, err := factory.Server.Start(cmd.Context(), transport.ServerOptions{Packages: nodepkg.InImage(), Dir: dir})
			if err != nil {
				return err
			}
			defer func() { err = errors.Join(err, service.Close()) }()
			// The runner takes a connection to mean that the server has started.
			listener, err := peer.listenFor(labapi.RoleRunner)
			if err != nil {
				return err
			}
			return provider.Serve(cmd.Context(), listener, service)
		},
	}
	cmd.Flags().StringVar(&driver, "driver", "", "transport driver")
	cmd.Flags().StringVar(&channel, "channel", "", "channel, for a driver that has several")
	peer.bind(cmd)
	return cmd
}
