package cli

import (
	"syscall"

	"github.com/spf13/cobra"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/internal/nodepkg"
	"github.com/clawqa/clawqa/qa/lab/runner"
	_ "github.com/clawqa/clawqa/qa/lanes" // The flags name a transport.
	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/transport"
)

func init() { register(newStageCommand) }

func newStageCommand() *cobra.Command {
	var dir, driver, channel, installDir string
	var adapter v1alpha1.Adapter
	var factory transport.Factory
	cmd := &cobra.Command{
		Use:    "stage",
		Short:  "Copy clawqa and a transport's plugins to where a lab's containers mount them",
		Hidden: true,
		Args:   cobra.NoArgs,
		PersistentPreRunE: func(*cobra.Command, []string) (err error) {
			// The umask is 0 in some containers, and the Gateway blocks a world-writable plugin.
			syscall.Umask(0o022)
			if driver != "" {
				factory, err = transport.Open(v1alpha1.Transport{Driver: driver, Channel: channel, Adapter: &adapter})
			}
			return err
		},
		RunE: func(*cobra.Command, []string) error { return runner.Stage(dir, factory) },
	}
	cmd.PersistentFlags().StringVar(&dir, "dir", "/lab/tools", "directory to fill")
	cmd.PersistentFlags().StringVar(&driver, "driver", "", "transport driver, if its plugins are wanted")
	cmd.PersistentFlags().StringVar(&channel, "channel", "", "channel, for a driver that has several")
	cmd.PersistentFlags().StringVar(&adapter.Image, "adapter-image", "", "image of an external adapter")
	cmd.PersistentFlags().StringVar(&adapter.CredentialKind, "adapter-credential-kind", "", "kind of credential that the suite says it takes")
	cmd.PersistentFlags().BoolVar(&adapter.Isolated, "adapter-isolated", false, "whether the suite says that it is isolated")

	bundled := &cobra.Command{
		Use:   "bundled",
		Short: "Copy the channel plugins that the Gateway's image has",
		Args:  cobra.NoArgs,
		RunE:  func(*cobra.Command, []string) error { return runner.StageBundled(dir, installDir, factory) },
	}
	bundled.Flags().StringVar(&installDir, "install-dir", openclaw.DefaultInstallDir, "directory that holds openclaw.mjs")
	cmd.AddCommand(bundled, &cobra.Command{
		Use:   "published",
		Short: "Copy the other channel plugins from the plugins image",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return runner.StagePublished(cmd.Context(), dir, nodepkg.InImage(), factory)
		},
	})
	return cmd
}
