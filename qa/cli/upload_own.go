package cli

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/internal/text"
	"github.com/clawqa/clawqa/qa/openclaw/userconfig"
)

// ownSecrets packs the files of each flag into a Secret, and makes the suite refer to it. The names are random, since
// a hash would let whoever reads the suite test guesses at the content.
func ownSecrets(suite *v1alpha1.QASuite, own []ownFiles, out io.Writer) (secrets []*corev1.Secret, err error) {
	for _, files := range own {
		// The manager would leave these out too, but they need not leave this machine.
		for _, name := range slices.Sorted(maps.Keys(files.keys)) {
			if strings.Contains(name, "/") && userconfig.IsCredentialFile(name, files.keys[name]) {
				delete(files.keys, name)
				fmt.Fprintln(out, text.Line(files.reference.Name+": "+path.Clean(name)+" is not uploaded, since it holds credentials"))
			}
		}
		secret := &corev1.Secret{TypeMeta: secretType, ObjectMeta: metav1.ObjectMeta{
			Namespace: suite.Namespace, Name: suite.Name + "-" + files.flag + "-" + strings.ToLower(rand.Text()[:8]),
			Labels: map[string]string{labelUpload: suite.Name},
		}}
		if strings.HasSuffix(files.flag, configFlag) {
			secret.Data = files.keys
		} else if secret.Data, err = secretKeys(files.keys); err != nil {
			return nil, fmt.Errorf("%s: %w", files.reference.Name, err)
		}
		files.reference.Name, secrets = secret.Name, append(secrets, secret)
	}
	return secrets, nil
}

// secretKeys returns a single file as it is, and the files of a directory as a tarball.
func secretKeys(files map[string][]byte) (_ map[string][]byte, err error) {
	var data []byte
	key := "files.tgz"
	if names := slices.Collect(maps.Keys(files)); len(names) == 1 && !strings.Contains(names[0], "/") {
		key, data = notInKey.ReplaceAllString(names[0], "-"), files[names[0]]
	} else if data, err = tarball(files); err != nil {
		return nil, err
	}
	if len(data) > corev1.MaxSecretSize {
		return nil, fmt.Errorf("packed, it has %d KiB, and a Secret holds 1 MiB; give fewer files, or spread them over Secrets that the suite names", len(data)>>10)
	}
	return map[string][]byte{key: data}, nil
}

func tarball(files map[string][]byte) ([]byte, error) {
	var packed bytes.Buffer
	zipped := gzip.NewWriter(&packed)
	archive := tar.NewWriter(zipped)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if err := archive.WriteHeader(&tar.Header{Name: path.Clean(name), Mode: 0o600, Size: int64(len(files[name]))}); err != nil {
			return nil, err
		}
		if _, err := archive.Write(files[name]); err != nil {
			return nil, err
		}
	}
	err := errors.Join(archive.Close(), zipped.Close())
	return packed.Bytes(), err
}
