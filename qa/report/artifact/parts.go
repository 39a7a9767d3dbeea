package artifact

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"

	"github.com/clawqa/clawqa/api/v1alpha1"
)

// How a bundle lies in ConfigMaps, each of which holds at most 1 MiB.
const (
	partBytes = 900 << 10
	dataKey   = "bundle.zip"

	// LabelBundle is the name of the bundle that a ConfigMap is a part of.
	LabelBundle = v1alpha1.Prefix + "bundle"
	// LabelInSecret marks an empty ConfigMap whose data is in the Secret of the same name.
	LabelInSecret = v1alpha1.Prefix + "in-secret"
	// AnnotationBytes is the size of a part, so that a run's total can be had from metadata.
	AnnotationBytes = v1alpha1.Prefix + "bytes"
	annotationParts = v1alpha1.Prefix + "parts"
)

// Split spreads a bundle over ConfigMaps named <bundle>-0, <bundle>-1 and so on.
func Split(bundle string, data []byte) []corev1.ConfigMap {
	chunks := slices.Collect(slices.Chunk(data, partBytes))
	parts := make([]corev1.ConfigMap, len(chunks))
	for i, chunk := range chunks {
		parts[i].Name = partName(bundle, i)
		parts[i].Labels = map[string]string{LabelBundle: bundle}
		parts[i].Annotations = map[string]string{
			AnnotationBytes: strconv.Itoa(len(chunk)),
			annotationParts: strconv.Itoa(len(chunks)),
		}
		parts[i].Immutable = new(true)
		parts[i].BinaryData = map[string][]byte{dataKey: chunk}
	}
	return parts
}

// Join returns the files of all the bundles that the ConfigMaps make up.
func Join(configMaps []corev1.ConfigMap) (Files, error) {
	partsByName := map[string][]byte{}
	counts := map[string]int{}
	for _, part := range configMaps {
		partsByName[part.Name] = part.BinaryData[dataKey]
		counts[part.Labels[LabelBundle]], _ = strconv.Atoi(part.Annotations[annotationParts])
	}
	all := Files{}
	for bundle, count := range counts {
		var data []byte
		for i := range count {
			part := partsByName[partName(bundle, i)]
			if part == nil {
				return nil, fmt.Errorf("the artifact's ConfigMap or Secret %s is missing", partName(bundle, i))
			}
			data = append(data, part...)
		}
		files, err := Unpack(data)
		if err != nil {
			return nil, fmt.Errorf("unpack the artifact %s: %w", bundle, err)
		}
		maps.Copy(all, files)
	}
	return all, nil
}

func partName(bundle string, index int) string { return bundle + "-" + strconv.Itoa(index) }
