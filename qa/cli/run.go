package cli

import (
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/clawqa/clawqa/qa/local/locallease"
)

func init() { register(newRunCommand) }

// runOptions is what the user asked `clawqa run` for, on a cluster or locally.
type runOptions struct {
	// manifest comes from -f, or is an empty suite, with the API's defaults and the flags applied.
	manifest
	// paths are scenario files and directories. They replace the default source, or follow the suite's own.
	paths []string
	outputOptions
	// source is nil unless the run is local and needs a credential.
	source *locallease.Source
}

func newRunCommandFor(lane laneFlags) *cobra.Command {
	var (
		options  runOptions
		flags    suiteFlags
		cluster  clusterFlags
		accounts credentialFlags
		local    bool
	)
	cmd := &cobra.Command{
		Use:   "run [-f suite.yaml] [PATH...]",
		Short: "Run a suite, follow it and save its artifacts; exit 0 only if it passed",
		Example: `  clawqa run                                  # the baseline pack
  clawqa run -f suite.yaml --output-dir out
  clawqa run --local --watch my-scenario.yaml`,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			options.paths = args
			if err := options.begin(cmd); err != nil {
				return err
			}
			if options.manifest, err = flags.manifest(cmd); err != nil {
				return err
			}
			lane.apply(&options.suite.Spec.Transport)
			if options.source, err = accounts.apply(cmd, &options.suite.Spec, local); err != nil {
				return err
			}
			if local {
				return runLocal(cmd, options)
			}
			return runOnCluster(cmd, options, &cluster)
		},
	}
	cmd.Flags().BoolVar(&local, "local", false, "run the labs as processes on this machine, with no cluster")
	options.bind(cmd)
	flags.bind(cmd)
	lane.bind(cmd)
	accounts.bind(cmd)
	cluster.bind(cmd)
	addLocalFlags(cmd)
	return cmd
}

func timeToken() string { return strconv.FormatInt(time.Now().UnixMilli(), 36) }
