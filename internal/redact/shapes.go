package redact

import (
	"regexp"
	"strings"
)

// maxKeyBytes bounds one key, which keeps the search linear.
const maxKeyBytes = 16 << 10

// shape is a kind of key that its looks give away.
type shape struct {
	prefix string
	rest   *regexp.Regexp
	// confirms, unless nil, tells a key from a name that starts alike.
	confirms func(rest string) bool
}

// notWords tells a key from a name such as sk-circle-bounce-animation.
func notWords(rest string) bool {
	return hasDigit(rest) || hasUpper(rest) || !strings.ContainsAny(rest, "-_")
}

// unbroken also tells a key from a bundler's file, such as xai-user-agent-82PmYLBQ.
func unbroken(rest string) bool {
	return !strings.ContainsAny(rest, "-_") || len(rest) >= 28 && LooksRandom(rest)
}

func dotted(rest string) bool { return strings.Count(rest, ".") >= 2 }

// shapes holds the shapes by their first byte.
var shapes = func() (index [256][]shape) {
	for _, kind := range []struct {
		prefixes, rest string
		confirms       func(string) bool
	}{
		// Models and search: OpenAI, Anthropic, OpenRouter, Groq, xAI, Perplexity, Tavily, NVIDIA, Cerebras, Hugging Face, Replicate, LangSmith.
		{"sk-ant- sk-proj- sk-svcacct- sk-admin- sk-or-", `[\w-]{8,}`, notWords},
		{"sk-", `[\w-]{16,}`, func(rest string) bool { return unbroken(rest) || hasUpper(rest) && hasDigit(rest) }},
		{"sk_ gsk_ xai- pplx- tvly- nvapi- csk- pcsk_ lsv2_", `[\w-]{16,}`, unbroken},
		{"hf_ r8_ npm_ fc- jina_ secret_ ntn_ sbp_ dapi key- NRAK-", `[A-Za-z0-9]{27,}`, nil},
		// Code hosts and registries: GitHub, GitLab, PyPI, Docker Hub, RubyGems, Atlassian.
		{"ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", `\w{16,}`, func(rest string) bool {
			// OpenClaw gives its GitHub profiles ids of 32 hex digits with the same prefix.
			return notWords(rest) && (len(rest) != 32 || !isHex(rest))
		}},
		{"glpat- gldt- glrt- glptt- glcbt- gloas- glsoat- glft- glagent-", `[\w-]{16,}(\.\w{2}\.\w{9})?`, notWords},
		{"pypi-AgE dckr_pat_ rubygems_ ATATT ATBB", `[\w=-]{24,}`, notWords},
		// Clouds: AWS, Google, DigitalOcean, Vault, Tailscale, Doppler, Fly, Netlify, Grafana, Sentry, 1Password, age.
		{"AKIA ASIA ABIA ACCA", `[A-Z0-9]{16}\b`, nil},
		{"ABSK bedrock-api-key-", `[A-Za-z0-9+/=]{40,}`, nil},
		{"AIza GOCSPX- 1//0 4/0A", `[\w-]{16,}`, notWords},
		{"ya29.", `[\w.-]{15,}[\w-]`, nil},
		{"dop_v1_ doo_v1_ dor_v1_ hvs. hvb. tskey- dp.pt. dp.st. fo1_ nfp_ glsa_ glc_ sntrys_ sntryu_ ops_eyJ AGE-SECRET-KEY-1", `[\w+/=-]{20,}`, LooksRandom},
		// Chat: Slack, Discord, Nostr, Matrix, Meta, Twilio.
		{"xoxa- xoxb- xoxc- xoxd- xoxe- xoxp- xoxr- xoxs- xapp- xoxe.xox", `[\w%-]{6,}`, func(rest string) bool { return !standsIn(rest) && notWords(rest) }},
		{"MT Mj Mz ND NT Nj Nz OD OT", `[\w-]{15,28}\.[\w-]{6,7}\.[\w-]{25,}`, nil},
		{"nsec1", `[a-z0-9]{20,}`, nil},
		{"syt_ syr_ mct_", `\w{24,}`, LooksRandom},
		{"EAA", `[A-Za-z0-9]{80,}`, func(rest string) bool { return hasDigit(rest) && !strings.Contains(rest, "AAAA") }},
		{"SK", `[0-9a-f]{32}\b`, nil},
		// Payments, mail and others: Stripe, Square, Shopify, SendGrid, Brevo, Linear, Postman, Figma.
		{"sk_live_ sk_test_ rk_live_ rk_test_ whsec_", `[A-Za-z0-9+/=]{10,}`, nil},
		{"sq0atp- sq0csp- shpat_ shpss_ shpca_ shppa_ xkeysib- lin_api_ PMAK- figd_", `[\w-]{20,}`, notWords},
		{"SG.", `[\w-]{16,64}\.[\w-]{16,}`, nil},
		// A JWT, signed or encrypted.
		{"eyJ", `[\w-]{4,}(\.[\w-]*[\w-]|\.\.[\w-]+){0,4}`, func(rest string) bool { return dotted(rest) || strings.Contains(rest, ".eyJ") }},
	} {
		rest := regexp.MustCompile(`^(?:` + kind.rest + `)`)
		for prefix := range strings.FieldsSeq(kind.prefixes) {
			index[prefix[0]] = append(index[prefix[0]], shape{prefix, rest, kind.confirms})
		}
	}
	return index
}()

var botToken = regexp.MustCompile(`^\d+(?::|%3[Aa])([\w-]+)`)

func findShapes(text string) (spans []Span) {
	for at := 0; at < len(text); {
		if !isAlnum(text[at]) {
			at = afterGap(text, at)
			continue
		}
		span, next := shapeAt(text, at)
		if span.End > 0 {
			spans = append(append(spans, span), awsSecretAfter(text, span)...)
		}
		for at = max(next, at+1); at < len(text) && isAlnum(text[at]); {
			at++
		}
	}
	return spans
}

var awsSecret = regexp.MustCompile(`(?:^|[^\w+/])([A-Za-z0-9+/]{40})(?:$|[^\w+/=])`)

// awsSecretAfter finds the second half of an AWS key, which has no prefix of its own.
func awsSecretAfter(text string, key Span) []Span {
	if id := text[key.Start:]; !strings.HasPrefix(id, "AKIA") && !strings.HasPrefix(id, "ASIA") {
		return nil
	}
	after := text[key.End:min(len(text), key.End+maxLookBytes)]
	if match := awsSecret.FindStringSubmatchIndex(after); match != nil && isBase64(after[match[2]:match[3]]) {
		return []Span{{key.End + match[2], key.End + match[3]}}
	}
	return nil
}

// shapeAt returns the key that starts a word, if any, and how far it has looked.
func shapeAt(text string, at int) (key Span, next int) {
	word := text[at:min(len(text), at+maxKeyBytes)]
	for _, s := range shapes[word[0]] {
		if rest, found := strings.CutPrefix(word, s.prefix); found {
			rest = s.rest.FindString(rest)
			end := at + len(s.prefix) + len(rest)
			if rest != "" && (s.confirms == nil || s.confirms(rest)) {
				return Span{at, end}, end
			} else if len(rest) > maxLookBytes {
				next = end
			}
		}
	}
	// Telegram's token is the bot's id and a key. In a URL it follows /bot, and any length will do.
	start := len(word) - len(strings.TrimPrefix(word, "bot"))
	inURL := start > 0 && at > 0 && text[at-1] == '/'
	if digits := skip(word, start, "0123456789"); digits > start && (inURL || digits-start >= 6) && digits < len(word) && (word[digits] == ':' || word[digits] == '%') {
		match := botToken.FindStringSubmatch(word[start:])
		if match != nil && (inURL || len(match[1]) >= 30 && len(match[1]) <= 50 && !isHex(match[1]) && !uuid.MatchString(match[1]) && notWords(match[1])) {
			return Span{at + start, at + start + len(match[0])}, at + start + len(match[0])
		}
	}
	return Span{}, next
}
