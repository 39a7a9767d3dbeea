package compare

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/verdict"
)

var (
	// quotedLog matches the part of a message that is the Gateway's log.
	quotedLog = regexp.MustCompile(`(?s:\blog ends:.*)|(?m:\n\s*\d{4}-\d\d-\d\dT\S+ \[.*$)`)
	// varying matches what differs between two runs of one failure. Other numbers stay: a 401 is no 500.
	varying = regexp.MustCompile(strings.Join([]string{
		`(?i:\b[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\b)`,
		`\b(\d{4}-\d\d-\d\d[T ])?\d\d?:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)?`,
		`\b(\d{4}-\d\d-\d\d )?\d\d?:\d\d\b`,
		`\b\d+(\.\d+)? ?(ms|s)\b`,
		`(\b\d+(\.\d+){3}|localhost|\]):\d+`,
		`\b(port|pid)[ =:]+\d+`,
		`/(tmp|var/folders)/[^\s/]+`,
	}, "|"))
	word = regexp.MustCompile(`[A-Za-z0-9]+`)
	// randomWord matches hex, a time or a temporary name in digits, base 32, and letters and digits that alternate.
	randomWord = regexp.MustCompile(`^([0-9a-f]{8,}|[0-9A-F]{8,}|[A-Z2-7]{26})$|\d[A-Za-z]+\d.{3}|.{3}\d[A-Za-z]+\d`)
)

// shortestMarker is the length from which a word that the flow sent may be one that it made up.
const shortestMarker = 4

// PointOf says where and how a result went wrong. It is zero for one that is neither Failed nor an Error.
//
// The fingerprint covers the bot's side of the chat, because one assertion fails alike on a reply with a wrong word
// and on an error notice, and whether the model was asked, because a bot that never heard is as silent as one that chose to be.
func PointOf(result verdict.Result) v1alpha1.FailurePoint {
	if result.Phase != verdict.Failed && result.Phase != verdict.Error {
		return v1alpha1.FailurePoint{}
	}
	var sent int
	markers := map[string]int{}
	for _, moment := range result.Trace {
		if moment.Kind != v1alpha1.MomentUser {
			continue
		}
		sent++
		for _, w := range word.FindAllString(varying.ReplaceAllString(moment.Where+" "+moment.Text, "*"), -1) {
			if len(w) >= shortestMarker && markers[w] == 0 {
				markers[w] = len(markers) + 1
			}
		}
	}
	if result.Trace.LostItsStart() {
		sent = 0
	}
	asked := slices.ContainsFunc(result.Trace, func(m v1alpha1.Moment) bool { return m.Kind == v1alpha1.MomentPrompt })
	sum := sha256.New()
	_, _ = fmt.Fprintf(sum, "%s %d %d %t %q", result.Reason, len(result.Steps), result.Line, asked, causeIn(result.Message, markers))
	for _, moment := range result.Trace {
		if moment.Kind == v1alpha1.MomentBot {
			_, _ = fmt.Fprintf(sum, " %q", steady(moment.Where+"\n"+moment.Text+"\n"+moment.Note, markers))
		}
	}
	return v1alpha1.FailurePoint{
		Step: int32(len(result.Steps)), Sent: int32(sent), Line: int32(result.Line), //nolint:gosec // A result is far smaller.
		Fingerprint: fmt.Sprintf("%.8x", sum.Sum(nil)),
	}
}

// causeIn returns what a message says of the cause. The lines in which the Gateway and the mock explain it count,
// but not their order or how often they come.
func causeIn(message string, markers map[string]int) []string {
	message, account, _ := strings.Cut(message, "\n"+verdict.AccountOpening)
	lines := slices.Compact(slices.Sorted(strings.FieldsFuncSeq(steady(account, markers), func(r rune) bool { return r == '\n' })))
	return append(lines, steady(quotedLog.ReplaceAllString(message, ""), markers))
}

// steady returns a text as it reads in every run. A word that the flow sent becomes its place among those,
// so that the echo of the right marker and that of a wrong one stay apart.
func steady(text string, markers map[string]int) string {
	return word.ReplaceAllStringFunc(varying.ReplaceAllString(text, "*"), func(w string) string {
		switch {
		case markers[w] > 0:
			return fmt.Sprint("<", markers[w], ">")
		case randomWord.MatchString(w):
			return "*"
		}
		return w
	})
}
