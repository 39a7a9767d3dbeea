package cli

import (
	"errors"

	"github.com/spf13/cobra"
)

// annotationVerdict marks a command that exits with 1 for the verdict Failed, and with 2 for any other error.
const annotationVerdict = "clawqa.dev/verdict"

// errFailed is what such a command's error wraps if the verdict is Failed.
var errFailed = errors.New("Failed")

func useVerdictExitCodes(cmd *cobra.Command) {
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
