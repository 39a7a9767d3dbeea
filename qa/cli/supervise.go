package cli

import (
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/supervisor"
)

func init() { register(newSuperviseCommand) }

func newSuperviseCommand() *cobra.Command {
	var socket, installDir string
	cmd := &cobra.Command{
		Use:    "supervise",
		Short:  "Own the processes of a lab's Gateway container",
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			conn, err := supervisor.Accept(cmd.Context(), socket)
			if err != nil {
				if cmd.Context().Err() != nil {
					return nil // Told to terminate before anything was started.
				}
				return err
			}
			keySocket := filepath.Join(filepath.Dir(socket), "key.sock")
			return supervisor.Serve(cmd.Context(), conn, supervisor.Options{InstallDir: installDir, KeySocket: keySocket})
		},
	}
	cmd.Flags().StringVar(&socket, "socket", "/lab/state/supervisor.sock", "unix socket on which the runner connects")
	cmd.Flags().StringVar(&installDir, "install-dir", openclaw.DefaultInstallDir, "directory that holds openclaw.mjs")
	return cmd
}
