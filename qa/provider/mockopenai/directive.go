package mockopenai

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/clawqa/clawqa/qa/openclaw/wording"
)

const (
	backticked = "`([^`]+)`"
	token      = "([^\\s`.,;:!?]+)"
	fileName   = `[\w./-]*\w\.[a-z][a-z0-9]{0,7}`
)

var (
	replyDirective  = regexp.MustCompile(`(?im)reply(?: with)? exactly(?:\s+` + backticked + `|:\s*` + backticked + `\.?\s*$|:\s*([^\n]+)|\s+with\b|\s+` + token + `)`)
	markerDirective = regexp.MustCompile(`(?i)exact marker\b[^:\n]{0,120}:\s*(?:` + backticked + `|` + token + `)`)

	// pathForms are tried in order.
	pathForms = []*regexp.Regexp{
		regexp.MustCompile("(?i)`([^`\\s]*/[^`\\s]*|[^`\\n]*\\.[a-z][a-z0-9]{0,7})`"),
		regexp.MustCompile(`(?i)"([^"\s:]*/[^"\s]*|` + fileName + `)"(?:[^,\n]|$)`),
		regexp.MustCompile(`(?i)\b(repo/[\w./-]*\w|QA_\w+\.md)`),
		regexp.MustCompile(`(?i)(` + fileName + `)\b`),
	}

	// senderDetails is the JSON that the Gateway puts before a chat message. Its ids can look like file names.
	senderDetails = regexp.MustCompile("(?s)```json\n.*?\n```")
)

// lastDirective returns the text that the last occurrence asks for, or "".
func lastDirective(directive *regexp.Regexp, text string) string {
	for _, groups := range slices.Backward(directive.FindAllStringSubmatch(text, -1)) {
		if wanted := strings.TrimSpace(strings.Join(groups[1:], "")); wanted != "" {
			return wanted
		}
	}
	return ""
}

// askedReply returns what a task asks for, and silence for an idle model only if it asks for nothing else.
func askedReply(task string) string {
	return cmp.Or(lastDirective(replyDirective, wording.SilenceIfIdle.ReplaceAllString(task, "")), lastDirective(replyDirective, task))
}

// withoutSilenceRules removes the Gateway's own instructions on how to stay silent, which would match replyDirective.
func withoutSilenceRules(input string) string { return wording.SilenceRule.ReplaceAllString(input, "") }

// namedPath returns the file that a prompt names, or "".
func namedPath(prompt string) string {
	prompt = senderDetails.ReplaceAllString(prompt, "")
	for _, form := range pathForms {
		if groups := form.FindStringSubmatch(prompt); groups != nil {
			return groups[1]
		}
	}
	return ""
}
