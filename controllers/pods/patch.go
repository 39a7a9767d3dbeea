package pods

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/kustomize/api/filters/patchjson6902"
	"sigs.k8s.io/kustomize/api/filters/patchstrategicmerge"
	"sigs.k8s.io/kustomize/kyaml/kio"
	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"
	"sigs.k8s.io/yaml"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/internal/yamldoc"
)

// maxPatchItems bounds a suite's patches together, since a merge takes the square of a list's length, for each lab.
const maxPatchItems = 500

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

// kustomized applies patches as kustomize does, with its filters alone: a whole build would take a global lock.
func kustomized(pods map[string]*corev1.Pod, patches []v1alpha1.Patch) (_ map[string]*corev1.Pod, err error) {
	defer func() {
		if recover() != nil {
			err = errors.New("a patch gives a field a value of the wrong kind, such as a list where a map belongs")
		}
	}()
	nodes := map[string]*kyaml.RNode{}
	for _, part := range Parts() {
		// A patch names a pod without a namespace.
		pod := pods[part].DeepCopy()
		pod.Namespace = ""
		if nodes[part], err = kyaml.FromMap(convert[map[string]any](pod)); err != nil {
			return nil, err
		}
	}
	room := maxPatchItems
	for i, patch := range patches {
		if err := applyPatch(nodes, patch, &room); err != nil {
			return nil, fmt.Errorf("patch %d: %w", i, err)
		}
	}
	result := map[string]*corev1.Pod{}
	for part, node := range nodes {
		data, err := node.MarshalJSON()
		pod := &corev1.Pod{}
		if err == nil {
			err = yaml.UnmarshalStrict(data, pod)
		}
		if err != nil {
			return nil, fmt.Errorf("pod %s: %w", part, err)
		}
		result[pod.Name] = pod
	}
	return result, nil
}

// applyPatch hands kustomize plain JSON that has passed our limits on size and aliases. It takes the items of the patch's
// lists from room.
func applyPatch(nodes map[string]*kyaml.RNode, patch v1alpha1.Patch, room *int) error {
	document, err := yamldoc.Parse([]byte(patch.Patch))
	if err != nil {
		return err
	}
	if document.Root.IsNull() {
		return errors.New("it is empty")
	}
	plain := document.Root.Plain()
	if *room -= listItems(plain); *room < 0 {
		return fmt.Errorf("the lists of all patches together may have %d items", maxPatchItems)
	}
	operations, isList := plain.([]any)
	fields, _ := plain.(map[string]any)
	metadata, _ := fields["metadata"].(map[string]any)
	target, _ := metadata["name"].(string)
	switch {
	case slices.ContainsFunc(operations, func(operation any) bool {
		fields, _ := operation.(map[string]any)
		return fields["op"] == "copy"
	}):
		return errors.New("the copy operation is refused, since a few of them can exhaust memory")
	case !isList && (target == "" || fields["kind"] == nil):
		return errors.New("it is neither a list of JSON 6902 operations nor a strategic merge patch, which has a kind and a metadata.name")
	case patch.Target != nil:
		target = patch.Target.Name
	case isList:
		return errors.New("a JSON 6902 patch needs a target")
	case nodes[target] == nil || fields["kind"] != "Pod":
		return fmt.Errorf("no resource matches it: name a Pod among %s", strings.Join(Parts(), ", "))
	}
	for _, part := range Parts() {
		if target != "" && target != part {
			continue
		}
		var filter kio.Filter = patchjson6902.Filter{Patch: string(document.Root.JSON())}
		if !isList {
			fields["apiVersion"], fields["kind"], metadata["name"] = "v1", "Pod", part
			merge, err := kyaml.FromMap(fields)
			if err != nil {
				return err
			}
			filter = patchstrategicmerge.Filter{Patch: merge}
		}
		patched, err := filter.Filter([]*kyaml.RNode{nodes[part]})
		if err != nil {
			return err
		}
		if len(patched) == 0 || patched[0].IsNilOrEmpty() {
			return fmt.Errorf("pod %s may not be removed or renamed", part)
		}
		nodes[part] = patched[0]
	}
	return nil
}

func listItems(value any) (count int) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			count += 1 + listItems(item)
		}
	case map[string]any:
		for _, field := range value {
			count += listItems(field)
		}
	}
	return count
}
