//go:build envtest

package cli

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/cli/progress"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/run/prepare"
)

func TestARunOnAClusterPutsTheUsersFilesInSecrets(t *testing.T) {
	env := &envtest.Environment{CRDDirectoryPaths: []string{"../../config/crd/bases"}, ErrorIfCRDPathMissing: true}
	config, err := env.Start()
	mustWork(t, err)
	t.Cleanup(func() { _ = env.Stop() })
	scheme := runtime.NewScheme()
	mustWork(t, corev1.AddToScheme(scheme))
	mustWork(t, v1alpha1.AddToScheme(scheme))
	c, err := client.New(config, client.Options{Scheme: scheme, FieldOwner: "clawqa"})
	mustWork(t, err)

	dir := t.TempDir()
	for name, text := range map[string]string{
		"openclaw.json": `{cron: {}}`, "workspace/skills/a/__init__.py": "", "workspace/.npmrc": "x", "plugin/openclaw.plugin.json": `{"id": "mine"}`,
	} {
		mustWork(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
		mustWork(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	suite := defaultSuite()
	// The second run must take the first one's files away.
	for range 2 {
		cmd := &cobra.Command{}
		addOwnFlags(cmd)
		mustWork(t, cmd.ParseFlags([]string{"--config", dir + "/openclaw.json", "--workspace", dir + "/workspace", "--plugin", dir + "/plugin"}))
		suite = defaultSuite()
		suite.Namespace, suite.Name = "default", "own"
		options := runOptions{manifest: manifest{suite: suite}}
		options.display = progress.New(t.Output())
		mustWork(t, options.applyOwnFlags(cmd))
		mustWork(t, submit(t.Context(), c, options))
	}

	var secrets corev1.SecretList
	var configMaps corev1.ConfigMapList
	mustWork(t, c.List(t.Context(), &secrets, client.InNamespace("default")))
	mustWork(t, c.List(t.Context(), &configMaps, client.InNamespace("default")))
	if len(secrets.Items) != 3 || len(configMaps.Items) != 0 {
		t.Errorf("there are %d Secrets and %d ConfigMaps", len(secrets.Items), len(configMaps.Items))
	}
	stored := map[prepare.Reference]map[string][]byte{}
	for _, secret := range secrets.Items {
		stored[prepare.Reference{Secret: true, Name: secret.Name}] = secret.Data
		if len(secret.OwnerReferences) != 1 || secret.OwnerReferences[0].UID != suite.UID {
			t.Errorf("Secret %s would outlive its suite", secret.Name)
		}
	}
	in, err := prepare.InputsOf(suite.Spec.LabSettings, "", func(r prepare.Reference) (map[string][]byte, error) { return stored[r], nil })
	mustWork(t, err)
	if len(in.Untested) > 0 {
		t.Errorf("a credential was uploaded: %q", in.Untested)
	}
	want := []string{labapi.InputConfig, "plugins/mine/openclaw.plugin.json", "workspace/skills/a/__init__.py"}
	if diff := cmp.Diff(want, slices.Sorted(maps.Keys(in.Files))); diff != "" {
		t.Errorf("the files that a lab gets (-want +got):\n%s", diff)
	}
}
