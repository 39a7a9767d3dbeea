package findbot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/openclaw/userconfig"
	"github.com/clawqa/clawqa/qa/run/prepare"
)

var (
	deployment  = schema.GroupVersionKind{Group: "apps", Version: "v1", Kind: "Deployment"}
	statefulSet = schema.GroupVersionKind{Group: "apps", Version: "v1", Kind: "StatefulSet"}
	instance    = schema.GroupVersionKind{Group: "openclaw.rocks", Version: "v1alpha1", Kind: "OpenClawInstance"}
	kinds       = map[string]schema.GroupVersionKind{
		"deploy": deployment, "deployment": deployment, "sts": statefulSet, "statefulset": statefulSet, "openclawinstance": instance,
	}
)

func kindOf(reference string) (kind schema.GroupVersionKind, name string, known bool) {
	word, name, _ := strings.Cut(reference, "/")
	word, _, _ = strings.Cut(strings.ToLower(word), ".")
	if kind, known = kinds[word]; !known {
		kind, known = kinds[strings.TrimSuffix(word, "s")]
	}
	return kind, name, known && name != "" && !strings.Contains(name, "/")
}

// IsReference says whether an argument names a bot on a cluster, as deploy/openclaw does.
func IsReference(argument string) bool {
	_, _, known := kindOf(argument)
	return known && !exists(argument)
}

// Workload is a bot on a cluster.
type Workload struct {
	Bot
	Setup Setup
}

type workloadSpec struct {
	Selector *metav1.LabelSelector  `json:"selector"`
	Template corev1.PodTemplateSpec `json:"template"`
}

// OnCluster reads a bot with the client's rights. container, unless empty, is the Gateway's.
func OnCluster(ctx context.Context, c client.Reader, namespace, reference, container string) (*Workload, error) {
	kind, name, _ := kindOf(reference)
	spec, err := readWorkload(ctx, c, kind, client.ObjectKey{Namespace: namespace, Name: name})
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", reference, err)
	}
	pod := spec.Template.Spec
	gateway, err := gatewayIn(pod.Containers, container)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", reference, err)
	}
	w := &Workload{Bot: Bot{Gateway: cmp.Or(runningImage(ctx, c, namespace, spec.Selector, gateway), gateway.Image), Repair: v1alpha1.RepairNever}}
	w.Note(fmt.Sprintf("Found %s %s/%s, whose container %s runs %s.", kind.Kind, namespace, name, gateway.Name, w.Gateway))
	if len(gateway.Command) > 0 {
		w.Entrypoint = v1alpha1.EntrypointReplaced
		w.Note("It replaces the image's entrypoint, so the lab does too.")
	}
	if err := w.readVolumes(ctx, c, namespace, pod.Volumes); err != nil {
		return nil, fmt.Errorf("%s: %w", reference, err)
	}
	w.Note("Its own volume is not read. Edits there to its config and workspace, and the skills and plugins that it installs, go untested: give them with the --baseline flags.")
	return w, nil
}

func readWorkload(ctx context.Context, c client.Reader, kind schema.GroupVersionKind, key client.ObjectKey) (spec workloadSpec, err error) {
	var object unstructured.Unstructured
	object.SetGroupVersionKind(kind)
	if err := c.Get(ctx, key, &object); err != nil {
		return spec, err
	}
	if kind == instance {
		managed, _, _ := unstructured.NestedString(object.Object, "status", "managedResources", "statefulSet")
		key.Name = cmp.Or(managed, key.Name)
		return readWorkload(ctx, c, statefulSet, key)
	}
	fields, _ := object.Object["spec"].(map[string]any)
	return spec, runtime.DefaultUnstructuredConverter.FromUnstructured(fields, &spec)
}

// Repository returns an image without its tag and digest.
func Repository(image string) string {
	image, _, _ = strings.Cut(image, "@")
	dir, name := path.Split(image)
	name, _, _ = strings.Cut(name, ":")
	return dir + name
}

func gatewayIn(containers []corev1.Container, name string) (corev1.Container, error) {
	var names []string
	var found []corev1.Container
	for _, container := range containers {
		names = append(names, container.Name)
		if container.Name == name || name == "" && (len(containers) == 1 || path.Base(Repository(container.Image)) == openclaw.Package) {
			found = append(found, container)
		}
	}
	if len(found) != 1 {
		return corev1.Container{}, fmt.Errorf("say with --container which is the Gateway: %s", strings.Join(names, ", "))
	}
	return found[0], nil
}

// runningImage returns the image with the digest that a pod runs, since its tag may have moved. It is empty if none tells.
func runningImage(ctx context.Context, c client.Reader, namespace string, selector *metav1.LabelSelector, gateway corev1.Container) string {
	var pods corev1.PodList
	labels, err := metav1.LabelSelectorAsSelector(selector)
	if err != nil || c.List(ctx, &pods, client.InNamespace(namespace), client.MatchingLabelsSelector{Selector: labels}) != nil {
		return ""
	}
	for _, pod := range pods.Items {
		current := slices.ContainsFunc(pod.Spec.Containers, func(c corev1.Container) bool { return c.Name == gateway.Name && c.Image == gateway.Image })
		for _, status := range pod.Status.ContainerStatuses {
			repository, digest, pinned := strings.Cut(status.ImageID, "@")
			if tagged, _, _ := strings.Cut(gateway.Image, "@"); current && pinned && status.Name == gateway.Name && repository == Repository(tagged) {
				return tagged + "@" + digest
			}
		}
	}
	return ""
}

// readVolumes takes the config from the volume that has one, and the workspace from that and from the operator's.
func (w *Workload) readVolumes(ctx context.Context, c client.Reader, namespace string, volumes []corev1.Volume) error {
	var unread error
	for _, volume := range volumes {
		// A Secret is read only as a last resort, since most hold nothing but credentials.
		if source := volume.ConfigMap; source != nil {
			var configMap corev1.ConfigMap
			unread = errors.Join(unread, c.Get(ctx, client.ObjectKey{Namespace: namespace, Name: source.Name}, &configMap))
			if err := w.take("ConfigMap "+source.Name, prepare.KeysOf(&configMap)); err != nil {
				return err
			}
		}
	}
	for _, volume := range volumes {
		if source := volume.Secret; source != nil && w.Setup.Config == nil {
			var secret corev1.Secret
			unread = errors.Join(unread, c.Get(ctx, client.ObjectKey{Namespace: namespace, Name: source.SecretName}, &secret))
			if err := w.take("Secret "+source.SecretName, secret.Data); err != nil {
				return err
			}
		}
	}
	if unread != nil {
		w.Note("Some of its volumes could not be read: " + unread.Error())
	}
	return nil
}

func (w *Workload) take(source string, keys Files) error {
	isOperators := strings.HasSuffix(source, "-workspace")
	if keys[openclaw.ConfigFile] != nil && w.Setup.Config == nil {
		config, includes, err := userconfig.ParseLayout(openclaw.ConfigFile, func(name string) ([]byte, error) {
			if data, found := keys[path.Base(name)]; found {
				return data, nil
			}
			return nil, errors.New("it has no such key")
		})
		if err == nil {
			w.Setup.Config, err = includes.Files(config)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", source, err)
		}
		w.Note("Its config is that of " + source + ".")
	} else if !isOperators {
		return nil
	}
	byAgent := map[string]Files{}
	for key, data := range keys {
		// The operator's keys have two dashes for a slash, and those of another agent start with its name.
		agent, name := "", key
		if rest, ofOther := strings.CutPrefix(key, "--ws--"); ofOther && isOperators {
			agent, name, _ = strings.Cut(rest, "--")
		}
		if isOperators {
			name = strings.ReplaceAll(name, "--", "/")
		}
		if (isOperators || userconfig.ShapesPrompt(name)) && name != openclaw.FirstRunFile {
			if byAgent[agent] == nil {
				byAgent[agent] = Files{}
			}
			byAgent[agent]["./"+name] = data
		}
	}
	for _, agent := range slices.Sorted(maps.Keys(byAgent)) {
		w.Setup.Workspaces = append(w.Setup.Workspaces, Workspace{Agent: agent, Files: byAgent[agent]})
	}
	return nil
}
