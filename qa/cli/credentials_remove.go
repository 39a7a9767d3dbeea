package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clawqa/clawqa/qa/cli/inventory"
	"github.com/clawqa/clawqa/qa/credential/leasestore"
)

func newCredentialsRemove() *cobra.Command {
	var (
		flags  poolFlags
		source credentialSource
	)
	cmd := &cobra.Command{
		Use:   "remove NAME",
		Short: "Delete a pool entry or disable a broker's row, unless it is leased",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if source == leasestore.SourceConvex {
				return removeFromBroker(cmd, args[0])
			}
			pool, err := flags.open(cmd.Context())
			if err != nil {
				return err
			}
			return removeFromPool(cmd, pool, args[0])
		},
	}
	source.bind(cmd, "where to remove it from (default pool)")
	flags.bind(cmd)
	return cmd
}

// removeFromPool may race with a new lease, which is harmless: a lease does not need its entry.
func removeFromPool(cmd *cobra.Command, pool *credentialPool, name string) error {
	entries, err := pool.entries(cmd.Context())
	if err != nil {
		return err
	}
	entries = slices.DeleteFunc(entries, func(entry corev1.Secret) bool { return entry.Name != name })
	if len(entries) == 0 {
		return errors.New("the pool has no entry of that name; see `clawqa credentials list`")
	}
	snapshot, err := pool.snapshot(cmd.Context())
	if err != nil {
		return err
	}
	entry, item := &entries[0], inventory.OfPool(entries)[0]
	switch holders := item.Holders(snapshot); {
	case len(holders) > 0 && holders[0].Quarantined():
		return fmt.Errorf("%s is quarantined; see `clawqa credentials release %s`", name, inventory.LabOf(holders[0].Holder))
	case len(holders) > 0:
		return fmt.Errorf("%s is leased by %s; wait for that run, or delete it", name, inventory.LabOf(holders[0].Holder))
	case item.Blocked(snapshot):
		return fmt.Errorf("%s has a lease that cannot be read; see `clawqa credentials doctor`", name)
	}
	if err := pool.client.Delete(cmd.Context(), entry, client.Preconditions{UID: &entry.UID, ResourceVersion: &entry.ResourceVersion}); err != nil {
		return fmt.Errorf("remove %s: %w", name, err)
	}
	fmt.Fprintf(cmd.OutOrStdout(), "Removed %s. Its tokens work until you revoke them.\n", name)
	return nil
}

func removeFromBroker(cmd *cobra.Command, id string) error {
	broker, err := brokerAdmin()
	if err != nil {
		return err
	}
	changed, err := broker.Remove(cmd.Context(), id)
	switch {
	case err != nil:
		return err
	case changed:
		fmt.Fprintf(cmd.OutOrStdout(), "Disabled %s. The broker keeps its payload, and its tokens work until you revoke them.\n", id)
	default:
		fmt.Fprintf(cmd.OutOrStdout(), "%s was disabled already.\n", id)
	}
	return nil
}
