package main

import (
	"net"

	"github.com/spf13/cobra"

	"github.com/clawqa/clawqa/qa/lab/runner"
	"github.com/clawqa/clawqa/qa/labapi"
)

func newKeeperCommand() *cobra.Command {
	var listen, identityFile, dir string
	cmd := &cobra.Command{
		Use:   "keeper",
		Short: "Hold the scrubbed copy of a lab's runtime",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			identity, err := labapi.LoadIdentity(identityFile)
			if err != nil {
				return err
			}
			listener, err := new(net.ListenConfig).Listen(cmd.Context(), "tcp", listen)
			if err != nil {
				return err
			}
			return runner.ServeKept(cmd.Context(), listener, identity, dir)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&listen, "listen", ":8444", "address on which the manager calls")
	flags.StringVar(&identityFile, "identity", "/lab/identity/identity.json", "file with the keeper's key and its peers'")
	flags.StringVar(&dir, "dir", "/lab/kept", "directory to which the runner copies the runtime")
	return cmd
}
