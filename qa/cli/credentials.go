package cli

import (
	"context"
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/clawqa/clawqa/qa/credential/convex"
	"github.com/clawqa/clawqa/qa/credential/leasestore"
)

func init() { register(newCredentialsCommand) }

func newCredentialsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "credentials",
		Short: "Manage the chat accounts that labs lease",
		Long: "Manage the chat accounts that labs lease: the cluster's pool, or with --source convex the broker that\n" +
			convex.EnvSiteURL + " and " + convex.EnvMaintainerSecret + " name.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(newCredentialsAdd(), newCredentialsList(), newCredentialsRemove(), newCredentialsRelease(), newCredentialsDoctor())
	return cmd
}

// credentialSource is the value of --source. Unset, it means the pool.
type credentialSource string

func (s *credentialSource) bind(cmd *cobra.Command, usage string) {
	cmd.Flags().Var(s, "source", usage)
}
func (s *credentialSource) String() string { return string(*s) }
func (s *credentialSource) Type() string   { return "pool|convex" }

func (s *credentialSource) Set(value string) error {
	if value != leasestore.SourcePool && value != leasestore.SourceConvex {
		return errors.New("it must be pool or convex")
	}
	*s = credentialSource(value)
	return nil
}

func brokerAdmin() (*convex.Client, error) {
	settings, err := convex.AdminSettingsFromEnv(os.Getenv)
	if err != nil {
		return nil, err
	}
	return convex.New(settings, nil), nil
}

// interruptibly returns read's result, or ctx's error if that ends first. The root command catches Ctrl-C, so a plain
// read of standard input could not be interrupted.
func interruptibly[T any](ctx context.Context, read func() (T, error)) (T, error) {
	type result struct {
		value T
		err   error
	}
	done := make(chan result, 1)
	go func() {
		value, err := read()
		done <- result{value, err}
	}()
	select {
	case got := <-done:
		return got.value, got.err
	case <-ctx.Done():
		var none T
		return none, context.Cause(ctx)
	}
}
