package cli

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	typedcorev1 "k8s.io/client-go/kubernetes/typed/core/v1"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/internal/text"
	"github.com/clawqa/clawqa/qa/cli/progress"
	"github.com/clawqa/clawqa/qa/lab/runner"
)

// maxLogLineBytes is longer than any line that a runner prints.
const maxLogLineBytes = 1 << 20

func init() { register(newLogsCommand) }

func newLogsCommand() *cobra.Command {
	var cluster clusterFlags
	var follow bool
	cmd := &cobra.Command{
		Use:               "logs SUITE",
		Short:             "Print the redacted logs of a run's Gateways",
		Long:              "Logs prints the logs of the labs that are running. Once the run has ended it prints those that were stored with its failures.",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: cluster.completeSuite,
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx := cmd.Context()
			c, suite, err := cluster.getSuite(ctx, args[0])
			if err != nil {
				return err
			}
			if suite.Status.Phase.Final() {
				files, err := readArtifacts(ctx, c, suite, suite.Status.Run.Number)
				if err == nil && !printStoredLogs(cmd.OutOrStdout(), files) {
					fmt.Fprintf(cmd.ErrOrStderr(), "The run ended as %s and stored no log.\n", suite.Status.Phase)
				}
				return err
			}
			config, err := cluster.loader().ClientConfig()
			if err != nil {
				return err
			}
			core, err := typedcorev1.NewForConfig(config)
			if err != nil {
				return err
			}
			logs := labLogs{pods: core.Pods(suite.Namespace), out: progress.New(cmd.OutOrStdout()), errOut: cmd.ErrOrStderr(), follow: follow, opened: map[string]bool{}}
			defer logs.streams.Wait()
			_, err = watchSuite(ctx, c, suite, func(suite *v1alpha1.QASuite) (bool, error) {
				logs.open(ctx, suite.Status.Labs)
				return !follow || suite.Status.Phase.Final(), nil
			})
			return err
		},
	}
	cmd.Flags().BoolVarP(&follow, "follow", "f", false, "go on, through labs that start later, until the run ends")
	cluster.bind(cmd)
	return cmd
}

func printStoredLogs(out io.Writer, files map[string][]byte) (found bool) {
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if path.Base(name) == runner.LogFile {
			found = true
			for line := range strings.Lines(string(files[name])) {
				printLogLine(out, path.Dir(name), strings.TrimSuffix(line, "\n"))
			}
		}
	}
	return found
}

func printLogLine(out io.Writer, source, line string) {
	fmt.Fprintln(out, text.Safe("["+source+"] "+line))
}

// labLogs prints what labs' runners print, which is their Gateways' output once it is redacted.
type labLogs struct {
	pods        typedcorev1.PodInterface
	out, errOut io.Writer
	follow      bool
	opened      map[string]bool
	streams     sync.WaitGroup
}

func (l *labLogs) open(ctx context.Context, labs []v1alpha1.LabSummary) {
	for _, lab := range labs {
		if l.opened[lab.Name] || lab.Phase == "" || lab.Phase == v1alpha1.LabPending || lab.Phase.AtRest() {
			continue
		}
		l.opened[lab.Name] = true
		l.streams.Go(func() {
			// A lab that only fetches has no such pod, and one that is ending may have lost it.
			if err := l.stream(ctx, lab.Name); err != nil && ctx.Err() == nil && !apierrors.IsNotFound(err) {
				fmt.Fprintf(l.errOut, "The log of lab %s: %s\n", lab.Name, text.Line(err.Error()))
			}
		})
	}
}

func (l *labLogs) stream(ctx context.Context, lab string) error {
	log, err := l.pods.GetLogs(lab+"-gateway", &corev1.PodLogOptions{Container: "runner", Follow: l.follow}).Stream(ctx)
	if err != nil {
		return err
	}
	defer func() { _ = log.Close() }()
	lines := bufio.NewScanner(log)
	lines.Buffer(nil, maxLogLineBytes)
	for lines.Scan() {
		printLogLine(l.out, lab, lines.Text())
	}
	return lines.Err()
}
