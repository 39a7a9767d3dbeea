package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/clawqa/clawqa/internal/redact"
	"github.com/clawqa/clawqa/internal/text"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/provider"
	"github.com/clawqa/clawqa/qa/report/artifact"
	"github.com/clawqa/clawqa/qa/report/bucket"
)

const localUploadLimit = 5 * time.Minute

func init() { register(newBucketCommand) }

func newBucketCommand() *cobra.Command {
	var location string
	var peer peerFlags
	cmd := &cobra.Command{
		Use:    "bucket",
		Short:  "Write the artifacts that the manager sends to a bucket",
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			listener, err := peer.listenFor(labapi.RoleManager)
			if err != nil {
				return err
			}
			return provider.Serve(cmd.Context(), listener, artifact.UploadHandler(func(ctx context.Context, asked artifact.Upload) error {
				return upload(ctx, location, asked)
			}))
		},
	}
	peer.bind(cmd)
	cmd.Flags().StringVar(&location, "url", "", "the run's directory in the bucket")
	return cmd
}

// upload masks the keys, which a server's refusal may quote.
func upload(ctx context.Context, location string, asked artifact.Upload) error {
	if err := bucket.Upload(ctx, location, asked.Files, asked.Keep); err != nil {
		keys := redact.New(os.Getenv("AWS_ACCESS_KEY_ID"), os.Getenv("AWS_SECRET_ACCESS_KEY"), os.Getenv("AWS_SESSION_TOKEN"))
		return errors.New(keys.String(err.Error()))
	}
	return nil
}

// uploadLocalRun tells of a refusal, which changes no verdict.
func uploadLocalRun(ctx context.Context, out io.Writer, bucketURL string, files artifact.Files) {
	ctx, cancel := context.WithTimeout(ctx, localUploadLimit)
	defer cancel()
	location, err := artifact.Location(bucketURL, time.Now(), "local", timeToken())
	if err == nil {
		err = upload(ctx, location, artifact.Upload{Files: files})
	}
	if err != nil {
		fmt.Fprintln(out, "Some artifacts were not stored:", text.Line(err.Error()))
		return
	}
	fmt.Fprintln(out, "QA suite bucket:", text.Line(location))
}
