package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/internal/text"
	"github.com/clawqa/clawqa/qa/local"
	"github.com/clawqa/clawqa/qa/local/suite"
	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/run/bisect"
	"github.com/clawqa/clawqa/qa/run/prepare"
)

func init() { register(newBisectCommand) }

func newBisectCommand() *cobra.Command {
	var (
		options   runOptions
		flags     suiteFlags
		lane      laneFlags
		good, bad string
	)
	cmd := &cobra.Command{
		Use:   "bisect --good VERSION --bad VERSION [PATH...]",
		Short: "Find the first release of OpenClaw on which a scenario, or the upgrade, breaks",
		Long: "Bisect runs on this machine. With scenarios it runs those on each release that it tries. With none, or with pairs, it\n" +
			"rehearses the upgrade from the good release to that one.",
		Example: "  clawqa bisect --good 2026.6.11 --bad 2026.9.6\n  clawqa bisect --good 2026.9.1 --bad 2026.9.6 --config openclaw.json my-scenario.yaml",
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			options.paths = args
			if err := refuseHiddenFlags(cmd); err != nil {
				return err
			}
			if err := options.begin(cmd); err != nil {
				return err
			}
			if options.manifest, err = flags.manifest(cmd); err != nil {
				return err
			}
			lane.apply(&options.suite.Spec.Transport)
			return runBisect(cmd, options, good, bad)
		},
	}
	cmd.Flags().StringVar(&good, "good", "", "a `VERSION|TAG` of OpenClaw that works")
	cmd.Flags().StringVar(&bad, "bad", "", "a later `VERSION|TAG` that does not")
	_, _ = cmd.MarkFlagRequired("good"), cmd.MarkFlagRequired("bad") // Both exist.
	cmd.Flags().String(gitSecretsFlag, "", "the `DIR` that holds each git secretRef as <secret>/<key>")
	options.bind(cmd)
	flags.bind(cmd)
	lane.bind(cmd)
	addOwnFlags(cmd)
	addRehearsalFlags(cmd)
	hideFlags(cmd, "allow-failures", freshFlag)
	return cmd
}

func runBisect(cmd *cobra.Command, options runOptions, good, bad string) error {
	ctx, spec := cmd.Context(), &options.suite.Spec
	with := &v1alpha1.CompareWith{Gateway: v1alpha1.BaselineGateway{Image: good}, State: v1alpha1.StateCarried}
	if spec.CompareWith != nil {
		with.StateFrom, with.Repair = spec.CompareWith.StateFrom, spec.CompareWith.Repair
	}
	spec.CompareWith = with
	session, load, err := options.localSession(cmd)
	if err != nil {
		return err
	}
	defer func() { _ = session.Checkouts.Close() }()
	prepared, err := load()
	if err != nil {
		return err
	}
	named := len(options.paths) > 0 || cmd.Flags().Changed("filename") || len(spec.Select.IDs)+len(spec.Select.Packs) > 0
	rehearses := !named || with.StateFrom != nil || prepared.HasPairs
	// A broken upgrade would hide a scenario's first bad release, so it is searched for only where it was asked for.
	prepared = prepared.Only(func(entry prepare.Entry) bool {
		return entry.Rehearsal && rehearses || named && !entry.Rehearsal && !entry.Baseline && !entry.Scenario.IsPair()
	})
	if !rehearses {
		spec.CompareWith = nil
	}

	if session.BaselineInstall, err = local.Find(ctx, good, options.display); err != nil {
		return err
	}
	last, err := local.Find(ctx, bad, options.display)
	if err != nil {
		return err
	}
	between, err := openclaw.Between(session.BaselineInstall.Version, last.Version)
	if err != nil {
		return err
	}
	found := map[string]local.Install{session.BaselineInstall.Version: session.BaselineInstall, last.Version: last}
	search := bisection{options, session, prepared, found}
	answer, err := bisect.Search(slices.Concat([]string{session.BaselineInstall.Version}, between, []string{last.Version}),
		func(release string, ids []string, left int) (bisect.Trial, error) {
			fmt.Fprintf(options.display, "Trying %s; releases in question: %d\n", release, left)
			trial := search.try(ctx, release, ids)
			fmt.Fprintln(options.display, strings.TrimSuffix(fmt.Sprintf("%s is %s: %s", release, trial.Mark, text.Line(trial.Why)), ": "))
			return trial, context.Cause(ctx)
		})
	if err != nil {
		return errors.New(text.Safe(err.Error()))
	}
	return options.concludeBisection(answer)
}

type bisection struct {
	options  runOptions
	session  *suite.Session
	prepared prepare.Run
	// found has the installs of the two ends.
	found map[string]local.Install
}

func (b bisection) try(ctx context.Context, release string, ids []string) bisect.Trial {
	var err error
	install, known := b.found[release]
	if !known {
		install, err = local.Find(ctx, release, b.options.display)
	}
	var outcome suite.Outcome
	if b.session.Install = install; err == nil {
		outcome, err = b.session.Run(ctx, b.prepared.Only(func(entry prepare.Entry) bool { return ids == nil || slices.Contains(ids, entry.Scenario.ID) }))
	}
	if err == nil {
		err = saveArtifacts(b.options.display, filepath.Join(b.options.outputDir, release), outcome.Files)
	}
	if err != nil {
		return bisect.Trial{Release: release, Mark: bisect.Undecided, Why: err.Error()}
	}
	return bisect.Judge(release, outcome.Report)
}

// concludeBisection returns nil only if one release is to blame.
func (o runOptions) concludeBisection(answer bisect.Answer) error {
	if o.format == formatJSON {
		if err := printJSON(o.out, answer); err != nil {
			return err
		}
	}
	first := answer.FirstBad
	if len(answer.Undecided) > 0 {
		return fmt.Errorf("the first bad release is %s, or one of these, which gave no verdict: %s", first.Release, strings.Join(answer.Undecided, ", "))
	}
	fmt.Fprintf(o.display, "The first bad release is %s, after %s: %s\n", first.Release, answer.LastGood, text.Line(first.Why))
	return nil
}
