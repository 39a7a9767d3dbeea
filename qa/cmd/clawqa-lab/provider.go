package main

import (
	"context"
	"net"

	"github.com/spf13/cobra"

	"github.com/clawqa/clawqa/internal/nodepkg"
	"github.com/clawqa/clawqa/qa/cmd/peer"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/provider"
)

func newProviderCommand() *cobra.Command {
	var mode, probe string
	var address peer.Flags
	cmd := &cobra.Command{
		Use:   "provider",
		Short: "Serve a lab's model provider to that lab's runner",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			chosen, err := provider.Lookup(mode)
			if err != nil {
				return err
			}
			if probe != "" {
				if err := answerProbes(cmd.Context(), probe); err != nil {
					return err
				}
			}
			listener, err := address.ListenFor(labapi.RoleRunner)
			if err != nil {
				return err
			}
			return provider.Run(cmd.Context(), listener, chosen.NewServer(nodepkg.InImage()))
		},
	}
	cmd.Flags().StringVar(&mode, "mode", "", "provider mode")
	cmd.Flags().StringVar(&probe, "probe", "", "address on which to accept and drop connections, by which the runner tests its NetworkPolicy")
	address.Bind(cmd)
	return cmd
}

// answerProbes listens for as long as this process lives: a closed port would pass for a forbidden one.
func answerProbes(ctx context.Context, address string) error {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		return err
	}
	go func() {
		for ctx.Err() == nil {
			if conn, err := listener.Accept(); err == nil {
				_ = conn.Close()
			}
		}
	}()
	return nil
}
