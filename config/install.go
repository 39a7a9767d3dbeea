// Package config renders the kustomize bases beside it, so that the binary installs exactly what they hold.
package config

import (
	"cmp"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/resmap"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"
	"sigs.k8s.io/kustomize/kyaml/resid"
)

//go:generate go run ../hack/docs/api crd/bases ../docs/api.md

//go:embed crd default manager rbac
var bases embed.FS

// SuiteCRD is the definition of QASuite, with the rules that a suite must meet.
//
//go:embed crd/bases/clawqa.dev_qasuites.yaml
var SuiteCRD []byte

// The manager's Deployment, and the namespace that it runs in by default.
const (
	Manager   = "clawqa-manager"
	Namespace = "clawqa-system"
)

// laneImages are the images beside clawqa's own. Each is <registry>/<name>, and has the manager's flag --<name>-image.
var laneImages = []string{"browser", "servers", "plugins"}

// Install describes an installation of the operator.
type Install struct {
	Namespace string
	// Registry holds a release's images, tagged Version. It may be empty if Image is set.
	Registry, Version string
	// Image takes the place of the registry's clawqa image.
	Image string
	// PullSecrets are for the manager's pod, and by the same names for every lab.
	PullSecrets []string
	// ManagerArgs follow the manager's other flags, and so override them.
	ManagerArgs []string
}

// Render returns the objects, in an order in which they can be applied.
func (i Install) Render() (resmap.ResMap, error) {
	files := filesys.MakeFsInMemory()
	err := fs.WalkDir(bases, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := bases.ReadFile(path)
		return errors.Join(err, files.WriteFile("/"+path, data))
	})
	patch, patchErr := json.Marshal(i.managerPatch())
	overlay, overlayErr := json.Marshal(types.Kustomization{
		Namespace: i.Namespace, Resources: []string{"../default"},
		Patches: []types.Patch{{Patch: string(patch), Target: &types.Selector{ResId: resid.NewResIdKindOnly("Deployment", Manager)}}},
	})
	if err := errors.Join(err, patchErr, overlayErr, files.WriteFile("/install/kustomization.yaml", overlay)); err != nil {
		return nil, fmt.Errorf("prepare the manifests: %w", err)
	}
	options := krusty.MakeDefaultOptions()
	options.Reorder = krusty.ReorderOptionLegacy
	return krusty.MakeKustomizer(options).Run(files, "/install")
}

func (i Install) managerPatch() (operations []map[string]any) {
	add := func(op, path, value string) {
		operations = append(operations, map[string]any{"op": op, "path": "/spec/template/spec/containers/0/" + path, "value": value})
	}
	released := func(name string) string { return strings.TrimSuffix(i.Registry, "/") + "/" + name + ":" + i.Version }
	image := cmp.Or(i.Image, released("clawqa"))
	add("replace", "image", image)
	add("test", "env/1/name", "HARNESS_IMAGE")
	add("replace", "env/1/value", image)
	if i.Registry != "" {
		for _, name := range laneImages {
			add("add", "args/-", "--"+name+"-image="+released(name))
		}
	}
	var secrets []map[string]string
	for _, name := range i.PullSecrets {
		secrets = append(secrets, map[string]string{"name": name})
		add("add", "args/-", "--image-pull-secret="+name)
	}
	if secrets != nil {
		operations = append(operations, map[string]any{"op": "add", "path": "/spec/template/spec/imagePullSecrets", "value": secrets})
	}
	for _, arg := range i.ManagerArgs {
		add("add", "args/-", arg)
	}
	return operations
}
