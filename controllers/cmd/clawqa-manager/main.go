// Command clawqa-manager is `clawqa manager` with nothing else linked in: no JavaScript engine and no chat client.
package main

import (
	"github.com/clawqa/clawqa/controllers"
	"github.com/clawqa/clawqa/internal/program"
)

func main() {
	cmd := controllers.Command()
	cmd.Use, cmd.SilenceUsage, cmd.SilenceErrors = "clawqa-manager", true, true
	program.Run(cmd.ExecuteContext)
}
