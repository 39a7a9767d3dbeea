package report

import (
	"cmp"
	"fmt"
	"time"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/openclaw"
)

// Fact is one line of an account.
type Fact struct{ Name, Text string }

func (f Fact) String() string { return f.Name + ": " + f.Text }

// RehearsalFacts tells what came of a rehearsal, in the same words for the console and each report. Nil gives none.
func RehearsalFacts(r *v1alpha1.Rehearsal) (facts []Fact) {
	if r == nil {
		return nil
	}
	add := func(name string, texts ...string) {
		for _, text := range texts {
			facts = append(facts, Fact{name, text})
		}
	}
	add("Upgrade", cmp.Or(string(r.Outcome), "no outcome"))
	if r.Outcome == v1alpha1.UpgradeNeedsRepair {
		add("Repair", "stop the Gateway, and run `"+openclaw.DoctorCommand+"` with the new version")
	}
	add("Lost", r.Lost...)
	if r.MigrationMs > 0 {
		add("Migration", brief(time.Duration(r.MigrationMs)*time.Millisecond)+" until the candidate was ready")
	}
	add("Rewritten", r.Rewritten...)
	add("Rollback", cmp.Or(string(r.Rollback), "not known"))
	add("Lost on rollback", r.LostOnRollback...)
	if own := r.OwnState; own != nil {
		add("Your state", fmt.Sprintf("sessions %d, jobs %d, memories %d, pairings %d", own.Sessions, own.Jobs, own.Memories, own.Pairings))
	}
	add("Not rehearsed", r.Untested...)
	return facts
}

func (r Run) rehearsal() *v1alpha1.Rehearsal { return cmp.Or(r.Baseline, &Baseline{}).Rehearsal }

func (p *page) rehearsal(facts []Fact) {
	if len(facts) > 0 {
		p.WriteString("\n## Rehearsal\n\n")
	}
	for _, fact := range facts {
		p.item(0, fact.Name, head(fact.Text))
	}
}
