package cli

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clawqa/clawqa/api/v1alpha1"
)

func init() { register(newRerunCommand) }

func newRerunCommand() *cobra.Command {
	var (
		cluster clusterFlags
		output  outputOptions
		failed  bool
	)
	cmd := &cobra.Command{
		Use:   "rerun SUITE",
		Short: "Run a suite on the cluster again, and follow it",
		Long: "Rerun starts a new run of the suite. With --failed it runs the scenarios that did not pass in a new suite, " +
			"so that a pass of a few is never read as the verdict of the whole.",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: cluster.completeSuite,
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx := cmd.Context()
			if err := output.begin(cmd); err != nil {
				return err
			}
			c, suite, err := cluster.getSuite(ctx, args[0])
			if err != nil {
				return err
			}
			if !failed {
				err = annotate(ctx, c, suite, v1alpha1.AnnotationRerun, rerunToken())
			} else if suite, err = suiteOfFailures(ctx, c, suite); err == nil {
				err = c.Create(ctx, suite)
			}
			if err != nil {
				return err
			}
			fmt.Fprintf(output.display, "Running QASuite %s/%s\n", suite.Namespace, suite.Name)
			return followToVerdict(ctx, c, suite, &output)
		},
	}
	cmd.Flags().BoolVar(&failed, "failed", false, "run only the scenarios that did not pass, in a suite of their own")
	output.bind(cmd)
	cluster.bind(cmd)
	return cmd
}

func rerunToken() string { return time.Now().UTC().Format(time.RFC3339Nano) }

// suiteOfFailures returns a new suite with the scenarios that did not pass, pinned to the same commits. The original
// owns it, so both are deleted together.
func suiteOfFailures(ctx context.Context, c client.Client, suite *v1alpha1.QASuite) (*v1alpha1.QASuite, error) {
	status := suite.Status
	if status.Run == nil || !status.Phase.Final() || status.ObservedGeneration != suite.Generation {
		return nil, fmt.Errorf("%s has no verdict yet", suite.Name)
	}
	var scenarios v1alpha1.QAScenarioList
	if err := c.List(ctx, &scenarios, client.InNamespace(suite.Namespace), runLabels(suite, status.Run.Number)); err != nil {
		return nil, err
	}
	var ids []string
	for _, scenario := range scenarios.Items {
		if phase, plan := scenario.Status.Phase, scenario.GetPlan(); plan != nil && phase != v1alpha1.PhasePassed && phase != v1alpha1.PhaseSkipped {
			ids = append(ids, plan.ID)
		}
	}
	if len(ids) == 0 {
		return nil, fmt.Errorf("run %d of %s ended as %s, and none of the scenarios that it still has failed", status.Run.Number, suite.Name, status.Phase)
	}
	again := &v1alpha1.QASuite{Spec: *suite.Spec.DeepCopy(), ObjectMeta: metav1.ObjectMeta{
		Namespace: suite.Namespace, GenerateName: suite.Name + "-failed-",
		Annotations:     map[string]string{v1alpha1.AnnotationRerun: rerunToken()},
		OwnerReferences: []metav1.OwnerReference{{APIVersion: v1alpha1.GroupVersion.String(), Kind: "QASuite", Name: suite.Name, UID: suite.UID}},
	}}
	runOnce(&again.Spec)
	again.Spec.Suspend, again.Spec.Select = false, v1alpha1.Selector{IDs: slices.Compact(slices.Sorted(slices.Values(ids)))}
	for _, source := range again.Spec.Sources {
		for _, pinned := range status.Checkouts {
			if git := source.Git; git != nil && git.URL == pinned.URL && git.Ref == pinned.Ref {
				git.Ref = pinned.Commit
			}
		}
	}
	return again, nil
}
