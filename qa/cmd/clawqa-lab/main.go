// Command clawqa-lab is the runner of a lab's pod, and the servers beside it.
package main

import (
	"github.com/spf13/cobra"

	"github.com/clawqa/clawqa/internal/program"
	_ "github.com/clawqa/clawqa/qa/lanes/drivers" // The flags and the manager name providers and transports.
)

func main() {
	root := &cobra.Command{Use: "clawqa-lab", Short: "Run a part of a lab in its pod", SilenceUsage: true, SilenceErrors: true}
	root.AddCommand(newRunnerCommand(), newProviderCommand(), newChannelServerCommand(), newKeeperCommand(), newStageCommand(), newCheckAdapterCommand())
	program.Run(root.ExecuteContext)
}
