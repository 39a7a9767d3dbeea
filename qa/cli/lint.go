package cli

import (
	"github.com/spf13/cobra"

	"github.com/clawqa/clawqa/qa/run/lint"
)

func init() { register(newLintCommand) }

func newLintCommand() *cobra.Command {
	var strict bool
	cmd := &cobra.Command{
		Use:   "lint PATH...",
		Short: "Find mistakes in scenario files without running them",
		Long: "Lint checks scenario files and directories for syntax errors, duplicate ids, and misspelt actions,\n" +
			"options and helpers. A run refuses a file with an error. A file with a warning still runs.",
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error { return lint.Paths(cmd.OutOrStdout(), paths, strict) },
	}
	cmd.Flags().BoolVar(&strict, "strict", false, "fail on warnings too")
	return cmd
}
