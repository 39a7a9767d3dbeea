package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/internal/text"
	"github.com/clawqa/clawqa/qa/report"
	"github.com/clawqa/clawqa/qa/report/artifact"
	"github.com/clawqa/clawqa/qa/run/prepare"
)

func runOnCluster(cmd *cobra.Command, options runOptions, cluster *clusterFlags) error {
	ctx, out, suite := cmd.Context(), options.display, options.suite
	if err := options.applyOwnFlags(cmd); err != nil {
		return err
	}
	c, namespace, err := cluster.connect(suite.Namespace)
	if err != nil {
		return err
	}
	// With no name given, each run gets a suite of its own, so that two pipelines never cancel each other.
	if suite.Name == "" {
		runOnce(&suite.Spec)
	}
	suite.Namespace, suite.Name = namespace, cmp.Or(suite.Name, cmp.Or(suite.GenerateName, "run-")+timeToken())
	metav1.SetMetaDataAnnotation(&suite.ObjectMeta, v1alpha1.AnnotationRerun, rerunToken())
	if err := submit(ctx, c, options); err != nil {
		return err
	}
	fmt.Fprintf(out, "Applied QASuite %s/%s\n", suite.Namespace, suite.Name)
	return followToVerdict(ctx, c, suite, &options.outputOptions)
}

// followToVerdict follows the run that the suite's rerun annotation asks for, and saves its artifacts.
func followToVerdict(ctx context.Context, c client.WithWatch, suite *v1alpha1.QASuite, output *outputOptions) error {
	follower := newFollower(c, output.display, suite)
	final, err := follower.follow(ctx)
	if ctx.Err() != nil {
		return cancelRun(context.WithoutCancel(ctx), c, suite, follower.run)
	} else if err != nil {
		return err
	}
	status := final.Status
	var files artifact.Files
	if status.Artifacts.ConfigMaps != "" {
		files, err = fetchArtifacts(ctx, c, output.display, final, status.Run.Number, output.outputDir)
	}
	if problem := status.Artifacts.Error; problem != "" {
		fmt.Fprintln(output.display, "Some artifacts were not stored:", text.Line(problem))
	} else if status.Artifacts.Bucket != "" && len(files) > 0 {
		fmt.Fprintln(output.display, "QA suite bucket:", text.Line(status.Artifacts.Bucket))
	}
	if status.Phase != v1alpha1.PhasePassed && prepare.ReadsSecret(&final.Spec) {
		// The status has left these details out.
		for _, failure := range report.Failures(files[report.SummaryFile]) {
			fmt.Fprintln(output.display, text.Safe(failure))
		}
	}
	ready := cmp.Or(meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionReady), &metav1.Condition{})
	return output.conclude(conclusion{
		Phase: status.Phase, Reason: ready.Reason, Message: ready.Message,
		Suite: final.Namespace + "/" + final.Name, Run: status.Run.Number, unsaved: err,
	}, files)
}

// runOnce turns off the schedule and the git polls of a throw-away suite.
func runOnce(spec *v1alpha1.QASuiteSpec) {
	spec.Schedule = ""
	for _, source := range spec.Sources {
		if source.Git != nil {
			source.Git.Interval = &metav1.Duration{}
		}
	}
}

// submit applies the manifest and the PATHs' files, and leaves the applied suite in options.suite.
func submit(ctx context.Context, c client.Client, options runOptions) error {
	suite := options.suite
	uploads, err := pathConfigMaps(suite, options.paths)
	if err != nil {
		return err
	}
	secrets, err := ownSecrets(suite, options.own, options.display)
	if err != nil {
		return err
	}
	// A suite that the API refuses must leave nothing behind.
	if err := apply(ctx, c, suite.DeepCopy(), client.DryRunAll); err != nil {
		return err
	}
	err = applyInNamespace(ctx, c, suite, append(options.configMaps, uploads...))
	if err == nil {
		err = applyInNamespace(ctx, c, suite, append(options.secrets, secrets...))
	}
	if err == nil {
		err = apply(ctx, c, suite)
	}
	if err != nil {
		// No suite owns the user's files yet, so nothing else would delete them.
		for _, secret := range secrets {
			_ = c.Delete(context.WithoutCancel(ctx), secret)
		}
		return err
	}
	return errors.Join(adoptUploads(ctx, c, suite, uploads), adoptUploads(ctx, c, suite, secrets))
}

// applyInNamespace applies objects in the suite's namespace, unless they name another.
func applyInNamespace[T client.Object](ctx context.Context, c client.Client, suite *v1alpha1.QASuite, objects []T) error {
	for _, object := range objects {
		object.SetNamespace(cmp.Or(object.GetNamespace(), suite.Namespace))
		if err := apply(ctx, c, object.DeepCopyObject().(client.Object)); err != nil {
			return err
		}
	}
	return nil
}

// cancelRun stops the run that the user interrupted.
func cancelRun(ctx context.Context, c client.Client, applied *v1alpha1.QASuite, run int64) error {
	if run == 0 {
		// The operator has not started it yet, so it is the one after the run that the apply saw.
		run = cmp.Or(applied.Status.Run, &v1alpha1.Run{}).Number + 1
	}
	ctx, done := context.WithTimeout(ctx, 10*time.Second)
	defer done()
	if err := cancel(ctx, c, applied, run); err != nil {
		return fmt.Errorf("interrupted, and the run could not be cancelled: %w", err)
	}
	return fmt.Errorf("interrupted; run %d of QASuite %s is cancelled", run, applied.Name)
}
