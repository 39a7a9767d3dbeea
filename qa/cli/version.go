package cli

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/clawqa/clawqa/qa/cli/release"
)

func init() { register(newVersionCommand) }

func newVersionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print this binary's version",
		Args:  cobra.NoArgs,
		Run: func(cmd *cobra.Command, _ []string) {
			fmt.Fprintf(cmd.OutOrStdout(), "clawqa %s (%s%s, %s/%s)\n", release.Version, builtFrom(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
		},
	}
}

func builtFrom() (text string) {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return ""
	}
	for _, setting := range info.Settings {
		switch {
		case setting.Key == "vcs.revision":
			text += fmt.Sprintf("commit %.12s, ", setting.Value)
		case setting.Key == "vcs.modified" && setting.Value == "true":
			text += "modified, "
		}
	}
	return text
}
