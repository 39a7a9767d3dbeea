// Command clawqa tests OpenClaw Gateways: it is the command line, and holds all that a local run needs.
package main

import (
	"os"

	"github.com/clawqa/clawqa/controllers"
	"github.com/clawqa/clawqa/qa/cli"
	"github.com/clawqa/clawqa/qa/cmd/transfer"
)

func main() {
	root := cli.Root()
	root.AddCommand(controllers.Command())
	root.AddCommand(transfer.Commands()...)
	os.Exit(cli.Execute(root))
}
