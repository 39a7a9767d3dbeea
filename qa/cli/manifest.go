package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	strictjson "sigs.k8s.io/json"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/internal/yamldoc"
	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/provider"
	"github.com/clawqa/clawqa/qa/run/prepare"
	"github.com/clawqa/clawqa/qa/transport"
)

// manifest is a suite, the ConfigMaps and Secrets that came in the same file, and the files that flags name.
type manifest struct {
	suite *v1alpha1.QASuite
	// asWritten is the suite as its file has it, or nil.
	asWritten  *unstructured.Unstructured
	configMaps []*corev1.ConfigMap
	secrets    []*corev1.Secret
	own        []ownFiles
	// found is true if the suite has both sides of a bot that was found, so that the flags have had their say.
	found bool
}

var secretType = metav1.TypeMeta{APIVersion: "v1", Kind: "Secret"}

// defaultSuite has the defaults of the API, which a local run has no server to fill in.
func defaultSuite() *v1alpha1.QASuite {
	suite := &v1alpha1.QASuite{TypeMeta: metav1.TypeMeta{APIVersion: v1alpha1.GroupVersion.String(), Kind: "QASuite"}}
	suite.Spec.Gateway.InstallDir = openclaw.DefaultInstallDir
	suite.Spec.Provider.Mode = provider.DefaultMode
	suite.Spec.Transport.Driver = transport.DefaultDriver
	suite.Spec.Timeout = &metav1.Duration{Duration: time.Hour}
	suite.Spec.Concurrency = 4
	suite.Spec.Isolation = v1alpha1.IsolationAuto
	return suite
}

func readManifest(reader io.Reader) (manifest, error) {
	data, err := io.ReadAll(io.LimitReader(reader, yamldoc.ManifestScale*yamldoc.MaxFileBytes+1))
	if err != nil {
		return manifest{}, err
	}
	stream, err := yamldoc.ParseManifest(data)
	if err != nil {
		return manifest{}, err
	}
	var m manifest
	for _, document := range append([]*yamldoc.Node{stream.Root}, stream.Rest...) {
		if document.IsNull() {
			continue
		}
		if err := m.add(document); err != nil {
			return manifest{}, fmt.Errorf("the document at line %d: %w", document.Line, err)
		}
	}
	if m.suite == nil {
		return manifest{}, errors.New("it holds no QASuite")
	}
	return m, nil
}

func (m *manifest) add(document *yamldoc.Node) error {
	var header metav1.TypeMeta
	if err := strictjson.UnmarshalCaseSensitivePreserveInts(document.JSON(), &header); err != nil {
		return errors.New("it is not a Kubernetes object")
	}
	var object any
	switch {
	case header == defaultSuite().TypeMeta && m.suite != nil:
		return errors.New("a second QASuite; give one to each run")
	case header == defaultSuite().TypeMeta:
		m.suite, m.asWritten = defaultSuite(), &unstructured.Unstructured{}
		if err := m.asWritten.UnmarshalJSON(document.JSON()); err != nil {
			return err
		}
		object = m.suite
	case header == metav1.TypeMeta{APIVersion: "v1", Kind: "ConfigMap"}:
		m.configMaps = append(m.configMaps, &corev1.ConfigMap{})
		object = m.configMaps[len(m.configMaps)-1]
	case header == secretType:
		m.secrets = append(m.secrets, &corev1.Secret{})
		object = m.secrets[len(m.secrets)-1]
	case document.Get("scenario") != nil:
		return errors.New("it is a scenario file; give it as a PATH, without -f")
	default:
		return fmt.Errorf("it has apiVersion %q and kind %q; want a QASuite of %s, a ConfigMap or a Secret", header.APIVersion, header.Kind, v1alpha1.GroupVersion)
	}
	unknown, err := strictjson.UnmarshalStrict(document.JSON(), object)
	if _, wrongType := errors.AsType[*json.UnmarshalTypeError](err); wrongType && object == m.suite {
		// The API's rules name the field and what it takes, where the decoder names a type of Go's.
		err = cmp.Or(validateSuite(context.Background(), m.asWritten), err)
	}
	return errors.Join(append(unknown, err)...)
}

func (m manifest) readSecret(name string) (map[string][]byte, error) {
	for _, files := range m.own {
		if files.reference.Name == name {
			return files.keys, nil
		}
	}
	for _, secret := range m.secrets {
		if secret.Name == name {
			return prepare.KeysOf(&corev1.ConfigMap{BinaryData: secret.Data, Data: secret.StringData}), nil
		}
	}
	return nil, fmt.Errorf("a local run cannot read Secret %s from a cluster; put it in the file, or give its files with --config, --workspace or --plugin", name)
}

// read gives a local run the keys of an object in the manifest.
func (m manifest) read(reference prepare.Reference) (map[string][]byte, error) {
	if reference.Secret {
		return m.readSecret(reference.Name)
	}
	for _, configMap := range m.configMaps {
		if configMap.Name == reference.Name {
			return prepare.KeysOf(configMap), nil
		}
	}
	return nil, fmt.Errorf("ConfigMap %q is not in the file; put it there, or give its files as PATHs or with --config, --workspace or --plugin", reference.Name)
}

// check refuses a suite, with its flags applied, that the API would refuse or that could never end.
func (m manifest) check(ctx context.Context) error {
	if m.suite.Spec.Suspend {
		return errors.New("spec.suspend is set, so the run would never start")
	}
	// The file is checked too, since the suite's own JSON leaves out what is empty or zero.
	if m.asWritten != nil {
		if err := validateSuite(ctx, m.asWritten); err != nil {
			return err
		}
	}
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(m.suite)
	if err != nil {
		return err
	}
	// A flag can set these two to nothing.
	spec := fields["spec"].(map[string]any)
	spec["concurrency"], spec["isolation"] = int64(m.suite.Spec.Concurrency), string(m.suite.Spec.Isolation)
	return validateSuite(ctx, &unstructured.Unstructured{Object: fields})
}
