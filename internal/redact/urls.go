package redact

import (
	"regexp"
	"strings"
)

const maxURLBytes = 4 << 10

var (
	portAndPath = regexp.MustCompile(`^(\d{1,5}|\$\{?\w+\}?|\{\w*\})[/?#]`)
	wholeHost   = regexp.MustCompile(`^(localhost|\[[\da-f:]+\]|[\w-]+(\.[\w-]+)+|[\w.-]+:\d+)([:/?#,]|$)`)
	// login is user:password@ with no scheme, as the DSNs of MySQL and Oracle have it.
	login = []pattern{{clues: []string{"@tcp(", "@unix("}, expression: regexp.MustCompile(`\w:([^\s"':]+)@(?:tcp|unix)\(`)}}
	// beforeSecret is a step of a path after which a random one is a secret, and beforeID one after which it is an id.
	beforeSecret = regexp.MustCompile(`(?i)hook|^(tokens?|keys?|apikey|secrets?|auth|mcp|sse|s|services|trigger|catch|ping|push|send|private|reset)$|hc-ping|^ntfy\.`)
	beforeID     = regexp.MustCompile(`(?i)^(d|e|id|commit|blob|tree|raw|playlist|track|album|artist|episode|show|channel|user|wiki|docx|base|file|design|board|status|media|[a-z-]{2,}s)$`)
	apiVersion   = regexp.MustCompile(`^v\d+$`)
)

// findInURLs finds a password, a key in the user's place and a token in the path. A query has names, which findNamed reads.
func findInURLs(text string) []Span {
	spans := findByPattern(text, login)
	for at := 0; ; {
		i := strings.Index(text[at:], "://")
		if i < 0 {
			return spans
		}
		web := strings.HasSuffix(text[:at+i], "http") || strings.HasSuffix(text[:at+i], "https")
		at += i + len("://")
		url, _, _ := strings.Cut(text[at:min(len(text), at+maxURLBytes)], "://")
		if end := strings.IndexAny(url, " \t\r\n\"'`<>\\"); end >= 0 {
			url = url[:end]
		}
		secret, host := loginOf(url, web)
		for _, span := range append(tokensInPath(url, host), secret) {
			if span.End > span.Start && !standsIn(url[span.Start:span.End]) {
				spans = append(spans, Span{at + span.Start, at + span.End})
			}
		}
	}
}

// loginOf returns the secret before the host of a URL with no scheme, and where the host starts.
func loginOf(url string, web bool) (secret Span, host int) {
	at := strings.IndexByte(url, '@')
	if at < 0 || url[0] == '[' {
		return Span{}, 0
	}
	user, rest, hasPassword := strings.Cut(url, ":")
	password := strings.IndexByte(rest, '@')
	if !hasPassword || password < 0 || strings.ContainsAny(user, "/?#") || hasPort(user, rest[:password], web) ||
		strings.Contains(user, "@") && strings.Contains(rest[:password], "/") {
		if user = url[:at]; strings.ContainsAny(user, "/?#:") {
			return Span{}, 0
		} else if LooksRandom(user) || isUUID(user) || web && len(user) >= minRandomBytes && !strings.ContainsAny(user, ".%") {
			secret = Span{0, at}
		}
		return secret, at + 1
	}
	// A password may hold an @ too.
	for !wholeHost.MatchString(rest[password+1:]) {
		next := strings.IndexByte(rest[password+1:], '@')
		if next < 0 {
			break
		}
		password += 1 + next
	}
	secret = Span{len(user) + 1, len(user) + 1 + password}
	host = secret.End + 1
	if LooksRandom(user) {
		secret.Start = 0
	}
	return secret, host
}

// hasPort tells host:8080/@user from a login whose password starts with digits and has a slash.
func hasPort(before, upToAt string, web bool) bool {
	return portAndPath.MatchString(upToAt) && (strings.ContainsAny(before, ".@${") || before == "localhost" ||
		web && (strings.Count(upToAt, "/") > 1 || strings.HasSuffix(upToAt, "/") || strings.ContainsAny(upToAt, "?#")))
}

func tokensInPath(url string, at int) (spans []Span) {
	path := url[at:]
	if end := strings.IndexAny(path, "?#"); end >= 0 {
		path = path[:end]
	}
	steps := strings.Split(strings.TrimRight(path, ".,;:)]}*"), "/")
	hook := false
	for i, step := range steps {
		if i > 0 && len(step) >= 8 && isToken(steps[i-1], step, hook, i == len(steps)-1) {
			spans = append(spans, Span{at, at + len(step)})
		}
		hook = hook || strings.Contains(strings.ToLower(step), "hook") && (i == 0 || len(step) < 20) || step == "services" && i+3 < len(steps) && strings.HasPrefix(steps[i+1], "T")
		at += len(step) + 1
	}
	return spans
}

// isToken judges a step of a path. hook says that the URL is a webhook's, which ends in its secret.
func isToken(before, step string, hook, last bool) bool {
	random := LooksRandom(step)
	switch {
	case strings.Contains(step, ".") || !hasDigit(step) && !random:
		return false
	case hook && last && mixed(step) && (random || hasUpper(step) || !strings.ContainsAny(step, "-_")):
		return true
	case !random && !isUUID(step):
		return false
	case hook || beforeSecret.MatchString(before):
		return true
	case apiVersion.MatchString(before):
		return random
	}
	return len(step) >= 20 && random && hasUpper(step) && hasLower(step) && hasDigit(step) && strings.Count(step, "-") <= 2 && !beforeID.MatchString(before)
}
