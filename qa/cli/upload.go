package cli

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/run/prepare"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
)

const (
	// labelUpload names the suite that `clawqa run` made a ConfigMap or a Secret of files for.
	labelUpload = v1alpha1.Prefix + "files-of"
	// uploadBytes is the size at which a new ConfigMap is started. It leaves room for one more file of the largest
	// size.
	uploadBytes = 700 << 10
)

var notInKey = regexp.MustCompile(`[^-._a-zA-Z0-9]`)

// keyOf returns a file's key in a ConfigMap. A path that is not a valid key is cleaned, and gets a hash to keep it
// unique.
func keyOf(file string) string {
	key := strings.ReplaceAll(file, "/", prepare.KeySeparator)
	if len(validation.IsConfigMapKey(key)) == 0 {
		return key
	}
	stem := strings.TrimLeft(notInKey.ReplaceAllString(strings.TrimSuffix(key, path.Ext(key)), "-"), ".")
	return fmt.Sprintf("%.200s-%.5x.yaml", stem, sha256.Sum256([]byte(file)))
}

// pathConfigMaps packs scenario files into ConfigMaps named after their content, and adds these to the suite's sources.
func pathConfigMaps(suite *v1alpha1.QASuite, paths []string) ([]*corev1.ConfigMap, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	source, err := catalog.ReadPaths(paths...)
	if err != nil {
		return nil, err
	}
	// Loading here names a bad file by its own path, and finds duplicates that two ConfigMaps would hide.
	if _, err := catalog.Load(source); err != nil {
		return nil, err
	}
	var uploads []*corev1.ConfigMap
	size := uploadBytes
	for _, file := range source.Files {
		key := keyOf(file.Path)
		// Two PATHs may hold files of one name.
		if size >= uploadBytes || uploads[len(uploads)-1].BinaryData[key] != nil {
			size = 0
			uploads = append(uploads, &corev1.ConfigMap{
				TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "ConfigMap"},
				ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{labelUpload: suite.Name}},
				BinaryData: map[string][]byte{},
			})
		}
		uploads[len(uploads)-1].BinaryData[key] = file.Data
		size += len(key) + len(file.Data)
	}
	for _, upload := range uploads {
		content, err := json.Marshal(upload.BinaryData)
		if err != nil {
			return nil, err
		}
		upload.Name = fmt.Sprintf("%s-files-%.5x", suite.Name, sha256.Sum256(content))
		suite.Spec.Sources = append(suite.Spec.Sources, v1alpha1.Source{ConfigMap: &v1alpha1.LocalReference{Name: upload.Name}})
	}
	return uploads, nil
}

// adoptUploads makes the suite the owner of the uploads, and deletes the uploads of its earlier runs.
func adoptUploads[T client.Object](ctx context.Context, c client.Client, suite *v1alpha1.QASuite, uploads []T) error {
	if len(uploads) == 0 {
		return nil
	}
	var all metav1.PartialObjectMetadataList
	all.APIVersion, all.Kind = "v1", uploads[0].GetObjectKind().GroupVersionKind().Kind+"List"
	for _, upload := range uploads {
		upload.SetOwnerReferences([]metav1.OwnerReference{{APIVersion: suite.APIVersion, Kind: suite.Kind, Name: suite.Name, UID: suite.UID}})
		if err := apply(ctx, c, upload); err != nil {
			return err
		}
	}
	err := c.List(ctx, &all, client.InNamespace(suite.Namespace), client.MatchingLabels{labelUpload: suite.Name})
	for _, earlier := range all.Items {
		if !slices.ContainsFunc(uploads, func(upload T) bool { return upload.GetName() == earlier.Name }) {
			err = errors.Join(err, client.IgnoreNotFound(c.Delete(ctx, &earlier)))
		}
	}
	return err
}
