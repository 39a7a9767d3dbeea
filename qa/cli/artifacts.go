package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/report"
	"github.com/clawqa/clawqa/qa/report/artifact"
)

func init() { register(newArtifactsCommand) }

func newArtifactsCommand() *cobra.Command {
	var (
		cluster   clusterFlags
		outputDir string
		run       int64
	)
	cmd := &cobra.Command{
		Use:   "artifacts SUITE | qascenario/NAME",
		Short: "Save the reports and logs of a run",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			c, namespace, err := cluster.connect("")
			if err != nil {
				return err
			}
			owner, status, err := getOwner(cmd.Context(), c, namespace, args[0])
			if err != nil {
				return err
			}
			if run == 0 {
				if status.Run == nil || !status.Phase.Final() {
					return fmt.Errorf("%s has no verdict yet; wait for it, or name an earlier run with --run", args[0])
				}
				run = status.Run.Number
			}
			dir := cmp.Or(outputDir, filepath.Join(".artifacts", "qa-e2e", fmt.Sprintf("%s-%d", owner.GetName(), run)))
			if err := cmp.Or(removeReports(dir), artifact.CheckDir(dir)); err != nil {
				return err
			}
			_, err = fetchArtifacts(cmd.Context(), c, cmd.OutOrStdout(), owner, run, dir)
			return err
		},
	}
	cmd.Flags().StringVar(&outputDir, "output-dir", "", "where to save them (default .artifacts/qa-e2e/<name>-<run>)")
	cmd.Flags().Int64Var(&run, "run", 0, "the number of an earlier run; the last three and the last failure are kept")
	cluster.bind(cmd)
	cmd.ValidArgsFunction = cluster.completeSuite
	return cmd
}

func getOwner(ctx context.Context, c client.Client, namespace, name string) (client.Object, *v1alpha1.RunStatus, error) {
	if name, isScenario := strings.CutPrefix(name, "qascenario/"); isScenario {
		scenario := &v1alpha1.QAScenario{}
		err := c.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, scenario)
		if suite := scenario.Labels[v1alpha1.LabelSuite]; suite != "" {
			err = fmt.Errorf("its artifacts are among those of its suite: clawqa artifacts %s", suite)
		}
		return scenario, &scenario.Status.RunStatus, err
	}
	suite := &v1alpha1.QASuite{}
	return suite, &suite.Status.RunStatus, c.Get(ctx, client.ObjectKey{Namespace: namespace, Name: strings.TrimPrefix(name, "qasuite/")}, suite)
}

func runLabels(owner client.Object, run int64) client.MatchingLabels {
	uid := string(owner.GetUID())
	// A suite that was restored from a backup has a new UID, and its status the one that its artifacts have.
	if suite, is := owner.(*v1alpha1.QASuite); is && suite.Status.Run != nil && suite.Status.Run.Number == run {
		stored, _ := labels.ConvertSelectorToLabelsMap(suite.Status.Artifacts.ConfigMaps)
		uid = cmp.Or(stored[v1alpha1.LabelOwner], uid)
	}
	return client.MatchingLabels{v1alpha1.LabelOwner: uid, v1alpha1.LabelRun: strconv.FormatInt(run, 10)}
}

func readArtifacts(ctx context.Context, c client.Client, owner client.Object, run int64) (artifact.Files, error) {
	var parts corev1.ConfigMapList
	// The snapshot of the user's own files has the run's labels too, and is no artifact.
	if err := c.List(ctx, &parts, client.InNamespace(owner.GetNamespace()), runLabels(owner, run), client.HasLabels{v1alpha1.LabelArtifact}); err != nil {
		return nil, fmt.Errorf("list the artifacts: %w", err)
	}
	for i, part := range parts.Items {
		if part.Labels[artifact.LabelInSecret] == "" {
			continue
		}
		var secret corev1.Secret
		if err := c.Get(ctx, client.ObjectKeyFromObject(&part), &secret); err != nil {
			return nil, fmt.Errorf("the run read files from a Secret, so its artifacts are in Secrets: %w", err)
		}
		parts.Items[i].BinaryData = secret.Data
	}
	return artifact.Join(parts.Items)
}

func fetchArtifacts(ctx context.Context, c client.Client, out io.Writer, owner client.Object, run int64, dir string) (artifact.Files, error) {
	files, err := readArtifacts(ctx, c, owner, run)
	if err == nil {
		err = saveArtifacts(out, dir, files)
	}
	if err == nil && files[report.MarkdownFile] == nil {
		err = fmt.Errorf("run %d of %s has no stored report: it was refused or replaced before it ran, could not store one, or is too old", run, owner.GetName())
	}
	return files, err
}
