package cli

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/clawqa/clawqa/internal/text"
	"github.com/clawqa/clawqa/qa/report/artifact"
	"github.com/clawqa/clawqa/qa/report/bucket"
)

const localUploadLimit = 5 * time.Minute

// uploadLocalRun uploads a local run's artifacts. A failure is printed, and does not change the verdict.
func uploadLocalRun(ctx context.Context, out io.Writer, bucketURL string, files artifact.Files) {
	ctx, cancel := context.WithTimeout(ctx, localUploadLimit)
	defer cancel()
	location, err := artifact.Location(bucketURL, time.Now(), "local", timeToken())
	if err == nil {
		err = bucket.Upload(ctx, location, artifact.Upload{Files: files})
	}
	if err != nil {
		fmt.Fprintln(out, "Some artifacts were not stored:", text.Line(err.Error()))
		return
	}
	fmt.Fprintln(out, "QA suite bucket:", text.Line(location))
}
