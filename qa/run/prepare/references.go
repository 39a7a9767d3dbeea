package prepare

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/clawqa/clawqa/api/v1alpha1"
)

// Reference names a ConfigMap or a Secret whose content is part of a run's identity.
type Reference struct {
	Secret bool
	Name   string
}

func (r Reference) String() string {
	if r.Secret {
		return "Secret " + r.Name
	}
	return "ConfigMap " + r.Name
}

// Read returns the keys of an object. Its errors are passed on.
type Read func(Reference) (map[string][]byte, error)

// ConfigMap reads one by its name.
func (r Read) ConfigMap(name string) (map[string][]byte, error) { return r(Reference{Name: name}) }

// References lists what InputsOf reads.
func References(settings v1alpha1.LabSettings) (references []Reference) {
	gateway := settings.Gateway
	if gateway.ConfigFrom != nil {
		references = append(references, referenceTo(gateway.ConfigFrom.ConfigMap, gateway.ConfigFrom.Secret))
	}
	for _, source := range gateway.WorkspaceFrom {
		references = append(references, referenceTo(source.ConfigMap, source.Secret))
	}
	for _, plugin := range gateway.Plugins {
		if plugin.ConfigMap != nil || plugin.Secret != nil {
			references = append(references, referenceTo(plugin.ConfigMap, plugin.Secret))
		}
	}
	if fixtures := settings.Provider.Fixtures; fixtures != nil {
		references = append(references, Reference{Name: fixtures.Name})
	}
	return references
}

// SuiteReferences lists the objects that a suite's sources and both of its sides refer to.
func SuiteReferences(spec *v1alpha1.QASuiteSpec) []Reference {
	references := References(spec.LabSettings)
	if spec.CompareWith != nil {
		references = append(references, References(spec.Side(true))...)
	}
	for _, source := range spec.Sources {
		if source.ConfigMap != nil {
			references = append(references, Reference{Name: source.ConfigMap.Name})
		}
	}
	return references
}

func referenceTo(configMap, secret *v1alpha1.LocalReference) (reference Reference) {
	if secret != nil {
		return Reference{Secret: true, Name: secret.Name}
	}
	if configMap != nil {
		reference.Name = configMap.Name
	}
	return reference
}

// checkSources repeats the API's rule for a local run, where a second source would be silently ignored.
func checkSources(own v1alpha1.OwnSetup) error {
	if source := own.ConfigFrom; source != nil && (source.ConfigMap == nil) == (source.Secret == nil) {
		return errors.New("gateway.configFrom: give exactly one of configMap and secret")
	}
	for i, source := range own.WorkspaceFrom {
		if (source.ConfigMap == nil) == (source.Secret == nil) {
			return fmt.Errorf("gateway.workspaceFrom[%d]: give exactly one of configMap and secret", i)
		}
	}
	for i, source := range own.Plugins {
		if source.ConfigMap != nil && source.Secret != nil {
			return fmt.Errorf("gateway.plugins[%d]: give only one of configMap and secret", i)
		}
	}
	return nil
}

// KeysOf returns a ConfigMap's text and binary keys.
func KeysOf(configMap *corev1.ConfigMap) map[string][]byte {
	keys := map[string][]byte{}
	maps.Copy(keys, configMap.BinaryData)
	for key, text := range configMap.Data {
		keys[key] = []byte(text)
	}
	return keys
}

// HasSecret says whether any of the references is to a Secret.
func HasSecret(references []Reference) bool {
	return slices.ContainsFunc(references, func(reference Reference) bool { return reference.Secret })
}

// ReadsSecret says whether either side of a suite gets files from a Secret.
func ReadsSecret(spec *v1alpha1.QASuiteSpec) bool { return HasSecret(SuiteReferences(spec)) }
