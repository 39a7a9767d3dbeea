package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/clawqa/clawqa/internal/redact"
	"github.com/clawqa/clawqa/internal/text"
	"github.com/clawqa/clawqa/qa/cli/inventory"
	"github.com/clawqa/clawqa/qa/credential"
	"github.com/clawqa/clawqa/qa/credential/convex"
	"github.com/clawqa/clawqa/qa/credential/leasestore"
)

type addOptions struct {
	pool             poolFlags
	source           credentialSource
	kind, file, note string
	namespaces       []string
}

func newCredentialsAdd() *cobra.Command {
	var o addOptions
	cmd := &cobra.Command{
		Use:   "add [NAME] --kind KIND [--namespaces A,B] [-f FILE]",
		Short: "Add a credential from a JSON, YAML or KEY=value file, or from standard input",
		Example: "  clawqa credentials add bots-1 --kind telegram --namespaces qa -f telegram.env\n" +
			"  clawqa credentials add --source convex --kind slack < slack.json",
		RunE: func(cmd *cobra.Command, args []string) error {
			switch {
			case o.source == leasestore.SourceConvex && len(args) > 0:
				return errors.New("the broker names its rows itself, and the credential is read from --file or standard input")
			case o.source == leasestore.SourceConvex:
				return o.addToBroker(cmd)
			case len(args) != 1:
				return errors.New("give one argument, the entry's name; the credential is read from --file or standard input")
			}
			return o.addToPool(cmd, args[0])
		},
	}
	cmd.Flags().StringVar(&o.kind, "kind", "", "one of "+strings.Join(credential.Kinds(), ", "))
	cmd.Flags().StringVarP(&o.file, "file", "f", "-", "the file to read; - is standard input")
	cmd.Flags().StringSliceVar(&o.namespaces, "namespaces", nil, "the namespaces that may lease, and so read, a pool entry; * is all")
	cmd.Flags().StringVar(&o.note, "note", "", "a remark for people, which is not kept secret")
	o.source.bind(cmd, "where to add it (default pool)")
	o.pool.bind(cmd)
	return cmd
}

func (o *addOptions) read(cmd *cobra.Command) (credential.Credential, error) {
	if _, err := credential.Lookup(o.kind); err != nil {
		return credential.Credential{}, fmt.Errorf("--kind: %w", err)
	}
	input := cmd.InOrStdin()
	if o.file != "-" {
		file, err := os.Open(o.file)
		if failed, ok := errors.AsType[*fs.PathError](err); ok {
			return credential.Credential{}, fmt.Errorf("--file: %w", failed.Err) // The path may be a pasted credential.
		}
		defer file.Close()
		input = file
	}
	if file, isFile := input.(*os.File); isFile && term.IsTerminal(int(file.Fd())) {
		return credential.Credential{}, errors.New("pipe the credential in, or use --file: a terminal would show it")
	}
	added, err := interruptibly(cmd.Context(), func() (credential.Credential, error) { return credential.FromFile(o.kind, input) })
	for _, secret := range added.SecretValues() {
		if strings.Contains(o.note, secret) {
			return credential.Credential{}, errors.New("--note holds a secret field of the credential, and notes are not kept secret")
		}
	}
	return added, err
}

func (o *addOptions) addToPool(cmd *cobra.Command, name string) error {
	namespaces := leasestore.ParseNamespaces(strings.Join(o.namespaces, ","))
	if err := inventory.CheckName(name); err != nil {
		return err
	}
	if err := inventory.CheckNamespaces(namespaces); err != nil {
		return fmt.Errorf("--namespaces: %w", err)
	}
	added, err := o.read(cmd)
	if err != nil {
		return err
	}
	entry, err := inventory.NewEntry(name, added, namespaces, o.note)
	if err != nil {
		return err
	}
	pool, err := o.pool.open(cmd.Context())
	if err != nil {
		return err
	}
	others, err := pool.entries(cmd.Context())
	if err != nil {
		return err
	}
	if err := pool.client.Create(cmd.Context(), entry.Secret(pool.namespace)); apierrors.IsAlreadyExists(err) {
		return fmt.Errorf("%s already has a Secret %s; remove it first, or choose another name", pool.namespace, name)
	} else if err != nil {
		// An admission policy's refusal can quote the Secret.
		return errors.New("add the entry: " + redact.New(added.SecretValues()...).String(err.Error()))
	}
	warnOfSharing(cmd, inventory.OfPool(others), added)
	fmt.Fprintf(cmd.OutOrStdout(), "Added %s to the %s pool. Whoever can run a suite in these namespaces can read it: %s\n",
		name, added.Kind(), strings.Join(namespaces, ", "))
	return nil
}

func (o *addOptions) addToBroker(cmd *cobra.Command) error {
	if len(o.namespaces) > 0 {
		return errors.New("--namespaces is for the pool; the manager's --convex-namespaces says who may lease from the broker")
	}
	broker, err := brokerAdmin()
	if err != nil {
		return err
	}
	added, err := o.read(cmd)
	if err != nil {
		return err
	}
	others, listErr := broker.List(cmd.Context(), convex.ListOptions{Kind: added.Kind(), OnlyActive: true, Payloads: true})
	row, err := broker.Add(cmd.Context(), added, o.note)
	if failed, ok := errors.AsType[*convex.Error](err); ok && failed.MayHaveArrived {
		return fmt.Errorf("%w; it may have been added, so list before you try again", err)
	} else if err != nil {
		return err
	}
	if listErr != nil {
		fmt.Fprintln(cmd.ErrOrStderr(), "warning: could not look for duplicates:", listErr)
	}
	if err := added.CheckSize(); err != nil {
		fmt.Fprintln(cmd.ErrOrStderr(), "warning: clawqa cannot lease it:", err)
	}
	warnOfSharing(cmd, inventory.OfBroker(others), added)
	fmt.Fprintf(cmd.OutOrStdout(), "Added %s to the broker.\n", text.Line(row.CredentialID))
	return nil
}

func warnOfSharing(cmd *cobra.Command, others []inventory.Item, added credential.Credential) {
	for _, other := range inventory.SharingAccount(others, added) {
		fmt.Fprintf(cmd.ErrOrStderr(), "warning: it shares an account with %s, so only one can be in use at a time\n", text.Line(other.String()))
	}
}
