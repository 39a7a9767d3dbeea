package suite

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/run/lint"
	"github.com/clawqa/clawqa/qa/run/prepare"
	"github.com/clawqa/clawqa/qa/scenario/sabotage"
	"github.com/clawqa/clawqa/qa/verdict"
)

// Proof is what sabotage has shown of one scenario.
type Proof struct {
	ID     string `json:"id"`
	Source string `json:"source"`
	// Phase and Message are those of its run with no sabotage. Only one that Passed has the other fields.
	Phase   verdict.Phase  `json:"phase"`
	Message string         `json:"message,omitempty"`
	Proof   sabotage.Proof `json:"proof,omitempty"`
	// Caught counts the sabotaged runs that did not pass.
	Caught int `json:"caught"`
	// Gaps say why it is not Proven.
	Gaps []string `json:"gaps,omitempty"`
}

// Prove runs each entry, and each that passes again with the bot sabotaged. It calls found, one call at a time, as
// it is done with each, and returns them in order once its labs are gone.
func (s *Session) Prove(ctx context.Context, entries []prepare.Entry, found func(Proof)) ([]Proof, error) {
	lane, err := prepare.LaneOf(s.Spec.LabSettings)
	if err != nil {
		return nil, err
	}
	if !lane.Transport.Isolated || s.Credentials != nil {
		return nil, errors.New("prove runs each scenario many times, so it does not use a real chat account: choose a local channel")
	}
	// Scenarios with one set-up follow each other, so that they share a lab.
	queue := make(chan int, len(entries))
	order := make([]int, len(entries))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(entries[a].Setup, entries[b].Setup) })
	for _, i := range order {
		queue <- i
	}
	close(queue)

	proofs := make([]Proof, len(entries))
	provers := make([]prover, lane.Concurrency(int(s.Spec.Concurrency)))
	var working sync.WaitGroup
	var telling sync.Mutex
	for i := range provers {
		working.Go(func() {
			p := &provers[i]
			defer p.retire()
			for next := range queue {
				proofs[next] = p.prove(ctx, s, entries[next])
				telling.Lock()
				found(proofs[next])
				telling.Unlock()
			}
		})
	}
	working.Wait()
	for _, p := range provers {
		err = errors.Join(err, p.teardownErr)
	}
	return proofs, errors.Join(context.Cause(ctx), err)
}

// prover runs attempts one after another, in one lab for as long as that can be reset.
type prover struct {
	slot        *slot
	teardownErr error
}

func (p *prover) retire() {
	if p.slot != nil {
		_, err := p.slot.close()
		p.teardownErr, p.slot = errors.Join(p.teardownErr, err), nil
	}
}

func (p *prover) run(ctx context.Context, s *Session, entry prepare.Entry, plan sabotage.Plan) labapi.Outcome {
	if ctx.Err() != nil {
		return labapi.Outcome{Result: verdict.Result{Phase: verdict.Cancelled, Reason: verdict.ReasonCancelled, Message: "the run was cancelled"}}
	}
	if !p.slot.serves(entry) {
		p.retire()
		p.slot = s.newSlot(ctx, entry)
	}
	p.slot.used = true
	defer context.AfterFunc(ctx, p.slot.interrupt)()
	outcome := p.slot.try(labapi.Attempt{
		Source: entry.Scenario.Source, Definition: entry.Scenario.Text, Named: entry.Named, Last: entry.Isolated, Sabotage: &plan,
	}, func(string) {})
	if !outcome.Reusable {
		p.retire()
	}
	return outcome
}

func (p *prover) prove(ctx context.Context, s *Session, entry prepare.Entry) Proof {
	proof := Proof{ID: entry.Scenario.ID, Source: entry.Scenario.Source, Phase: verdict.Skipped, Message: entry.SkipReason}
	if entry.SkipReason != "" {
		return proof
	}
	plain := p.run(ctx, s, entry, sabotage.Plan{})
	if proof.Phase, proof.Message = plain.Result.Phase, plain.Result.Message; proof.Phase != verdict.Passed {
		return proof
	}
	plans, leftOut := sabotage.Plans(plain.Trial)
	tried := make([]sabotage.Tried, len(plans))
	for i, plan := range plans {
		outcome := p.run(ctx, s, entry, plan)
		tried[i] = sabotage.Tried{Plan: plan, Effect: sabotage.EffectOf(plan, outcome.Trial, outcome.Result), Message: outcome.Result.Message}
		if tried[i].Effect == sabotage.Caught {
			proof.Caught++
		}
	}
	var gaps []sabotage.Tried
	proof.Proof, gaps = sabotage.Judge(tried)
	for _, gap := range gaps {
		proof.Gaps = append(proof.Gaps, describeGap(gap, plain.Trial.Rounds[gap.Round]))
	}
	for _, line := range plain.Trial.Idle {
		proof.Gaps = append(proof.Gaps, fmt.Sprintf("the check at line %d had nothing to look at", line))
	}
	for _, finding := range lint.Scenario(entry.Scenario) {
		proof.Gaps = append(proof.Gaps, fmt.Sprintf("lint warns of line %d: %s", finding.Line, finding.Message))
	}
	if proof.Proof == sabotage.Proven && len(proof.Gaps) > 0 {
		proof.Proof = sabotage.Weak
	}
	if len(plans) == 0 {
		proof.Gaps = append(proof.Gaps, "the bot says and does nothing in it that could be sabotaged")
	}
	if leftOut > 0 {
		proof.Gaps = append(proof.Gaps, fmt.Sprintf("%d more rounds were not sabotaged, past the limit of %d", leftOut, sabotage.MaxRounds))
	}
	return proof
}

func describeGap(gap sabotage.Tried, round sabotage.Round) string {
	what := string(gap.Kind)
	if round.Line > 0 {
		what += fmt.Sprintf(" after line %d", round.Line)
	}
	if gap.Effect == sabotage.Missed {
		return "it passes with " + what
	}
	return fmt.Sprintf("its run with %s shows nothing: %s", what, cmp.Or(gap.Message, "it passed, and the sabotage found nothing to spoil"))
}
