package prepare

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
)

// KeySeparator stands for a slash in a ConfigMap's key, which cannot hold one.
const KeySeparator = "__"

// ReadGit returns the commit that a git source's ref stands for, and its scenario files.
type ReadGit func(v1alpha1.GitSource) (commit string, files []catalog.File, err error)

// Sources gathers the files of a spec's sources. readConfigMap returns the keys of a ConfigMap; the readers' errors are passed on.
func Sources(specs []v1alpha1.Source, readConfigMap func(name string) (map[string][]byte, error), readGit ReadGit) ([]catalog.Source, error) {
	if len(specs) == 0 {
		return []catalog.Source{catalog.Builtin()}, nil
	}
	sources := make([]catalog.Source, len(specs))
	for i, spec := range specs {
		switch {
		case spec.Builtin != nil:
			sources[i] = catalog.Builtin()
		case spec.ConfigMap != nil:
			keys, err := readConfigMap(spec.ConfigMap.Name)
			if err != nil {
				return nil, err
			}
			sources[i].Name = "configmap/" + spec.ConfigMap.Name
			for _, key := range slices.Sorted(maps.Keys(keys)) {
				sources[i].Files = append(sources[i].Files, catalog.File{Path: strings.ReplaceAll(key, KeySeparator, "/"), Data: keys[key]})
			}
		case spec.Git != nil:
			commit, files, err := readGit(*spec.Git)
			if err != nil {
				return nil, fmt.Errorf("spec.sources[%d].git: %w", i, err)
			}
			sources[i] = catalog.Source{Name: fmt.Sprintf("spec.sources[%d].git", i), Files: files, Checkout: CheckoutOf(&spec.Git.GitRepository)}
			sources[i].Checkout.Ref = commit
		default:
			sources[i] = Inline(fmt.Sprintf("spec.sources[%d]", i), spec.Inline)
		}
	}
	return sources, nil
}

// Inline is a source of one file.
func Inline(name, text string) catalog.Source {
	return catalog.Source{Name: name, Files: []catalog.File{{Data: []byte(text)}}}
}
