package upgrade

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/clawqa/clawqa/qa/openclaw/gateway"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/scenario/rehearsal"
	"github.com/clawqa/clawqa/qa/verdict"
)

// fakeLab keeps, as the content of each set of files, the initials of all that has run on it: "bcb" is a rollback.
type fakeLab struct {
	files map[string]string
	// faults says what goes wrong, by the live files' content and the pair's id or "start".
	faults   map[string]verdict.Result
	noDoctor bool
}

func (*fakeLab) RollOut(Side) error                                  { return nil }
func (*fakeLab) Stop(context.Context) error                          { return nil }
func (*fakeLab) Rewritten(context.Context, string) ([]string, error) { return nil, nil }

func (l *fakeLab) Start(_ context.Context, side Side) error {
	l.files[gateway.Live] += string(side[:1])
	if fault, has := l.faults[l.files[gateway.Live]+" start"]; has {
		return &verdict.Failure{Reason: fault.Reason, Message: fault.Message}
	}
	return nil
}

func (l *fakeLab) Doctor(context.Context) error {
	if l.noDoctor {
		return ErrNoDoctor
	}
	l.files[gateway.Live] += "d"
	return nil
}

func (l *fakeLab) Run(_ context.Context, part *catalog.Scenario, _ map[string]any, _ func(map[string]any)) verdict.Result {
	if fault, has := l.faults[l.files[gateway.Live]+" "+part.ID]; has {
		return fault
	}
	return verdict.Result{Phase: verdict.Passed}
}

func (l *fakeLab) CopyFiles(_ context.Context, from, to string) error {
	content, has := l.files[from]
	if l.files[to] = content; !has {
		return errors.New("no such files: " + from)
	}
	return nil
}

func (l *fakeLab) MoveFiles(from, to string) error {
	defer delete(l.files, from)
	return l.CopyFiles(context.Background(), from, to)
}

var (
	lost  = verdict.Result{Phase: verdict.Failed, Reason: verdict.ReasonStepFailed, Message: "the bot said: PRIVATE"}
	exits = verdict.Result{Phase: verdict.Error, Reason: verdict.ReasonGatewayExited, Message: "the Gateway exited with code 1: PRIVATE"}
	ours  = verdict.Result{Phase: verdict.Error, Reason: verdict.ReasonRunnerFault, Message: "PRIVATE"}
)

type faults = map[string]verdict.Result

func rehearse(t *testing.T, lab *fakeLab, script rehearsal.Script) verdict.Result {
	_, pairs, err := rehearsal.Decode(script.Encode())
	if err != nil {
		t.Fatal(err)
	}
	lab.files = map[string]string{}
	return Rehearse(t.Context(), lab, script, pairs, func(string) {})
}

func TestTheOutcomeOfARehearsal(t *testing.T) {
	for name, test := range map[string]struct {
		faults           faults
		doctor, noDoctor bool
		want, says       string
	}{
		"nothing is lost":            {want: "Passed Works Safe"},
		"Doctor mends a loss":        {faults: faults{"bc jobs": lost}, want: "Failed NeedsRepair Safe", says: "run `openclaw doctor --fix --non-interactive`; without that, jobs: "},
		"Doctor mends a boot":        {faults: faults{"bc start": exits}, want: "Failed NeedsRepair Safe", says: "does not start"},
		"the rollout runs Doctor":    {faults: faults{"bc jobs": lost}, doctor: true, want: "Passed NeedsRepair Safe"},
		"the rollout's Doctor harms": {faults: faults{"bdc jobs": lost}, doctor: true, want: "Failed Broken Safe"},
		"Doctor does not help":       {faults: faults{"bc jobs": lost, "bdc jobs": lost, "bdc memory": lost}, want: "Failed Broken Safe", says: "it loses jobs, memory"},
		"Doctor may not run":         {faults: faults{"bc jobs": lost}, noDoctor: true, want: "Failed Broken Safe", says: "Doctor was not tried"},
		"there is no way back":       {faults: faults{"bcb start": exits}, want: "Passed Works Unsafe"},
		"none from the repair":       {faults: faults{"bc jobs": lost, "bdcb pairing": lost}, want: "Failed NeedsRepair Unsafe"},
		"the baseline lacks a thing": {faults: faults{"b jobs": lost, "bc jobs": lost}, want: "Passed Works Safe", says: "jobs: it does not work on the baseline"},
		"any restart loses it":       {faults: faults{"bc jobs": lost, "bdc jobs": lost, "bb jobs": lost}, want: "Passed Works Safe", says: "does not outlast a restart"},
		"the baseline does not boot": {faults: faults{"b start": exits}, want: "Error - -", says: "the baseline does not start"},
		"our fault before":           {faults: faults{"b jobs": ours}, want: "Error - -"},
		"our fault after":            {faults: faults{"bc jobs": ours}, want: "Error - -"},
		"our fault after Doctor":     {faults: faults{"bc jobs": lost, "bdc jobs": ours}, want: "Error - -"},
		"our fault in the rollback":  {faults: faults{"bcb jobs": ours}, want: "Passed Works -", says: "the rollback: jobs"},
	} {
		result := rehearse(t, &fakeLab{faults: test.faults, noDoctor: test.noDoctor}, rehearsal.Script{Doctor: test.doctor, Files: rehearsal.Made(false)})
		found := result.Rehearsal
		got, said := fmt.Sprint(result.Phase, " ", cmp.Or(found.Outcome, "-"), " ", cmp.Or(found.Rollback, "-")), fmt.Sprint(result.Message, found.Untested)
		if got != test.want || !strings.Contains(said, test.says) {
			t.Errorf("%s: got %s: %s", name, got, said)
		}
	}
}

func TestAUsersPairThatFailsOnTheBaselineIsNoPass(t *testing.T) {
	files := rehearsal.Made(false)
	files[0].Builtin = false
	result := rehearse(t, &fakeLab{faults: faults{"b dm-history": lost}}, rehearsal.Script{Files: files})
	if result.Phase != verdict.Error || result.Reason != verdict.ReasonNothingRehearsed {
		t.Errorf("got %+v", result)
	}
}

func TestNothingThatIsSaidOnAUsersStateIsShown(t *testing.T) {
	told := lost
	told.Message, told.Notes = "2 of 9 jobs are gone\nPRIVATE", []string{"PRIVATE"}
	for _, life := range []string{"b", "bc", "bdc", "bb", "bcb"} {
		for step, fault := range map[string]verdict.Result{"start": exits, "jobs": told, "sessions": lost, "memories": ours} {
			all := faults{"bc pairings": lost, "bdc pairings": lost, life + " " + step: fault}
			shown, _ := json.Marshal(rehearse(t, &fakeLab{faults: all}, rehearsal.Script{OwnState: true, Files: rehearsal.Own()}))
			if strings.Contains(string(shown), "PRIVATE") || life == "bdc" && step == "jobs" && !strings.Contains(string(shown), "2 of 9 jobs are gone") {
				t.Errorf("%s in %s: %s", step, life, shown)
			}
		}
	}
}
