package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/clawqa/clawqa/internal/text"
	"github.com/clawqa/clawqa/qa/cli/progress"
	"github.com/clawqa/clawqa/qa/local"
	"github.com/clawqa/clawqa/qa/local/suite"
	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/report"
	"github.com/clawqa/clawqa/qa/scenario/sabotage"
	"github.com/clawqa/clawqa/qa/verdict"
)

func init() { register(newProveCommand) }

func newProveCommand() *cobra.Command {
	var (
		options runOptions
		flags   suiteFlags
		lane    laneFlags
	)
	cmd := &cobra.Command{
		Use:   "prove [-f suite.yaml] [PATH...]",
		Short: "Show that scenarios can fail, by running them against a sabotaged bot",
		Long: "Prove runs each scenario on this machine. It runs each that passes again with wrong replies, with no reply, with a\n" +
			"reply where none is due and with tools that fail, and names those that pass all the same.",
		Example: "  clawqa prove my-scenario.yaml\n  clawqa prove --pack baseline",
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			options.paths, options.display = args, progress.New(cmd.OutOrStdout())
			if options.format == formatJSON {
				options.display = progress.New(cmd.ErrOrStderr())
			}
			if options.manifest, err = flags.manifest(cmd); err != nil {
				return err
			}
			lane.apply(&options.suite.Spec.Transport)
			return prove(cmd, options)
		},
	}
	cmd.Flags().VarP(&options.format, "output", "o", "with json, print the results as JSON, and the progress on standard error")
	cmd.Flags().String(openclawFlag, openclaw.DefaultVersion, "the Gateway: a `VERSION|DIR` of the npm package")
	cmd.Flags().String(gitSecretsFlag, "", "the `DIR` that holds each git secretRef as <secret>/<key>")
	flags.bind(cmd)
	lane.bind(cmd)
	addOwnFlags(cmd)
	hideFlags(cmd, "retries", "repeat", "pass-rate")
	useVerdictExitCodes(cmd)
	return cmd
}

func prove(cmd *cobra.Command, options runOptions) error {
	if err := refuseHiddenFlags(cmd); err != nil {
		return err
	}
	// Proving uses only the candidate.
	options.suite.Spec.CompareWith = nil
	session, load, err := options.localSession(cmd)
	if err != nil {
		return err
	}
	defer func() { _ = session.Checkouts.Close() }()
	prepared, err := load()
	if err != nil {
		return err
	}
	openclaw, _ := cmd.Flags().GetString(openclawFlag)
	if session.Install, err = local.Find(cmd.Context(), openclaw, options.display); err != nil {
		return err
	}
	fmt.Fprintf(options.display, "Proving %s on OpenClaw %s\n", report.Scenarios(len(prepared.Entries)), session.Install.Version)
	ctx, cancel := context.WithTimeoutCause(cmd.Context(), options.suite.Spec.GetTimeout(), errors.New("prove took longer than --timeout"))
	defer cancel()
	proofs, err := session.Prove(ctx, prepared.Entries, func(proof suite.Proof) { printProof(options.display, proof) })
	if options.format == formatJSON && proofs != nil {
		err = errors.Join(err, json.NewEncoder(cmd.OutOrStdout()).Encode(proofs))
	}
	if err != nil {
		return err
	}
	return concludeProofs(options.display, proofs)
}

func outcomeOf(proof suite.Proof) string { return cmp.Or(string(proof.Proof), string(proof.Phase)) }

func printProof(out io.Writer, proof suite.Proof) {
	line := fmt.Sprintf("%-9s %s", outcomeOf(proof), text.Line(proof.ID))
	if proof.Caught > 0 {
		line += fmt.Sprintf(" (%d caught)", proof.Caught)
	}
	fmt.Fprintln(out, line)
	for text := range strings.Lines(text.Safe(strings.Join(append([]string{proof.Message}, proof.Gaps...), "\n"))) {
		if text = strings.TrimSpace(text); text != "" {
			fmt.Fprintf(out, "%10s%s\n", "", text)
		}
	}
}

// concludeProofs prints the summary. It returns nil only if at least one scenario is proven and all the others are
// skipped.
func concludeProofs(out io.Writer, proofs []suite.Proof) error {
	ids := map[string][]string{}
	for _, proof := range proofs {
		ids[outcomeOf(proof)] = append(ids[outcomeOf(proof)], proof.ID)
	}
	has := func(outcomes ...string) bool {
		return slices.ContainsFunc(outcomes, func(outcome string) bool { return len(ids[outcome]) > 0 })
	}
	found := []string{string(sabotage.Unproven), string(sabotage.Weak), string(verdict.Failed)}
	open := []string{string(sabotage.Undecided), string(verdict.Error), string(verdict.Cancelled)}
	summary := fmt.Sprintf("%d of %d proven", len(ids[string(sabotage.Proven)]), len(proofs))
	for _, outcome := range slices.Concat(found, open) {
		if has(outcome) {
			summary += fmt.Sprintf("; %s: %s", strings.ToLower(outcome), strings.Join(ids[outcome], ", "))
		}
	}
	if skipped := len(ids[string(verdict.Skipped)]); skipped > 0 {
		summary += fmt.Sprintf("; %d skipped", skipped)
	}
	switch summary = text.Safe(summary); {
	case has(found...):
		return fmt.Errorf("%w: %s", errFailed, summary)
	case has(open...) || !has(string(sabotage.Proven)):
		return fmt.Errorf("%s: %s", verdict.Error, summary)
	}
	fmt.Fprintln(out, "Proven:", summary)
	return nil
}

// hideFlags hides the flags of a run that mean nothing to prove or to bisect, and the others named.
func hideFlags(cmd *cobra.Command, others ...string) {
	names := append([]string{"fail-fast", "gateway-image", "endpoint"}, others...)
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		flag.Hidden = strings.HasPrefix(flag.Name, baselinePrefix) || slices.Contains(names, flag.Name)
	})
}

func refuseHiddenFlags(cmd *cobra.Command) (err error) {
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		if flag.Hidden {
			err = fmt.Errorf("%s does not take --%s", cmd.Name(), flag.Name)
		}
	})
	return err
}
