package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/clawqa/clawqa/api/v1alpha1"
)

// clusterFlags choose a cluster and a namespace as kubectl's do.
type clusterFlags struct {
	kubeconfig string
	overrides  clientcmd.ConfigOverrides
}

func (f *clusterFlags) bind(cmd *cobra.Command) {
	f.bindConnection(cmd)
	f.bindNamespace(cmd, "", "the suite's namespace")
}

func (f *clusterFlags) loader() clientcmd.ClientConfig {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath = f.kubeconfig
	return clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, &f.overrides)
}

// connect returns a client and the namespace to work in. wanted is the namespace that a manifest names, if any.
func (f *clusterFlags) connect(wanted string) (client.WithWatch, string, error) {
	c, namespace, err := f.dial(wanted)
	if err == nil {
		_, err = c.RESTMapper().RESTMapping(defaultSuite().GroupVersionKind().GroupKind())
	}
	if meta.IsNoMatchError(err) {
		err = errors.New("clawqa is not installed on this cluster: it has no QASuite kind; see `clawqa install`")
	}
	return c, namespace, err
}

func (f *clusterFlags) getSuite(ctx context.Context, name string) (client.WithWatch, *v1alpha1.QASuite, error) {
	c, namespace, err := f.connect("")
	if err != nil {
		return nil, nil, err
	}
	suite := &v1alpha1.QASuite{}
	return c, suite, c.Get(ctx, client.ObjectKey{Namespace: namespace, Name: strings.TrimPrefix(name, "qasuite/")}, suite)
}

// dial is like connect, but does not check that clawqa is installed.
func (f *clusterFlags) dial(wanted string) (client.WithWatch, string, error) {
	loader := f.loader()
	config, err := loader.ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return nil, "", errors.New("no cluster is configured; set KUBECONFIG, or use `clawqa run --local`")
	} else if err != nil {
		return nil, "", err
	}
	namespace, explicit, err := loader.Namespace()
	switch {
	case err != nil:
		return nil, "", err
	case wanted != "" && explicit && wanted != namespace:
		return nil, "", fmt.Errorf("the suite names namespace %q, and --namespace is %q", wanted, namespace)
	case wanted != "":
		namespace = wanted
	}

	log.SetLogger(logr.Discard())
	scheme := runtime.NewScheme()
	if err := errors.Join(corev1.AddToScheme(scheme), v1alpha1.AddToScheme(scheme)); err != nil {
		return nil, "", err
	}
	config.QPS = -1
	c, err := client.NewWithWatch(config, client.Options{Scheme: scheme, FieldOwner: "clawqa"})
	return c, namespace, err
}
