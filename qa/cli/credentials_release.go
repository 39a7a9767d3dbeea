package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/clawqa/clawqa/qa/cli/inventory"
	"github.com/clawqa/clawqa/qa/credential/leasestore"
)

type releaseOptions struct {
	pool    poolFlags
	reason  string
	yes     bool
	timeout time.Duration
}

func newCredentialsRelease() *cobra.Command {
	var o releaseOptions
	cmd := &cobra.Command{
		Use:   "release NAME | NAMESPACE/LAB --reason TEXT",
		Short: "End a quarantine by vouching that its pod has stopped",
		Long: "End the quarantine of a credential from any source by vouching that the pod which had it has stopped.\n" +
			"Your user name, the time and the reason are recorded, and `clawqa credentials list` shows them.",
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return o.release(cmd, args[0]) },
	}
	cmd.Flags().StringVar(&o.reason, "reason", "", "how you know that the pod has stopped (required)")
	cmd.Flags().BoolVar(&o.yes, "yes", false, "vouch without being asked")
	cmd.Flags().DurationVar(&o.timeout, "timeout", time.Minute, "how long to wait for the manager to free the credential")
	o.pool.bind(cmd)
	return cmd
}

func (o *releaseOptions) release(cmd *cobra.Command, target string) error {
	ctx, out := cmd.Context(), cmd.OutOrStdout()
	pool, err := o.pool.open(ctx)
	if err != nil {
		return err
	}
	snapshot, err := pool.snapshot(ctx)
	if err != nil {
		return err
	}
	lease, err := inventory.FindQuarantine(snapshot, target)
	if err != nil {
		return err
	}
	fmt.Fprintln(out, inventory.DescribeOverride(lease))
	if strings.TrimSpace(o.reason) == "" {
		return errors.New("nothing was released: say with --reason how you know that the pod has stopped")
	}
	user, err := pool.whoAmI(ctx)
	if err != nil {
		return err
	}
	if err := o.confirm(cmd, user); err != nil {
		return err
	}
	override, err := lease.Override(user, strings.TrimSpace(o.reason), time.Now())
	if err != nil {
		return err
	}
	record, err := leasestore.Encode(pool.namespace, override)
	if err != nil {
		return err
	}
	switch err := pool.client.Create(ctx, record); {
	case apierrors.IsAlreadyExists(err):
		fmt.Fprintf(out, "A release is recorded already, in the Secret %s/%s, and stays as it is.\n", record.Namespace, record.Name)
	case err != nil:
		return fmt.Errorf("record the release: %w", err)
	default:
		fmt.Fprintf(out, "Recorded in the Secret %s/%s.\n", record.Namespace, record.Name)
	}
	if err := wait.PollUntilContextTimeout(ctx, 500*time.Millisecond, o.timeout, true, func(context.Context) (bool, error) {
		snapshot, err := pool.snapshot(ctx) // The outer ctx lets a read that has begun finish after the timeout.
		return err == nil && inventory.Freed(snapshot, lease.Holder), err
	}); err != nil {
		return fmt.Errorf("the release stays recorded, but the manager has not freed the credential yet; check that it runs: %w", err)
	}
	fmt.Fprintln(out, "Released.")
	return nil
}

func (o *releaseOptions) confirm(cmd *cobra.Command, user string) error {
	if o.yes {
		return nil
	}
	fmt.Fprintf(cmd.OutOrStdout(), "Type yes to vouch for this as %q: ", user)
	answer, err := interruptibly(cmd.Context(), func() (string, error) {
		return bufio.NewReader(io.LimitReader(cmd.InOrStdin(), 100)).ReadString('\n')
	})
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	if !strings.EqualFold(strings.TrimSpace(answer), "yes") {
		return errors.New("nothing was released: it was not confirmed with yes or --yes")
	}
	return nil
}
