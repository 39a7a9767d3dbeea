package transfer

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/clawqa/clawqa/qa/cmd/peer"
	"github.com/clawqa/clawqa/qa/lab/checkout"
	"github.com/clawqa/clawqa/qa/lab/checkout/gitfetch"
	"github.com/clawqa/clawqa/qa/labapi"
)

func newCheckoutCommand() *cobra.Command {
	var dir, caller string
	var address peer.Flags
	cmd := &cobra.Command{
		Use:    "checkout",
		Short:  "Serve a git checkout to one party of its lab",
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			listener, err := address.ListenFor(labapi.Role(caller))
			if err != nil {
				return err
			}
			return checkout.Serve(cmd.Context(), listener, dir)
		},
	}
	cmd.PersistentFlags().StringVar(&dir, "dir", "/lab/checkout/tree", "the checkout's directory")
	address.Bind(cmd)
	cmd.Flags().StringVar(&caller, "caller", string(labapi.RoleRunner), "the party that may call")
	cmd.AddCommand(newFetchCommand(&dir))
	return cmd
}

func newFetchCommand(dir *string) *cobra.Command {
	var options gitfetch.Options
	var resultFile string
	cmd := &cobra.Command{
		Use:   "fetch",
		Short: "Make the checkout from a git repository",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			result, err := gitfetch.Fetch(cmd.Context(), options, *dir)
			if err != nil {
				result = err.Error()
			}
			return errors.Join(err, os.WriteFile(resultFile, []byte(result), 0o600))
		},
	}
	cmd.Flags().StringVar(&options.URL, "url", "", "the repository")
	cmd.Flags().StringVar(&options.Ref, "ref", "", "branch, tag or commit (default the repository's HEAD)")
	cmd.Flags().StringVar(&options.SecretDir, "secret-dir", "", "directory with a file for each key of the credentials' Secret")
	cmd.Flags().BoolVar(&options.ResolveOnly, "resolve-only", false, "find the commit, and download nothing")
	cmd.Flags().StringVar(&resultFile, "result", "/dev/termination-log", "file that gets the commit's id, or why there is none")
	return cmd
}
