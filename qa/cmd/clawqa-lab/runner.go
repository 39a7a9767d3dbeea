package main

import (
	"context"
	"errors"
	"io/fs"
	"log"
	"net"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/clawqa/clawqa/qa/lab/runner"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/supervisor"
)

func newRunnerCommand() *cobra.Command {
	var modelKeys, listen, identity, socket, baselineSocket, companionSocket string
	var options runner.Options
	cmd := &cobra.Command{
		Use:   "runner",
		Short: "Run a lab's scenarios for the manager",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if options.Identity, err = labapi.LoadIdentity(identity); err != nil {
				return err
			}
			listener, err := new(net.ListenConfig).Listen(cmd.Context(), "tcp", listen)
			if err != nil {
				return err
			}
			options.Supervisor = func(ctx context.Context) (net.Conn, error) { return supervisor.Dial(ctx, socket) }
			if baselineSocket != "" {
				options.Baseline = func(ctx context.Context) (net.Conn, error) { return supervisor.Dial(ctx, baselineSocket) }
			}
			if companionSocket != "" {
				options.CompanionDir = filepath.Dir(companionSocket)
				options.Companion = func(ctx context.Context) (net.Conn, error) { return supervisor.Dial(ctx, companionSocket) }
			}
			if modelKeys != "" {
				options.ModelKey = keysIn(modelKeys)
			}
			options.GatewayLog = cmd.OutOrStdout()
			r := runner.New(options)
			log.SetOutput(r.Redacting(cmd.ErrOrStderr()))
			return r.Serve(cmd.Context(), listener)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&listen, "listen", ":8443", "address on which the manager calls")
	flags.StringVar(&identity, "identity", "/lab/identity/identity.json", "file with the runner's key and its peers'")
	flags.StringVar(&options.StateDir, "state-dir", "/lab/state", "directory shared with the Gateway")
	flags.StringVar(&options.PrivateDir, "private-dir", "/lab/private", "directory that the Gateway cannot reach")
	flags.StringVar(&options.KeepDir, "keep-dir", "", "directory shared with the keeper, for a runtime that is kept")
	flags.StringVar(&modelKeys, "model-keys", "", "directory in which the Secret with the models' keys is mounted")
	flags.StringVar(&socket, "socket", "/lab/state/supervisor.sock", "the supervisor's unix socket")
	flags.StringVar(&baselineSocket, "baseline-socket", "", "the unix socket of the supervisor of a rehearsal's other Gateway")
	flags.StringVar(&companionSocket, "companion-socket", "", "the unix socket of the companion's supervisor, in the directory shared with it")
	flags.StringVar(&options.BrowserCDP, "browser-cdp", "", "CDP URL of the lab's Chromium")
	return cmd
}

// keysIn reads the keys of a Secret that is mounted at dir.
func keysIn(dir string) func(name string) (string, error) {
	return func(name string) (string, error) {
		value, err := os.ReadFile(filepath.Join(dir, name))
		if errors.Is(err, fs.ErrNotExist) {
			err = errors.New("the Secret of spec.provider.secretRef does not have it, or does not exist; mend it and rerun")
		}
		return string(value), err
	}
}
