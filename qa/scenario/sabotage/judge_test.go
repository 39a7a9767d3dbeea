package sabotage

import (
	"fmt"
	"testing"

	"github.com/clawqa/clawqa/qa/verdict"
)

func TestPlansFitWhatTheBotDid(t *testing.T) {
	answered := Round{Line: 5, Posts: 1, Model: Model{Answers: 1}}
	plans, leftOut := Plans(Trial{Rounds: []Round{
		answered, answered, answered, {Line: 7, Quiet: true}, {Line: 9, Posts: 1, Model: Model{ToolCalls: 1, ToolsWorked: 1}},
		{Line: 11, Quiet: true, Model: Model{ToolCalls: 1, Answers: 1}}, {},
	}})
	got := ""
	for _, plan := range plans {
		got += fmt.Sprintf("%d %s; ", plan.Round, plan.Kind)
	}
	want := "0 a wrong reply; 0 no reply; 2 a wrong reply; 2 no reply; 3 a reply where none is due; " +
		"4 tools that fail; 4 a wrong reply; 4 no reply; 5 a reply where none is due; "
	if got != want || leftOut != 0 {
		t.Errorf("plans = %s(%d left out), want %s", got, leftOut, want)
	}
	var long Trial
	for line := range MaxRounds + 2 {
		long.Rounds = append(long.Rounds, Round{Line: line, Quiet: true})
	}
	if plans, leftOut := Plans(long); len(plans) != MaxRounds || leftOut != 2 {
		t.Errorf("%d plans and %d rounds left out, want %d and 2", len(plans), leftOut, MaxRounds)
	}
}

func TestOnlyASabotageThatTookPlaceShowsAnything(t *testing.T) {
	touched := Trial{Rounds: []Round{{}, {Posts: 1}}}
	for name, test := range map[string]struct {
		trial  Trial
		result verdict.Result
		want   Effect
	}{
		"failed":             {touched, verdict.Result{Phase: verdict.Failed}, Caught},
		"tripped over it":    {touched, verdict.Result{Phase: verdict.Error, Reason: verdict.ReasonScriptError}, Caught},
		"passed":             {touched, verdict.Result{Phase: verdict.Passed}, Missed},
		"the lab broke":      {touched, verdict.Result{Phase: verdict.Error, Reason: verdict.ReasonGatewayExited}, NotKnown},
		"failed earlier":     {Trial{Rounds: []Round{{Posts: 1}}}, verdict.Result{Phase: verdict.Failed}, NotKnown},
		"nothing was spoilt": {Trial{Rounds: []Round{{}, {}}}, verdict.Result{Phase: verdict.Failed}, NotKnown},
	} {
		if got := EffectOf(Plan{Kind: Silence, Round: 1}, test.trial, test.result); got != test.want {
			t.Errorf("%s: effect = %s, want %s", name, got, test.want)
		}
	}
}

func TestJudge(t *testing.T) {
	try := func(round int, kind Kind, effect Effect) Tried {
		return Tried{Plan: Plan{Kind: kind, Round: round}, Effect: effect}
	}
	for name, test := range map[string]struct {
		tried []Tried
		want  Proof
		gaps  int
	}{
		"all caught":              {[]Tried{try(0, WrongReply, Caught), try(0, Silence, Caught)}, Proven, 0},
		"any reply will do":       {[]Tried{try(0, WrongReply, Missed), try(0, Silence, Caught)}, Weak, 1},
		"checks only its tools":   {[]Tried{try(0, FailingTools, Caught), try(0, WrongReply, Missed)}, Proven, 0},
		"ignores its tools":       {[]Tried{try(0, FailingTools, Missed), try(0, WrongReply, Caught)}, Weak, 1},
		"one round is unchecked":  {[]Tried{try(0, FailingTools, Caught), try(1, Chatter, Missed)}, Weak, 1},
		"passes whatever happens": {[]Tried{try(0, Chatter, Missed)}, Unproven, 1},
		"nothing to sabotage":     {nil, Unproven, 0},
		"a run shows nothing":     {[]Tried{try(0, WrongReply, Caught), try(0, Silence, NotKnown)}, Undecided, 1},
	} {
		if got, gaps := Judge(test.tried); got != test.want || len(gaps) != test.gaps {
			t.Errorf("%s: %s with %d gaps, want %s with %d", name, got, len(gaps), test.want, test.gaps)
		}
	}
}
