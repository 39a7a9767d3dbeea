package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clawqa/clawqa/config"
	"github.com/clawqa/clawqa/qa/credential/leasestore"
)

// poolFlags choose a cluster and the operator's namespace. There is no -n, since users would give it a suite's
// namespace.
type poolFlags struct {
	cluster   clusterFlags
	namespace string
}

func (f *poolFlags) bind(cmd *cobra.Command) {
	f.cluster.bindConnection(cmd)
	cmd.Flags().StringVar(&f.namespace, "operator-namespace", config.Namespace, "where the manager runs and keeps the pool")
}

// credentialPool reads the pool and the leases in the operator's namespace.
type credentialPool struct {
	client    client.Client
	namespace string
}

func (f *poolFlags) open(ctx context.Context) (*credentialPool, error) {
	if f.namespace == "" {
		return nil, errors.New("--operator-namespace is blank")
	}
	c, _, err := f.cluster.connect("")
	if err != nil {
		return nil, err
	}
	pool := &credentialPool{c, f.namespace}
	// A list in a missing namespace is empty, not an error. Whoever may not read namespaces goes on unchecked.
	if found, err := pool.namespaceExists(ctx, f.namespace); err == nil && !found {
		return nil, fmt.Errorf("there is no namespace %s; name the manager's with --operator-namespace", f.namespace)
	}
	return pool, nil
}

func (p *credentialPool) namespaceExists(ctx context.Context, name string) (bool, error) {
	err := p.client.Get(ctx, client.ObjectKey{Name: name}, &corev1.Namespace{})
	return !apierrors.IsNotFound(err), client.IgnoreNotFound(err)
}

func (p *credentialPool) entries(ctx context.Context) ([]corev1.Secret, error) {
	var secrets corev1.SecretList
	if err := p.client.List(ctx, &secrets, client.InNamespace(p.namespace), client.HasLabels{leasestore.LabelKind}); err != nil {
		return nil, fmt.Errorf("read the pool: %w", err)
	}
	return secrets.Items, nil
}

func (p *credentialPool) snapshot(ctx context.Context) (*leasestore.Snapshot, error) {
	var secrets corev1.SecretList
	if err := p.client.List(ctx, &secrets, client.InNamespace(p.namespace), client.HasLabels{leasestore.LabelRecord}); err != nil {
		return nil, fmt.Errorf("read the leases: %w", err)
	}
	return leasestore.Read(secrets.Items), nil
}

// whoAmI asks the API server, since a kubeconfig's name for a user is only a label.
func (p *credentialPool) whoAmI(ctx context.Context) (string, error) {
	review := &authenticationv1.SelfSubjectReview{}
	if err := authenticationv1.AddToScheme(p.client.Scheme()); err != nil {
		return "", err
	}
	if err := p.client.Create(ctx, review); err != nil {
		return "", fmt.Errorf("find out who you are, for the record: %w", err)
	}
	return review.Status.UserInfo.Username, nil
}
