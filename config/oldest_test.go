//go:build envtest

package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/discovery"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/yaml"
)

func TestTheOldestKubernetesThatTheChartNamesTakesAnInstallAndChecksSuites(t *testing.T) {
	env := envtest.Environment{CRDDirectoryPaths: []string{"crd/bases"}, ErrorIfCRDPathMissing: true, UseExistingCluster: new(false)}
	env.ControlPlane.GetAPIServer().Path = filepath.Join(os.Getenv("KUBEBUILDER_ASSETS"), "oldest-kube-apiserver")
	t.Cleanup(func() { _ = env.Stop() })
	access, err := env.Start()
	must(t, err)
	version, err := discovery.NewDiscoveryClientForConfigOrDie(access).ServerVersion()
	must(t, err)
	var chart struct{ KubeVersion string }
	must(t, yaml.Unmarshal(read(t, "../charts/clawqa/Chart.yaml"), &chart))
	if want := ">=" + version.Major + "." + version.Minor + ".0-0"; chart.KubeVersion != want {
		t.Errorf("the chart asks for %s, and the test ran on %s", chart.KubeVersion, version)
	}

	admin, err := client.New(access, client.Options{})
	must(t, err)
	create := func(manifest []byte, options ...client.CreateOption) error {
		object := &unstructured.Unstructured{}
		must(t, yaml.Unmarshal(manifest, object))
		return client.NewNamespacedClient(admin, Namespace).Create(t.Context(), object, append(options, client.FieldValidation("Strict"))...)
	}
	install, err := Install{Namespace: Namespace, Image: "example.test/clawqa:1"}.Render()
	must(t, err)
	for _, resource := range install.Resources() {
		must(t, client.IgnoreAlreadyExists(create([]byte(resource.MustYaml()))))
	}
	for _, sample := range []string{"qasuite", "qascenario"} {
		must(t, create(read(t, "samples/"+sample+".yaml")))
	}
	for port, refused := range map[string]bool{"1": false, "65535": false, "https": false, "0": true, "65536": true, "4294967296": true} {
		err := create([]byte("{apiVersion: clawqa.dev/v1alpha1, kind: QASuite, metadata: {name: x}, spec: {egress: [{ports: [{port: "+port+"}]}]}}"), client.DryRunAll)
		if (err != nil) != refused || refused && !strings.Contains(err.Error(), "from 1 to 65535") {
			t.Errorf("the port %s gave %v", port, err)
		}
	}
}
