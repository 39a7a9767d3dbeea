package run

import (
	"fmt"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/verdict"
)

func describe(s State, step Step) string {
	var actions []string
	if step.Run.Stop != s.Status.Run.Stop {
		actions = append(actions, "stop "+step.Run.Stop.Reason)
	}
	for _, settlement := range step.Settle {
		actions = append(actions, fmt.Sprint(s.Scenarios[settlement.Scenario].ID, " ", settlement.Status.Phase))
	}
	for _, start := range step.Start {
		actions = append(actions, strings.TrimSpace(fmt.Sprint("start ", s.Scenarios[start.Scenario].ID, " ", start.Attempt.Lab)))
	}
	for _, lab := range step.Retire {
		actions = append(actions, "retire "+lab)
	}
	return strings.Join(actions, ", ")
}

func due(in time.Duration) func(*State) {
	return func(s *State) { s.Status.Run.Deadline = &metav1.Time{Time: now.Add(in)} }
}

func TestNext(t *testing.T) {
	failFast := func(s *State) { s.Spec.FailFast = true }
	withLab := func(change func(*Lab)) func(*State) {
		return func(s *State) {
			s.Labs = append(s.Labs, labOf("other"))
			change(&s.Labs[len(s.Labs)-1])
		}
	}
	quarantined := withLab(func(lab *Lab) { lab.Phase = v1alpha1.LabQuarantined })
	for _, test := range []struct {
		name, scenarios string
		change          func(*State)
		want            string
	}{
		{"the first scenario opens a lab", "- -", nil, "start a"},
		{"the next waits for it", ". -", nil, ""},
		{"an idle lab takes the next", "-", withLab(func(*Lab) {}), "start a other"},
		{"a spent lab goes", "-", withLab(func(lab *Lab) { lab.Spent = true }), "retire other"},
		{"a lab that the back end uses stays", "P", withLab(func(lab *Lab) { lab.Spent, lab.Busy = true, true }), ""},
		{"a failed lab goes while it is busy", ".", func(s *State) { s.Labs[0].Failure = &v1alpha1.Cause{} }, "retire busy"},
		{"a skip needs no lab", "- -", func(s *State) { s.Scenarios[0].SkipReason = "no" }, "a Skipped"},
		{"a skip never ends a scenario that has begun", ".", func(s *State) { s.Scenarios[0].SkipReason = "no" }, ""},
		{"a broken set-up errors those that share it", "R - -", func(s *State) { s.Scenarios[2].Setup = "other" }, "b Error"},
		{"a config that a flow broke does not", "r -", nil, "start b"},
		{"a suspended run starts nothing", "-", func(s *State) { s.Spec.Suspend = true }, ""},
		{"and has no deadline", "-", func(s *State) { s.Spec.Suspend = true; due(-time.Hour)(s) }, ""},
		{"just before the deadline", ". -", due(time.Nanosecond), ""},
		{"at the deadline, the stop comes alone", ". -", due(0), "stop TimedOut"},
		{"a deadline cuts no teardown short", "P", due(-time.Hour), ""},
		{"a cancel", ". -", func(s *State) { s.Cancelled = true }, "stop Cancelled"},
		{"a stopped run settles what waits", ". - +F", stopWith(verdict.ReasonTimedOut), "b Cancelled, c Failed"},
		{"and then retires its labs", ".", stopWith(verdict.ReasonTimedOut), "retire busy"},
		{"failFast at a failure", "F -", failFast, "stop FailFast"},
		{"at an error", "E -", failFast, "stop FailFast"},
		{"before a diagnosis", "+F", failFast, "stop FailFast"},
		{"but not when all is done", "P F", failFast, ""},
		{"a quarantine stops what needs a lab", "P -", quarantined, "stop StopUnconfirmed"},
		{"and nothing else", "P .", quarantined, ""},
	} {
		s := stateOf(test.scenarios)
		if test.change != nil {
			test.change(&s)
		}
		if got := describe(s, Next(s, now)); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func TestTheDeadlineIsSetOnceAndWakesTheBackEnd(t *testing.T) {
	s := stateOf(".")
	s.Status.Run = new(Next(s, now).Run)
	if step := Next(s, now.Add(20*time.Minute)); step.Wake != 40*time.Minute+time.Second {
		t.Errorf("20 minutes into an hour, the wake is in %s", step.Wake)
	}
}
