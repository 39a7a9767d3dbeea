package cli

import (
	"maps"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clawqa/clawqa/api/v1alpha1"
)

// actAsPlugin adapts the root command when the binary is run as kubectl's plugin, or as that plugin's completion.
func actAsPlugin(root *cobra.Command, argv []string) {
	switch filepath.Base(argv[0]) {
	case "kubectl-clawqa":
		root.Annotations = map[string]string{cobra.CommandDisplayNameAnnotation: "kubectl clawqa"}
	case "kubectl_complete-clawqa":
		root.SetArgs(append([]string{cobra.ShellCompRequestCmd}, argv[1:]...))
	}
}

// bindConnection adds kubectl's flags, apart from --namespace. Help lists only the two that most people use.
func (f *clusterFlags) bindConnection(cmd *cobra.Command) {
	names := clientcmd.RecommendedConfigOverrideFlags("")
	names.ClusterOverrideFlags.APIServer.ShortName = "s"
	names.ContextOverrideFlags.Namespace.LongName, names.CurrentContext.LongName = "", ""
	rest := pflag.NewFlagSet("kubectl", pflag.ContinueOnError)
	clientcmd.BindOverrideFlags(&f.overrides, rest, names)
	rest.VisitAll(func(flag *pflag.Flag) { flag.Hidden = true })
	cmd.Flags().AddFlagSet(rest)

	cmd.Flags().StringVar(&f.kubeconfig, "kubeconfig", "", "the kubeconfig file to use; kubectl's --server, --token, --as and the like work too")
	cmd.Flags().StringVar(&f.overrides.CurrentContext, "context", "", "the kubeconfig context to use")
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("context", func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		config, _ := f.loader().RawConfig() // Completion has nowhere to show an error.
		return slices.Sorted(maps.Keys(config.Contexts)), cobra.ShellCompDirectiveNoFileComp
	}))
}

func (f *clusterFlags) bindNamespace(cmd *cobra.Command, value, usage string) {
	cmd.Flags().StringVarP(&f.overrides.Context.Namespace, "namespace", "n", value, usage)
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("namespace", func(cmd *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
		return f.names(cmd, corev1.SchemeGroupVersion.WithKind("NamespaceList")), cobra.ShellCompDirectiveNoFileComp
	}))
}

// completeSuite is the ValidArgsFunction of a command whose first argument is a suite.
func (f *clusterFlags) completeSuite(cmd *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	return f.names(cmd, v1alpha1.GroupVersion.WithKind("QASuiteList")), cobra.ShellCompDirectiveNoFileComp
}

// names lists the objects of a kind for completion. It gives up quickly and silently, since a shell is waiting.
func (f *clusterFlags) names(cmd *cobra.Command, kind schema.GroupVersionKind) (names []string) {
	f.overrides.Timeout = "5s"
	var list metav1.PartialObjectMetadataList
	list.SetGroupVersionKind(kind)
	c, namespace, err := f.dial("")
	if err != nil || c.List(cmd.Context(), &list, client.InNamespace(namespace)) != nil {
		return nil
	}
	for _, item := range list.Items {
		names = append(names, item.Name)
	}
	return names
}
