package userconfig

import (
	"regexp"
	"strings"

	"github.com/clawqa/clawqa/internal/redact"
)

// maxFlagsBack is how many earlier arguments are read for what an argument means.
const maxFlagsBack = 8

var (
	flag       = regexp.MustCompile(`^--?[A-Za-z][\w-]*$`)
	wholeURL   = regexp.MustCompile(`^[a-z][\w+:]*://\S+$`)
	webhookURL = regexp.MustCompile(`(?i)(webhook|incoming).?url$`)
	serverURL  = regexp.MustCompile(`(^|\.)(mcp\.servers|mcpServers)\..+\.url$`)
	endpoint   = regexp.MustCompile(`(?i)(url|uri|endpoint|webhook|args)$`)
	urlUser    = regexp.MustCompile(`^https?://([^\s/:@$]+)@`)
	// urlPart is a step of a path, or a query's name and value.
	urlPart = regexp.MustCompile(`/([^/?#&]+)|[?&]([^=&]*)=([^&#]+)`)
	// plainStep is a step of a path that people wrote, such as v2 or tools-2024.json.
	plainStep = regexp.MustCompile(`^(.{0,9}|@?[A-Z]?[a-z\d]{0,11}([._-][a-z]*\d{0,4})*|[A-Za-z]{0,19}|[a-z._-]+|\d+|.*\$\{.*)$`)
)

// secretsInArgument finds what the command and the arguments before make a secret. In a list that is known to hold
// arguments, so is a long random word that no flag calls an id.
func secretsInArgument(command string, before []any, argument string, ofCommand bool) (spans []redact.Span) {
	line, previous := command, ""
	for _, element := range before {
		previous = text(element)
		line += " " + previous[:min(len(previous), 80)]
	}
	afterFlag, whole := flag.MatchString(previous), []redact.Span{{End: len(argument)}}
	switch {
	case afterFlag && !flag.MatchString(argument) && !wholeURL.MatchString(argument) && redact.IsSecret(previous, argument):
		return whole
	case ofCommand && len(argument) >= 20 && redact.LooksRandom(argument) && !strings.ContainsAny(argument[:len(argument)-2], "./=") &&
		(!afterFlag || !redact.Describes(previous)):
		return whole
	case !afterFlag && !strings.HasPrefix(argument, "-"):
		return nil
	}
	for _, span := range redact.Find(line+" "+argument, redact.Prose) {
		if start := span.Start - len(line) - 1; start >= 0 {
			spans = append(spans, redact.Span{Start: start, End: span.End - len(line) - 1})
		}
	}
	return spans
}

// secretsInEndpoint finds more in the address of a service than would be safe to take from a link in a text.
// The address of an MCP server or a webhook is often its only credential, so there any odd step goes, even a UUID.
func secretsInEndpoint(url, path string, secret bool) (spans []redact.Span) {
	if !wholeURL.MatchString(url) {
		return nil
	}
	if user := urlUser.FindStringSubmatchIndex(url); user != nil && url[user[2]:user[3]] != Placeholder {
		spans = append(spans, redact.Span{Start: user[2], End: user[3]})
	}
	if !secret && !endpoint.MatchString(path) {
		return spans
	}
	onlyCredential := webhookURL.MatchString(path) || serverURL.MatchString(path) || strings.HasSuffix(path, ".args") && strings.HasPrefix(url, "http")
	from := strings.Index(url, "://") + len("://")
	from += strings.LastIndex(url[from:], "@") + 1
	for _, part := range urlPart.FindAllStringSubmatchIndex(url[from:], -1) {
		span, name := redact.Span{Start: from + part[2], End: from + part[3]}, ""
		if part[2] < 0 {
			span, name = redact.Span{Start: from + part[6], End: from + part[7]}, url[from+part[4]:from+part[5]]
		}
		value := url[span.Start:span.End]
		if redact.LooksRandom(value) && !redact.Describes(name) || name == "" && onlyCredential && !plainStep.MatchString(value) && value != Placeholder {
			spans = append(spans, span)
		}
	}
	return spans
}
