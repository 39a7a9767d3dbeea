// Package cli is the clawqa command line. Each command has a file of its own and registers itself.
package cli

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
)

var commands []func() *cobra.Command

func register(newCommand func() *cobra.Command) { commands = append(commands, newCommand) }

// Root returns the clawqa command with every registered subcommand.
func Root() *cobra.Command {
	root := &cobra.Command{
		Use:           "clawqa",
		Short:         "Test OpenClaw Gateways with chat scenarios, on a cluster or on this machine",
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	for _, newCommand := range commands {
		root.AddCommand(newCommand())
	}
	return root
}

// Execute runs a command with a context that ends on SIGINT or SIGTERM, and returns the exit code.
func Execute(root *cobra.Command) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	actAsPlugin(root, os.Args)
	cmd, err := root.ExecuteContextC(ctx)
	if err != nil {
		fmt.Fprintln(root.ErrOrStderr(), "clawqa:", err)
	}
	return exitCode(cmd, err)
}
