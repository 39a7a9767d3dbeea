package transfer

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"github.com/clawqa/clawqa/qa/cmd/peer"
	"github.com/clawqa/clawqa/qa/lab/checkout"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/report/bucket"
)

func newStateCommand() *cobra.Command {
	var location string
	var address peer.Flags
	cmd := &cobra.Command{
		Use:    "state",
		Short:  "Pass a bot's backup from a bucket to a lab's runner",
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			listener, err := address.ListenFor(labapi.RoleRunner)
			if err != nil {
				return err
			}
			return checkout.ServeState(cmd.Context(), listener, func(ctx context.Context, to io.Writer) error { return bucket.Download(ctx, location, to) })
		},
	}
	address.Bind(cmd)
	cmd.Flags().StringVar(&location, "url", "", "the archive in the bucket")
	return cmd
}
