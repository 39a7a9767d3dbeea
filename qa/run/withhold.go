package run

import (
	"regexp"
	"slices"
	"strings"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/verdict"
)

// Withheld stands in a status for a text that could quote files from a Secret.
const Withheld = "the details could quote your Secret, so they are only in the artifacts"

// quoteNothing are the reasons whose messages hold only the words of clawqa, Kubernetes and the scenario's file.
var quoteNothing = []string{
	"", verdict.ReasonScenarioInvalid, verdict.ReasonGatewayUnsupported, verdict.ReasonNoCheck, verdict.ReasonCancelled,
	verdict.ReasonInstallDirInvalid, verdict.ReasonRepairUnsupported, verdict.ReasonStateUnavailable, verdict.ReasonNotConfined,
	verdict.ReasonEvicted, verdict.ReasonOOMKilled, verdict.ReasonPodLost, verdict.ReasonContainerExited, verdict.ReasonContainerStuck,
	verdict.ReasonImageUnavailable, verdict.ReasonImageChanged, verdict.ReasonAdmissionRefused, verdict.ReasonRunnerUnreachable,
	verdict.ReasonResultInvalid, verdict.ReasonLabLost, verdict.ReasonScenarioLost, verdict.ReasonTimedOut, verdict.ReasonFailFast,
	verdict.ReasonSourceNotFound, verdict.ReasonSpecInvalid, verdict.ReasonPatchRefused, verdict.ReasonCredentialUnavailable,
	verdict.ReasonCredentialInvalid, verdict.ReasonLeaseLost, verdict.ReasonStopUnconfirmed, verdict.ReasonCheckoutFailed,
}

var (
	// labsLead matches the words with which a lab starts to tell of a Gateway that does not run.
	labsLead = regexp.MustCompile(`^((before it was ready, )?the Gateway (exited with code \d+|rejected its config|has stopped answering)|plugin \S+ did not load)`)
	// rehearsalsLead matches what a rehearsal says of a loss before it quotes the message of a pair or a lab.
	rehearsalsLead = regexp.MustCompile("^[\\w ,;:`-]*?(step \"[^\"]*\"|does not start)")
)

// Withhold returns a cause without what a bot or a Gateway has said. It keeps the names of keys that a Gateway refuses.
func Withhold(cause v1alpha1.Cause) v1alpha1.Cause {
	if cause.Message == "" || slices.Contains(quoteNothing, cause.Reason) {
		return cause
	}
	lines := []string{onlyLead(labsLead, cause.Message)}
	if cause.Reason == verdict.ReasonConfigRejected {
		lines = append(lines, openclaw.RefusedKeys(cause.Message)...)
	}
	return v1alpha1.Cause{Reason: cause.Reason, Message: strings.Join(lines, "\n")}
}

func onlyLead(lead *regexp.Regexp, text string) string {
	if words := lead.FindString(text); words != "" {
		return words + "; " + Withheld
	}
	return Withheld
}

// withheld returns what the status of a private scenario shows of a result.
func withheld(result verdict.Result) verdict.Result {
	message := result.Message
	if result.Phase != verdict.Skipped || len(result.Steps) > 0 {
		result.Message = Withhold(v1alpha1.Cause{Reason: result.Reason, Message: message}).Message
	}
	result.Transcript, result.Trace, result.Notes, result.Steps = "", nil, nil, slices.Clone(result.Steps)
	for i := range result.Steps {
		result.Steps[i].Details = ""
	}
	switch found := result.Rehearsal; {
	case found == nil:
	case found.OwnState != nil:
		result.Message = message // Its lab has already left out all but counts.
	default:
		if result.Message == Withheld {
			result.Message = onlyLead(rehearsalsLead, message)
		}
		result.Rehearsal = found.DeepCopy()
		for _, lines := range [][]string{result.Rehearsal.Lost, result.Rehearsal.LostOnRollback, result.Rehearsal.Untested} {
			for i, line := range lines {
				lines[i] = onlyLead(rehearsalsLead, line)
			}
		}
	}
	return result
}
