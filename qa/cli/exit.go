package cli

import (
	"errors"

	"github.com/spf13/cobra"
)

// annotationVerdict marks a command whose exit code tells a Failed run from one that found nothing out.
const annotationVerdict = "clawqa.dev/verdict"

// errFailed is what such a command's error wraps if the verdict is Failed.
var errFailed = errors.New("Failed")

func givesVerdict(cmd *cobra.Command) {
	if cmd.Annotations == nil {
		cmd.Annotations = map[string]string{}
	}
	cmd.Annotations[annotationVerdict] = "true"
}

// exitCode is 2 for a run that ended as Error or Cancelled, or could not start. It is 1 for any other error.
func exitCode(cmd *cobra.Command, err error) int {
	switch {
	case err == nil:
		return 0
	case cmd.Annotations[annotationVerdict] != "" && !errors.Is(err, errFailed):
		return 2
	}
	return 1
}
