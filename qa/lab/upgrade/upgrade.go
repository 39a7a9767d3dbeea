// Package upgrade rehearses an upgrade: the baseline lives a little, the candidate starts on what it has left, and then
// the baseline on what the candidate has left. It decides the order and the outcome, and a Lab does the work.
package upgrade

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/openclaw/gateway"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/scenario/rehearsal"
	"github.com/clawqa/clawqa/qa/verdict"
)

// Side is one of the two Gateways.
type Side string

// The sides.
const (
	Baseline  Side = "baseline"
	Candidate Side = "candidate"
)

// Lab has the two Gateways, of which at most one runs, and their files.
type Lab interface {
	// RollOut readies the live files, which the other side has left, for a side.
	RollOut(to Side) error
	Start(ctx context.Context, side Side) error
	// Stop stops the Gateway that was last started.
	Stop(ctx context.Context) error
	// Doctor repairs the live files with the candidate's Doctor. Its error may be ErrNoDoctor.
	Doctor(ctx context.Context) error
	// Run runs a part of a pair on the running Gateway, with flow.Host's Vars and Keep.
	Run(ctx context.Context, part *catalog.Scenario, vars map[string]any, keep func(map[string]any)) verdict.Result

	CopyFiles(ctx context.Context, from, to string) error
	MoveFiles(from, to string) error
	Rewritten(ctx context.Context, since string) ([]string, error)
}

// ErrNoDoctor is the refusal of a lab in which Doctor could reach the user's real bot.
var ErrNoDoctor = errors.New("Doctor was not tried, since this lab has no sandbox")

// The names of the copies of the Gateway's files.
const (
	leftByBaseline  = "baseline"
	leftByCandidate = "candidate"
	leftRepaired    = "repaired"
)

// pair is a scenario whose first part has passed on the baseline.
type pair struct {
	*catalog.Scenario
	vars map[string]any
}

// stage is one life of a Gateway on an earlier state.
type stage struct {
	name string
	// left names the files that it has left.
	left      string
	migration time.Duration
	rewritten []string
	// lost is what the Gateway got wrong, and unknown what ended with no verdict.
	lost, unknown []finding
}

func (s *stage) works() bool { return len(s.lost)+len(s.unknown) == 0 }

// finding is a result other than a pass.
type finding struct {
	// pair is nil if the Gateway did not start.
	pair *pair
	verdict.Result
}

type rehearser struct {
	Lab
	script rehearsal.Script
	pairs  []*pair
	record
}

// Rehearse carries out a script, and calls onStep as each step begins.
func Rehearse(ctx context.Context, lab Lab, script rehearsal.Script, pairs []*catalog.Scenario, onStep func(string)) verdict.Result {
	r := &rehearser{Lab: lab, script: script, record: record{onStep: onStep, private: script.OwnState}}
	err := r.live(ctx, pairs)
	if err == nil {
		err = r.upgrade(ctx)
	}
	return r.finish(cmp.Or(context.Cause(ctx), err))
}

// live runs each pair's first part on the baseline, and keeps the state that this leaves.
func (r *rehearser) live(ctx context.Context, scenarios []*catalog.Scenario) error {
	if err := r.step("baseline: start", func() error { return r.Start(ctx, Baseline) }); err != nil {
		return fmt.Errorf("the baseline does not start: %w", err)
	}
	for _, scenario := range scenarios {
		p := &pair{Scenario: scenario}
		found := r.part(ctx, "baseline", p, scenario.Flow.Pair.Before, func(vars map[string]any) { p.vars = vars })
		if found.Phase == verdict.Passed {
			r.pairs = append(r.pairs, p)
			r.count(p)
		} else if err := r.leaveOut(found, "it does not work on the baseline"); err != nil {
			return err
		}
	}
	if len(r.pairs) == 0 {
		return verdict.Failuref(verdict.ReasonNothingRehearsed, "nothing works on the baseline: %s", r.found.Untested[0])
	}
	// The last to change something is the first to be proved, and to undo it.
	slices.Reverse(r.pairs)
	return r.step("baseline: stop", func() error { return errors.Join(r.Stop(ctx), r.CopyFiles(ctx, gateway.Live, leftByBaseline)) })
}

// leaveOut names a pair that the baseline cannot do as untested. A user's own pair is there to be tested, and an
// Error may be a gap of ours, so either ends the rehearsal.
func (r *rehearser) leaveOut(f finding, why string) error {
	line := fmt.Sprintf("%s: %s: %s", f.pair.ID, why, r.describe(f))
	if f.Phase != verdict.Skipped && (f.Phase != verdict.Failed || !f.pair.Builtin) {
		r.show(f)
		return &verdict.Failure{Reason: cmp.Or(reasonOfError(f), verdict.ReasonNothingRehearsed), Message: line}
	}
	r.found.Untested = append(r.found.Untested, line)
	return nil
}

func reasonOfError(f finding) string {
	if f.Phase == verdict.Failed {
		return ""
	}
	return f.Reason
}

func (r *rehearser) upgrade(ctx context.Context) error {
	plain, err := r.tryCandidate(ctx, "candidate", leftByCandidate, false)
	if err != nil {
		return err
	}
	// With no loss to repair, Doctor runs only for a rollout that always runs it: it may do harm.
	last := plain
	if len(plain.lost) > 0 || r.script.Doctor {
		if last, err = r.tryDoctor(ctx, plain); err != nil {
			return err
		}
	}
	if err := r.excuse(ctx, last, plain); err != nil {
		return err
	}
	deployed := last
	switch {
	case len(last.lost) == 0 && len(last.unknown) > 0:
		return r.undecided(last.unknown[0])
	case plain.works() && !r.script.Doctor:
		r.found.Outcome, deployed = v1alpha1.UpgradeWorks, plain
	case last.works() && len(plain.lost) == 0:
		r.found.Outcome = v1alpha1.UpgradeWorks
	case last.works():
		r.found.Outcome = v1alpha1.UpgradeNeedsRepair
		r.blame(plain, verdict.ReasonUpgradeNeedsRepair, fmt.Sprintf("after the upgrade, stop the Gateway and run `%s`; without that", openclaw.DoctorCommand))
	default:
		if r.found.Outcome = v1alpha1.UpgradeBroken; !r.script.Doctor && len(plain.lost) > 0 {
			deployed = plain
		}
		lead := "on the old state"
		if last != plain {
			lead = "on the old state, with Doctor too"
		}
		r.blame(last, verdict.ReasonUpgradeBroken, lead)
	}
	r.passes = r.found.Outcome == v1alpha1.UpgradeWorks || r.found.Outcome == v1alpha1.UpgradeNeedsRepair && r.script.Doctor
	r.found.MigrationMs, r.found.Rewritten = deployed.migration.Milliseconds(), deployed.rewritten
	return r.rollBack(ctx, deployed)
}

func (r *rehearser) undecided(f finding) error {
	r.show(f)
	return &verdict.Failure{Reason: f.Reason, Message: r.line(f)}
}

// tryDoctor returns plain itself if Doctor cannot be tried and the rollout does not need it.
func (r *rehearser) tryDoctor(ctx context.Context, plain *stage) (*stage, error) {
	if err := r.CopyFiles(ctx, leftByBaseline, gateway.Live); err != nil {
		return nil, err
	}
	repaired, err := r.tryCandidate(ctx, "after Doctor", leftRepaired, true)
	if errors.Is(err, ErrNoDoctor) && !r.script.Doctor {
		r.found.Untested = append(r.found.Untested, ErrNoDoctor.Error())
		return plain, nil
	}
	return repaired, err
}

// tryCandidate proves the pairs on the live files, and puts those aside.
func (r *rehearser) tryCandidate(ctx context.Context, name, left string, withDoctor bool) (*stage, error) {
	s, began := &stage{name: name, left: left}, time.Now()
	if err := r.RollOut(Candidate); err != nil {
		return nil, err
	}
	if withDoctor {
		// Doctor may give up on one thing and have mended the one that matters, so the proof decides.
		if err := r.step("Doctor", func() error { return r.Doctor(ctx) }); err != nil && !isGatewayFault(err) {
			return nil, err
		}
	}
	err := r.prove(ctx, s, Candidate, afterUpgrade, began)
	if err == nil {
		s.rewritten, err = r.Rewritten(ctx, leftByBaseline)
	}
	return s, cmp.Or(err, r.MoveFiles(gateway.Live, left))
}

func afterUpgrade(p *catalog.Pair) []catalog.StepDefinition  { return p.After }
func afterRollback(p *catalog.Pair) []catalog.StepDefinition { return p.Rollback }

// prove starts a side, runs a part of each pair and stops it. Its error is never the Gateway's fault.
func (r *rehearser) prove(ctx context.Context, s *stage, side Side, part func(*catalog.Pair) []catalog.StepDefinition, began time.Time) error {
	err := r.step(s.name+": start", func() error { return r.Start(ctx, side) })
	if failure, _ := errors.AsType[*verdict.Failure](err); isGatewayFault(err) {
		s.lost = append(s.lost, finding{Result: verdict.Result{Phase: verdict.Error, Reason: failure.Reason, Message: failure.Message}})
		return r.Stop(ctx)
	} else if err != nil {
		return err
	}
	s.migration = time.Since(began)
	for _, p := range r.pairs {
		steps := part(p.Flow.Pair)
		if len(steps) == 0 {
			continue
		}
		found := r.part(ctx, s.name, p, steps, nil)
		crashed := found.IsGatewayFault()
		if found.Phase == verdict.Failed || crashed {
			s.lost = append(s.lost, found)
		} else if found.Phase != verdict.Passed {
			s.unknown = append(s.unknown, found)
		}
		if crashed || ctx.Err() != nil {
			break
		}
	}
	return cmp.Or(context.Cause(ctx), r.Stop(ctx))
}

func isGatewayFault(err error) bool {
	failure, is := errors.AsType[*verdict.Failure](err)
	return is && failure.IsGatewayFault()
}

// excuse starts the baseline on its own state if the last stage has lost a pair. What that loses too is not the
// candidate's doing, and is taken out of the stages.
func (r *rehearser) excuse(ctx context.Context, last, plain *stage) error {
	if !slices.ContainsFunc(last.lost, func(f finding) bool { return f.pair != nil }) {
		return nil
	}
	control := &stage{name: "baseline again"}
	if err := r.MoveFiles(leftByBaseline, gateway.Live); err != nil {
		return err
	}
	if err := r.prove(ctx, control, Baseline, afterUpgrade, time.Now()); err != nil {
		return err
	}
	for _, f := range slices.Concat(control.lost, control.unknown) {
		if f.pair == nil {
			return &verdict.Failure{Reason: f.Reason, Message: "the baseline does not start on its own state: " + r.describe(f)}
		}
		same := func(other finding) bool { return other.pair == f.pair }
		if !slices.ContainsFunc(last.lost, same) {
			continue
		}
		if err := r.leaveOut(f, "it does not outlast a restart of the baseline"); err != nil {
			return err
		}
		last.lost, plain.lost = slices.DeleteFunc(last.lost, same), slices.DeleteFunc(slices.Clone(plain.lost), same)
		r.pairs = slices.DeleteFunc(r.pairs, func(p *pair) bool { return p == f.pair })
	}
	if len(r.pairs) == 0 {
		return verdict.Failuref(verdict.ReasonNothingRehearsed, "nothing outlasts a restart of the baseline")
	}
	return nil
}

// rollBack starts the baseline on what a stage has left. Whatever keeps that from a verdict leaves the outcome as it is.
func (r *rehearser) rollBack(ctx context.Context, deployed *stage) error {
	s := &stage{name: "rollback"}
	err := r.MoveFiles(deployed.left, gateway.Live)
	if err == nil {
		err = r.RollOut(Baseline)
	}
	if err == nil {
		err = r.prove(ctx, s, Baseline, afterRollback, time.Now())
	}
	switch {
	case len(s.lost) > 0:
		r.found.Rollback, r.found.LostOnRollback = v1alpha1.RollbackUnsafe, r.lines(s.lost)
	case err != nil:
		r.found.Untested = append(r.found.Untested, "the rollback: "+r.shown(err))
	case len(s.unknown) > 0:
		r.found.Untested = append(r.found.Untested, "the rollback: "+r.line(s.unknown[0]))
	default:
		r.found.Rollback = v1alpha1.RollbackSafe
	}
	return nil
}

// part runs some steps of a pair as one step of the rehearsal.
func (r *rehearser) part(ctx context.Context, stage string, p *pair, steps []catalog.StepDefinition, keep func(map[string]any)) finding {
	f := finding{pair: p}
	_ = r.step(stage+": "+p.ID, func() error { // The finding says the same.
		if f.Result = r.Run(ctx, p.Part(steps), p.vars, keep); f.Phase != verdict.Passed {
			return described(r.describe(f))
		}
		return nil
	})
	return f
}
