// Package transfer has the pod commands that fetch from git and use a bucket. They are part of clawqa, which
// needs those large libraries for local runs anyway, so that clawqa-lab stays small.
package transfer

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/clawqa/clawqa/internal/httpx"
	"github.com/clawqa/clawqa/qa/cmd/peer"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/report/artifact"
	"github.com/clawqa/clawqa/qa/report/bucket"
)

// Commands returns the commands, which help does not list.
func Commands() []*cobra.Command {
	return []*cobra.Command{newBucketCommand(), newStateCommand(), newCheckoutCommand()}
}

func newBucketCommand() *cobra.Command {
	var location string
	var address peer.Flags
	cmd := &cobra.Command{
		Use:    "bucket",
		Short:  "Write the artifacts that the manager sends to a bucket",
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			listener, err := address.ListenFor(labapi.RoleManager)
			if err != nil {
				return err
			}
			return httpx.Serve(cmd.Context(), listener, artifact.UploadHandler(func(ctx context.Context, asked artifact.Upload) error {
				return bucket.Upload(ctx, location, asked)
			}))
		},
	}
	address.Bind(cmd)
	cmd.Flags().StringVar(&location, "url", "", "the run's directory in the bucket")
	return cmd
}
