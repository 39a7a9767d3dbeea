// Command clawqa-init is what a lab copies into images that are not clawqa's: the supervisor, and the steps that
// gather a Gateway's channel plugins. It is kept small, so it has no cobra and knows no lane.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"os"
	"syscall"

	"github.com/clawqa/clawqa/internal/nodepkg"
	"github.com/clawqa/clawqa/internal/program"
	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/supervisor"
	"github.com/clawqa/clawqa/qa/transport/stage"
)

var errUsage = errors.New("usage: clawqa-init supervise|stage-bundled|stage-published [FLAG...]")

func main() { program.Run(run) }

func run(ctx context.Context) error {
	if len(os.Args) < 2 {
		return errUsage
	}
	flags := flag.NewFlagSet(os.Args[1], flag.ExitOnError)
	socket := flags.String("socket", "/lab/state/supervisor.sock", "unix socket on which the runner connects")
	installDir := flags.String("install-dir", openclaw.DefaultInstallDir, "directory of OpenClaw's package")
	dir := flags.String("dir", "/lab/tools", "directory to fill")
	adapterDir := flags.String("adapter-dir", "", "directory of an external adapter's plugin")
	var plugins []stage.Plugin
	flags.Func("plugins", "the plugins to stage, as JSON", func(list string) error { return json.Unmarshal([]byte(list), &plugins) })
	if flags.Parse(os.Args[2:]) != nil || flags.NArg() > 0 {
		return errUsage
	}
	if flags.Name() == "supervise" {
		return supervise(ctx, *socket, *installDir)
	}
	// The umask is 0 in some containers, and the Gateway blocks a world-writable plugin.
	syscall.Umask(0o022)
	switch flags.Name() {
	case "stage-bundled":
		return stage.Volume(*dir).AddBundled(*installDir, plugins)
	case "stage-published":
		return stage.Volume(*dir).AddPublished(ctx, nodepkg.InImage(), *adapterDir, plugins)
	}
	return errUsage
}

// supervise owns the processes of its container.
func supervise(ctx context.Context, socket, installDir string) error {
	conn, err := supervisor.Accept(ctx, socket)
	if err != nil {
		if ctx.Err() != nil {
			return nil // Told to terminate before anything was started.
		}
		return err
	}
	return supervisor.Serve(ctx, conn, supervisor.Options{InstallDir: installDir, KeySocket: socket + ".key"})
}
