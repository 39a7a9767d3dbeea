package cli

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/clawqa/clawqa/internal/text"
	"github.com/clawqa/clawqa/qa/local"
	"github.com/clawqa/clawqa/qa/local/suite"
	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/run/prepare"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/verdict"
)

const (
	openclawFlag   = "openclaw"
	watchFlag      = "watch"
	gitSecretsFlag = "git-secrets"
)

func addLocalFlags(cmd *cobra.Command) {
	cmd.Flags().String(openclawFlag, openclaw.DefaultVersion, "with --local, the Gateway: a `VERSION|TAG|DIR` of the npm package")
	cmd.Flags().Bool(watchFlag, false, "with --local, stay up and rerun each file when it is saved")
	cmd.Flags().String(gitSecretsFlag, "", "with --local, the `DIR` that holds each git secretRef as <secret>/<key>")
	addOwnFlags(cmd)
	addRehearsalFlags(cmd)
	// A flag that is silently ignored would test another Gateway than the user meant.
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error {
		isLocal, err := cmd.Flags().GetBool("local")
		for _, name := range []string{openclawFlag, baselinePrefix + openclawFlag, watchFlag, gitSecretsFlag, stateFlag} {
			if !isLocal && cmd.Flags().Changed(name) {
				return fmt.Errorf("--%s needs --local", name)
			}
		}
		if isLocal && cmd.Flags().Changed("gateway-image") {
			return errors.New("--local runs no image: choose the Gateway with --openclaw")
		}
		return err
	}
}

func runLocal(cmd *cobra.Command, options runOptions) error {
	ctx, out, spec := cmd.Context(), options.display, &options.suite.Spec
	openclaw, _ := cmd.Flags().GetString(openclawFlag)
	watch, _ := cmd.Flags().GetBool(watchFlag)
	if watch && len(options.paths) == 0 {
		return errors.New("--watch needs a PATH to watch")
	}
	session, load, err := options.localSession(cmd)
	if err != nil {
		return err
	}
	defer func() { _ = session.Checkouts.Close() }()
	if spec.Gateway.Image != "" && !cmd.Flags().Changed(openclawFlag) {
		fmt.Fprintf(out, "A local run does not use the image %s. Choose the Gateway with --openclaw.\n", text.Line(spec.Gateway.Image))
	}
	// Both sides' images are now names of packages, and show whether this is an upgrade.
	spec.Gateway.Image = openclaw
	// A broken file is refused before anything is installed. One that is watched can still be mended.
	prepared, err := load()
	if err != nil && !watch {
		return err
	}
	if spec.Tests.Image != "" {
		fmt.Fprintf(out, "A local run does not use the image %s. Tests get this machine's programs.\n", text.Line(spec.Tests.Image))
	}
	if session.Install, err = local.Find(ctx, openclaw, out); err != nil {
		return err
	}
	if spec.CompareWith != nil {
		// A tag that both sides name is resolved once.
		if session.BaselineInstall = session.Install; cmp.Or(spec.CompareWith.Gateway.Image, openclaw) != openclaw {
			if session.BaselineInstall, err = local.Find(ctx, spec.CompareWith.Gateway.Image, out); err != nil {
				return err
			}
		}
	}
	finished := func(outcome suite.Outcome) error {
		unsaved := saveArtifacts(out, options.outputDir, outcome.Files)
		if spec.Artifacts != nil {
			uploadLocalRun(ctx, out, spec.Artifacts.Bucket, outcome.Files)
		}
		return options.conclude(conclusion{Phase: outcome.Phase, Reason: outcome.Reason, Message: outcome.Message, unsaved: unsaved}, outcome.Files)
	}
	if watch {
		return session.Watch(ctx, options.paths, load, finished)
	}
	outcome, err := session.Run(ctx, prepared)
	if err != nil {
		return err
	}
	return finished(outcome)
}

// localSession returns a session that has no install yet, and the function that reads its scenarios.
// The caller closes the session's checkouts.
func (o *runOptions) localSession(cmd *cobra.Command) (*suite.Session, func() (prepare.Run, error), error) {
	if err := o.applyOwnFlags(cmd); err != nil {
		return nil, nil, err
	}
	state, err := localState(cmd, o.suite.Spec.CompareWith)
	if err != nil {
		return nil, nil, err
	}
	if fit := local.LabsThatFit(o.suite.Spec.Concurrency); fit < o.suite.Spec.Concurrency {
		o.suite.Spec.Concurrency = fit
		_, _ = fmt.Fprintf(o.display, "The free memory allows a concurrency of %d\n", fit)
	}
	checkouts := &local.Checkouts{Progress: o.display}
	checkouts.SecretsDir, _ = cmd.Flags().GetString(gitSecretsFlag)
	session := &suite.Session{
		Spec: &o.suite.Spec, State: state, Open: suite.OpenProcesses, Checkouts: checkouts, Credentials: o.source, Progress: o.display, Status: o.display.Status,
	}
	return session, func() (prepare.Run, error) { return o.localRun(checkouts.Reader(cmd.Context())) }, nil
}

// localRun reads the suite's sources and the PATHs, and selects from them.
func (o runOptions) localRun(readGit prepare.ReadGit) (prepare.Run, error) {
	var sources []catalog.Source
	if len(o.suite.Spec.Sources) > 0 || len(o.paths) == 0 {
		var err error
		if sources, err = prepare.Sources(o.suite.Spec.Sources, prepare.Read(o.read).ConfigMap, readGit); err != nil {
			return prepare.Run{}, err
		}
	}
	if len(o.paths) > 0 {
		source, err := catalog.ReadPaths(o.paths...)
		if err != nil {
			return prepare.Run{}, err
		}
		sources = append(sources, source)
	}
	run, err := prepare.Load(&o.suite.Spec, sources, o.read, prepare.AnyLane)
	if refusal, refused := errors.AsType[*verdict.Failure](err); refused {
		return prepare.Run{}, fmt.Errorf("%s: %s", refusal.Reason, text.Safe(err.Error()))
	} else if err != nil {
		return prepare.Run{}, err
	}
	return run.WithInputs(&o.suite.Spec, o.read)
}
