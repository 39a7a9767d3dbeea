package cli

import (
	"time"

	"github.com/spf13/cobra"

	"github.com/clawqa/clawqa/qa/cli/inventory"
	"github.com/clawqa/clawqa/qa/credential/convex"
	"github.com/clawqa/clawqa/qa/credential/leasestore"
)

func newCredentialsList() *cobra.Command {
	var (
		flags  poolFlags
		source credentialSource
	)
	cmd := &cobra.Command{
		Use:   "list",
		Short: "Show the credentials, who holds and who waits for them, and quarantines",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if source == leasestore.SourceConvex {
				return listBroker(cmd)
			}
			pool, err := flags.open(cmd.Context())
			if err != nil {
				return err
			}
			entries, err := pool.entries(cmd.Context())
			if err != nil {
				return err
			}
			snapshot, err := pool.snapshot(cmd.Context())
			if err != nil {
				return err
			}
			return inventory.WriteCluster(cmd.OutOrStdout(), inventory.OfPool(entries), snapshot, time.Now())
		},
	}
	source.bind(cmd, "the broker's rows, or (by default) the pool and this cluster's leases from every source")
	flags.bind(cmd)
	return cmd
}

func listBroker(cmd *cobra.Command) error {
	broker, err := brokerAdmin()
	if err != nil {
		return err
	}
	rows, err := broker.List(cmd.Context(), convex.ListOptions{})
	if err != nil {
		return err
	}
	return inventory.WriteBroker(cmd.OutOrStdout(), rows, time.Now())
}
