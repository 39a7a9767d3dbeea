package compare

import (
	"strings"
	"testing"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/verdict"
)

const letters = "PFSBEC-"

func tryOf(result verdict.Result) Try {
	return Try{Phase: result.Phase, Failure: verdict.Failure{Reason: result.Reason, Message: result.Message}, Point: PointOf(result)}
}

// failure fails in a step, at a line, with a reply from the bot.
func failure(step, line int, reply string) Try {
	return tryOf(verdict.Result{
		Phase: verdict.Failed, Reason: verdict.ReasonStepFailed, Message: "no match", Steps: make([]verdict.Step, step), Line: line,
		Trace: verdict.Trace{{Kind: v1alpha1.MomentBot, Text: reply}},
	})
}

func errored(reason, message string) Try {
	return tryOf(verdict.Result{Phase: verdict.Error, Reason: reason, Message: message})
}

// tries are a pass, a failure, a skip, a Gateway that will not boot, a fault of the lab, a cancel and a timeout;
// and failures in an earlier step, on an earlier line, in a later step, and on another reply.
var tries = map[rune]Try{
	'P': {Phase: verdict.Passed}, 'F': failure(2, 20, "hello"), 'S': {Phase: verdict.Skipped}, 'C': {Phase: verdict.Cancelled},
	'B': errored(verdict.ReasonConfigRejected, ""), 'E': errored(verdict.ReasonEvicted, ""), 'T': errored(verdict.ReasonTimedOut, ""),
	'1': failure(1, 10, "hello"), '2': failure(2, 19, "hello"), '3': failure(3, 30, "hello"), 'R': failure(2, 20, "no such model"),
}

// side reads attempts such as "FP", which "+" and a diagnosis may follow.
func side(baseline bool, text string) Side {
	text, diagnosis, _ := strings.Cut(text, "+")
	var attempts []Try
	for _, letter := range strings.Trim(text, "-") {
		attempts = append(attempts, tries[letter])
	}
	return SideOf(baseline, attempts, tries[rune((diagnosis + " ")[0])])
}

// pairs reads pairs such as "PF", in which the baseline ends alike twice.
func pairs(text string) Pairs {
	var ended []Ended
	for i, pair := range strings.Fields(text) {
		id := strings.Repeat("x", i)
		ended = append(ended, Ended{id, false, side(false, pair[1:])}, Ended{id, true, side(true, pair[:1]+"+"+pair[:1])})
	}
	return Join(ended)
}

func TestEveryPairOfOutcomes(t *testing.T) {
	changes := map[byte]Change{'=': Unchanged, 'R': Regressed, '+': Fixed, 'f': StillFailing, '?': Undecided}
	// A row is the baseline, and a column the candidate, both in the order of letters.
	for row, wants := range []string{
		"=R?R???",
		"+f?R???",
		"??=????",
		"+??????",
		"???????",
		"???????",
		"???????",
	} {
		for column := range wants {
			pair := string([]byte{letters[row], letters[column]})
			if got := pairs(pair)[0].Change(); got != changes[wants[column]] {
				t.Errorf("%s is %s, want %s", pair, got, changes[wants[column]])
			}
		}
	}
}

func TestVerdicts(t *testing.T) {
	for run, want := range map[string]string{
		"PP":          "Passed Passed",
		"PP FF FP SS": "Passed Passed",
		"PP PF":       "Failed Regressed",
		"PP PS":       "Error Undecided",
		"PP FR":       "Error Undecided",
		"PP BP":       "Passed Passed",
		"PP SP":       "Passed Passed",
		"PP EP":       "Error ScenariosErrored",
		"PP BF":       "Failed ScenariosFailed",
		"PP SF":       "Failed ScenariosFailed",
		"PP TF":       "Error ScenariosErrored",
		"PP CF":       "Cancelled Cancelled",
		"PP FF FF":    "Error NothingCompared",
		"PP FR SS":    "Error NothingCompared",
		"PB PB":       "Failed Regressed",
		"EE PF CC":    "Failed Regressed",
		"PP PE":       "Error ScenariosErrored",
		"PP EF":       "Failed ScenariosFailed",
		"PP BB":       "Error ScenariosErrored",
		"PP P-":       "Error ScenariosErrored",
		"PP PC":       "Cancelled Cancelled",
		"BP BP":       "Error NothingCompared",
		"FF SS FP":    "Error NothingCompared",
		"":            "Error NothingCompared",
	} {
		if phase, reason := pairs(run).Verdict(true); string(phase)+" "+reason != want {
			t.Errorf("%q gives %s %s, want %s", run, phase, reason, want)
		}
	}
	if phase, reason := pairs("PP").Verdict(false); phase != verdict.Error || reason != verdict.ReasonTeardownFailed {
		t.Errorf("a failed teardown gives %s %s", phase, reason)
	}
}

func TestOnlyTheSameFailureSeenTwiceExcusesACandidate(t *testing.T) {
	for text, want := range map[string]Change{
		"F+F F": StillFailing, "FF FF": StillFailing, "EF+F F": StillFailing, "F+F F+P": StillFailing,
		"F F": Undecided, "F+E F": Undecided, "F+C F": Undecided, "F+R F": Undecided, "RF F": Undecided, "F+1 F": Undecided,
		"F+F R": Undecided, "F+F 3": Undecided, "FF RF": Undecided, "FE F": Undecided,
		"F+F 1": Regressed, "F+F 2": Regressed, "F 1": Regressed, "F+P F": Regressed, "FP FF": Regressed, "P F+P": Regressed,
		"F+P P": Unchanged, "FP FP": Unchanged, "P FP": Flaky, "F+F P": Fixed,
	} {
		before, after, _ := strings.Cut(text, " ")
		if pair := (Pair{Baseline: side(true, before), Candidate: side(false, after)}); pair.Change() != want {
			t.Errorf("%s is %s (%s), want %s", text, pair.Change(), pair.Why(), want)
		}
	}
}

func TestOurOwnFaultsAreNeitherFixedNorRegressed(t *testing.T) {
	changes := func(try Try) [2]Change {
		passed, other := side(true, "P"), SideOf(true, []Try{try}, Try{})
		return [2]Change{Pair{Baseline: other, Candidate: passed}.Change(), Pair{Baseline: passed, Candidate: other}.Change()}
	}
	for _, reason := range []string{
		verdict.ReasonScriptError, verdict.ReasonGatewayUnsupported, verdict.ReasonRepairUnsupported, verdict.ReasonPluginMissing,
		verdict.ReasonFixtureMissing, verdict.ReasonRunnerFault, verdict.ReasonProviderUnavailable, "OfALaterRelease",
	} {
		if got := changes(errored(reason, "the transport's plugin qa-channel did not load")); got != [2]Change{Undecided, Undecided} {
			t.Errorf("%s gives %v", reason, got)
		}
	}
	if got := changes(Try{Phase: verdict.Error, Failure: *verdict.PluginNotLoaded("harbour", "the SDK has changed")}); got != [2]Change{Fixed, Regressed} {
		t.Errorf("a user's plugin gives %v", got)
	}
}

func TestAnIDCannotPassForAnotherScenariosBaseline(t *testing.T) {
	if Label("a (baseline)", false) == Label("a", true) {
		t.Error("they have one label")
	}
}
