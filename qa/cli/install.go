package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"
	kstatus "sigs.k8s.io/cli-utils/pkg/kstatus/status"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clawqa/clawqa/config"
	"github.com/clawqa/clawqa/internal/text"
	"github.com/clawqa/clawqa/qa/cli/release"
)

const (
	kindNamespace = "Namespace"
	kindCRD       = "CustomResourceDefinition"
)

func init() { register(newInstallCommand) }

func newInstallCommand() *cobra.Command {
	var (
		cluster      clusterFlags
		install      config.Install
		gatewayImage string
		dryRun       bool
		timeout      time.Duration
	)
	cmd := &cobra.Command{
		Use:   "install",
		Short: "Install or upgrade the operator on a cluster",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			install.Namespace = cluster.overrides.Context.Namespace
			if problems := validation.IsDNS1123Label(install.Namespace); len(problems) > 0 {
				return fmt.Errorf("--namespace %q: %s", install.Namespace, problems[0])
			}
			if install.Registry == "" && install.Image == "" {
				return errors.New("this binary does not know where its images are: publish them with `make push REGISTRY=...`, and give --registry or --image")
			}
			if gatewayImage != "" {
				install.ManagerArgs = append(install.ManagerArgs, "--gateway-image="+gatewayImage)
			}
			if dryRun {
				return printManifest(cmd.OutOrStdout(), install)
			}
			c, _, err := cluster.dial("")
			if err != nil {
				return err
			}
			return installOperator(cmd.Context(), c, cmd.OutOrStdout(), install, timeout)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&install.Registry, "registry", release.Registry, "where the release's images are, such as registry.example.com/clawqa")
	flags.StringVar(&install.Version, "tag", release.Version, "the tag of the registry's images")
	flags.StringVar(&install.Image, "image", "", "clawqa's own image, in place of the registry's")
	flags.StringVar(&gatewayImage, "gateway-image", "", "the Gateway image of suites that name none (default OpenClaw's official one)")
	flags.StringArrayVar(&install.PullSecrets, "image-pull-secret", nil, "a pull Secret in the operator's namespace; labs try the one of that name in theirs (repeatable)")
	flags.StringArrayVar(&install.ManagerArgs, "manager-arg", nil, "one more flag for the manager, as in --manager-arg=--start-deadline=10m")
	flags.BoolVar(&dryRun, "dry-run", false, "print the manifest, and contact no cluster")
	flags.DurationVar(&timeout, "timeout", 5*time.Minute, "how long to wait for the manager")
	cluster.bindConnection(cmd)
	cluster.bindNamespace(cmd, config.Namespace, "the operator's namespace")
	return cmd
}

func printManifest(out io.Writer, install config.Install) error {
	rendered, err := install.Render()
	if err != nil {
		return err
	}
	manifest, err := rendered.AsYaml()
	if err == nil {
		_, err = out.Write(manifest)
	}
	return err
}

func installOperator(ctx context.Context, c client.Client, out io.Writer, install config.Install, timeout time.Duration) error {
	objects, err := operatorObjects(ctx, c, install)
	if err != nil {
		return err
	}
	for _, object := range objects {
		if object.GetKind() == kindNamespace {
			// One that exists keeps its Pod Security level, which its other workloads may need.
			err = client.IgnoreAlreadyExists(c.Create(ctx, object))
		} else {
			err = apply(ctx, c, object)
		}
		if err != nil {
			return err
		}
	}
	if err := awaitNone(ctx, out, timeout, func(ctx context.Context) ([]string, error) { return unready(ctx, c, objects) }); err != nil {
		return fmt.Errorf("the operator is applied, but: %w%s", err, managerTrouble(ctx, c, install.Namespace))
	}
	fmt.Fprintf(out, "The operator is ready in namespace %s. Try it: clawqa run --scenario dm-chat-baseline\n", install.Namespace)
	return nil
}

// operatorObjects returns an installation's objects, unless the cluster has an operator that they would disturb.
func operatorObjects(ctx context.Context, c client.Client, install config.Install) (objects []*unstructured.Unstructured, err error) {
	var managers metav1.PartialObjectMetadataList
	managers.SetGroupVersionKind(schema.GroupVersionKind{Group: "apps", Version: "v1", Kind: "DeploymentList"})
	if err := c.List(ctx, &managers, client.MatchingFields{"metadata.name": config.Manager}); err != nil {
		return nil, fmt.Errorf("look for an operator: %w", err)
	}
	for _, manager := range managers.Items {
		if name := manager.Annotations["meta.helm.sh/release-name"]; name != "" {
			return nil, fmt.Errorf("the operator in namespace %s belongs to the Helm release %q, so use helm", manager.Namespace, name)
		}
		if manager.Namespace != install.Namespace {
			return nil, fmt.Errorf("this cluster's operator is in namespace %s; name it with --namespace", manager.Namespace)
		}
	}
	rendered, err := install.Render()
	if err != nil {
		return nil, err
	}
	for _, resource := range rendered.Resources() {
		object := &unstructured.Unstructured{}
		data, err := resource.MarshalJSON()
		if err := errors.Join(err, object.UnmarshalJSON(data)); err != nil {
			return nil, err
		}
		objects = append(objects, object)
	}
	return objects, nil
}

func unready(ctx context.Context, c client.Client, objects []*unstructured.Unstructured) (names []string, err error) {
	for _, object := range objects {
		if err := c.Get(ctx, client.ObjectKeyFromObject(object), object); err != nil {
			return nil, err
		}
		result, err := kstatus.Compute(object)
		if err != nil {
			return nil, err
		}
		if result.Status != kstatus.CurrentStatus {
			names = append(names, object.GetKind()+" "+object.GetName())
		}
	}
	return names, nil
}

// managerTrouble returns the kubelet's reason that the manager does not start, such as an image that cannot be pulled.
func managerTrouble(ctx context.Context, c client.Client, namespace string) (why string) {
	var pods corev1.PodList
	_ = c.List(ctx, &pods, client.InNamespace(namespace), client.MatchingLabels{"app.kubernetes.io/name": "clawqa"}) // The caller has the error that counts.
	for _, pod := range pods.Items {
		for _, container := range pod.Status.ContainerStatuses {
			if waiting := container.State.Waiting; waiting != nil {
				why += text.Line(fmt.Sprintf("; pod %s: %s: %s", pod.Name, waiting.Reason, waiting.Message))
			}
		}
	}
	return why
}
