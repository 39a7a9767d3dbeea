package pods

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/kustomize/api/krusty"
	kustomize "sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"
	"sigs.k8s.io/kustomize/kyaml/resid"
	"sigs.k8s.io/yaml"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/internal/yamldoc"
)

// kustomizing serialises builds, which share kustomize's global schema.
var kustomizing sync.Mutex

func patched(pods map[string]*corev1.Pod, patches []v1alpha1.Patch) (map[string]*corev1.Pod, error) {
	if len(patches) == 0 {
		return pods, nil
	}
	result, err := kustomized(pods, patches)
	if err != nil {
		return nil, fmt.Errorf("spec.patches: %w", err)
	}
	for _, part := range Parts() {
		if result[part] == nil {
			return nil, fmt.Errorf("spec.patches: pod %s may not be removed or renamed", part)
		}
		result[part].Namespace = cmp.Or(result[part].Namespace, pods[part].Namespace)
		if err := guard(pods[part], result[part]); err != nil {
			return nil, fmt.Errorf("spec.patches: pod %s: %w", part, err)
		}
	}
	return result, nil
}

// kustomized builds in memory, with no plugins, so that a patch can read no file and no URL.
func kustomized(pods map[string]*corev1.Pod, patches []v1alpha1.Patch) (map[string]*corev1.Pod, error) {
	var kustomization kustomize.Kustomization
	files := map[string]any{"kustomization.yaml": &kustomization}
	for _, part := range Parts() {
		// A patch names a pod without a namespace.
		pod := pods[part].DeepCopy()
		pod.Namespace = ""
		files[part+".json"] = pod
		kustomization.Resources = append(kustomization.Resources, part+".json")
	}
	for i, patch := range patches {
		entry, err := kustomizePatch(patch)
		if err != nil {
			return nil, fmt.Errorf("patch %d: %w", i, err)
		}
		kustomization.Patches = append(kustomization.Patches, entry)
	}
	disk := filesys.MakeFsInMemory()
	for name, content := range files {
		data, err := json.Marshal(content)
		if err == nil {
			err = disk.WriteFile(name, data)
		}
		if err != nil {
			return nil, err
		}
	}

	kustomizing.Lock()
	defer kustomizing.Unlock()
	built, err := krusty.MakeKustomizer(krusty.MakeDefaultOptions()).Run(disk, ".")
	if err != nil {
		return nil, err
	}
	result := map[string]*corev1.Pod{}
	for _, resource := range built.Resources() {
		data, err := resource.MarshalJSON()
		pod := &corev1.Pod{}
		if err == nil {
			err = yaml.UnmarshalStrict(data, pod)
		}
		if err != nil {
			return nil, fmt.Errorf("pod %s: %w", resource.GetName(), err)
		}
		result[pod.Name] = pod
	}
	return result, nil
}

// kustomizePatch hands kustomize plain JSON that has passed our limits on size and aliases.
func kustomizePatch(patch v1alpha1.Patch) (kustomize.Patch, error) {
	document, err := yamldoc.Parse([]byte(patch.Patch))
	if err != nil {
		return kustomize.Patch{}, err
	}
	if document.Root.IsNull() {
		return kustomize.Patch{}, errors.New("it is empty")
	}
	operations, _ := document.Root.Plain().([]any)
	if slices.ContainsFunc(operations, func(operation any) bool {
		fields, _ := operation.(map[string]any)
		return fields["op"] == "copy"
	}) {
		return kustomize.Patch{}, errors.New("the copy operation is refused, since a few of them can exhaust memory")
	}
	entry := kustomize.Patch{Patch: string(document.Root.JSON())}
	if patch.Target != nil {
		entry.Target = &kustomize.Selector{ResId: resid.ResId{Gvk: resid.Gvk{Kind: "Pod"}, Name: patch.Target.Name}}
	}
	return entry, nil
}
