package cli

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/clawqa/clawqa/internal/nodepkg"
	"github.com/clawqa/clawqa/qa/local"
	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/run/prepare"
)

func init() { register(newPackagesCommand) }

func newPackagesCommand() *cobra.Command {
	var dir, version string
	cmd := &cobra.Command{
		Use:   "packages servers|plugins",
		Short: "Install the npm packages of the servers image or the plugins image",
		Long: "Packages has npm install what the lanes need, and prints the directory that it made for each package.\n" +
			"An image holds them at " + nodepkg.ImageRoot + ".",
		Example:   "  clawqa packages plugins --openclaw " + openclaw.DefaultVersion + " --dir packages",
		ValidArgs: []string{"servers", "plugins"},
		Args:      cobra.MatchAll(cobra.ExactArgs(1), cobra.OnlyValidArgs),
		RunE: func(cmd *cobra.Command, args []string) error {
			if !local.IsVersion(version) {
				return fmt.Errorf("--openclaw must be an exact version such as %s, not %q", openclaw.DefaultVersion, version)
			}
			wanted := prepare.ServerPackages()
			if args[0] == "plugins" {
				wanted = prepare.PluginPackages(version)
			}
			if err := os.MkdirAll(dir, 0o755); err != nil {
				return err
			}
			store := nodepkg.Store{Root: dir, Node: "node", Fetch: true, Log: cmd.ErrOrStderr()}
			for _, pkg := range wanted {
				if _, err := store.Dir(cmd.Context(), pkg); err != nil {
					return err
				}
				// A lab's user is not the one who builds the image.
				if err := os.Chmod(filepath.Join(dir, pkg.Prefix()), 0o755); err != nil {
					return err
				}
				_, _ = fmt.Fprintln(cmd.OutOrStdout(), pkg.Prefix())
			}
			return nil
		},
	}
	cmd.Flags().StringVar(&dir, "dir", "packages", "directory to fill")
	cmd.Flags().StringVar(&version, "openclaw", openclaw.DefaultVersion, "the version of OpenClaw that the plugins are for")
	return cmd
}
