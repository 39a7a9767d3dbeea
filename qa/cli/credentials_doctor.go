package cli

import (
	"context"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/clawqa/clawqa/qa/cli/inventory"
	"github.com/clawqa/clawqa/qa/credential/convex"
	"github.com/clawqa/clawqa/qa/credential/leasestore"
)

// probeKind is a kind of credential that no broker has. Asking for one tests the URL, the secret, the role and the
// timings, and leases nothing.
const probeKind = "clawqa-doctor"

func newCredentialsDoctor() *cobra.Command {
	var (
		flags  poolFlags
		source credentialSource
	)
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check the pool, the leases and the broker, and fail if something is wrong",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			var checkup inventory.Checkup
			if source != leasestore.SourceConvex {
				if err := checkPool(cmd.Context(), &checkup, &flags); err != nil {
					checkup.Problem("%v", err)
				}
			}
			if source == leasestore.SourceConvex || source == "" && isSet(convex.EnvSiteURL) {
				if err := checkBroker(cmd.Context(), &checkup); err != nil {
					checkup.Problem("%v", err)
				}
			}
			return checkup.Write(cmd.OutOrStdout())
		},
	}
	source.bind(cmd, "check only this (default: the pool, and the broker if "+convex.EnvSiteURL+" is set)")
	flags.bind(cmd)
	return cmd
}

func isSet(variable string) bool { return strings.TrimSpace(os.Getenv(variable)) != "" }

func checkPool(ctx context.Context, checkup *inventory.Checkup, flags *poolFlags) error {
	pool, err := flags.open(ctx)
	if err != nil {
		return err
	}
	entries, err := pool.entries(ctx)
	if err != nil {
		return err
	}
	if len(entries) == 0 {
		checkup.Warn("the pool in %s is empty", pool.namespace)
	}
	for _, item := range inventory.OfPool(entries) {
		checkup.Payload(item)
		checkup.Namespaces(item, func(name string) (bool, error) { return pool.namespaceExists(ctx, name) })
	}
	snapshot, err := pool.snapshot(ctx)
	if err != nil {
		return err
	}
	checkup.Leases(snapshot, time.Now())
	return nil
}

func checkBroker(ctx context.Context, checkup *inventory.Checkup) error {
	// The manager's role is ci unless it is told otherwise, so try that one where its secret is at hand.
	settings, err := convex.SettingsFromEnv(func(name string) string {
		if name == "CI" && isSet(convex.EnvCISecret) {
			return "true"
		}
		return os.Getenv(name)
	})
	if err != nil {
		return err
	}
	broker := convex.New(settings, nil)
	acquired, err := broker.Acquire(ctx, probeKind, "")
	if err == nil {
		err = broker.Release(ctx, acquired.Handle)
	}
	if err != nil && !convex.IsExhausted(err) {
		return err
	}
	checkup.OK("the broker at %s accepts the %s secret and the lease timings", settings.BaseURL, settings.Role)

	if !isSet(convex.EnvMaintainerSecret) {
		checkup.Warn("the broker's rows were not checked, since %s is not set", convex.EnvMaintainerSecret)
		return nil
	}
	if broker, err = brokerAdmin(); err != nil {
		return err
	}
	rows, err := broker.List(ctx, convex.ListOptions{OnlyActive: true, Payloads: true})
	switch {
	case err != nil:
		return err
	case len(rows) == 0:
		checkup.Warn("the broker has no active credential")
	case len(rows) == convex.MaxListed:
		checkup.Warn("only the broker's first %d rows were checked", len(rows))
	}
	for _, item := range inventory.OfBroker(rows) {
		checkup.Payload(item)
	}
	return nil
}
