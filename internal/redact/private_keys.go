package redact

import (
	"regexp"
	"strings"
)

var (
	keyHeader = regexp.MustCompile(`-----BEGIN [A-Z0-9 ]*PRIVATE KEY( BLOCK)?-----`)
	keyFooter = regexp.MustCompile(`-----END [A-Z0-9 ]*PRIVATE KEY( BLOCK)?-----`)
	// keyBody is all that stands between the two in a file or a JSON string.
	keyBody = regexp.MustCompile(`^(?:[\sA-Za-z0-9+/=:,.-]|\\+[nr/])*$`)
	keyLine = regexp.MustCompile(`[A-Za-z0-9+/]{16,}=*|[A-Za-z0-9+/]{2,}=+(?:$|\W)`)
)

// findPrivateKeys finds whole keys, and the lines of one that is cut short, quoted or numbered. It leaves the header
// alone, as code that reads keys has it.
func findPrivateKeys(text string) (spans []Span) {
	if !strings.Contains(text, "PRIVATE KEY") {
		return nil
	}
	headers := keyHeader.FindAllStringIndex(text, -1)
	for i, header := range headers {
		body := text[header[1]:min(len(text), header[1]+maxKeyBytes)]
		if i+1 < len(headers) {
			body = body[:min(len(body), headers[i+1][0]-header[1])]
		}
		if footer := keyFooter.FindStringIndex(body); footer != nil {
			if body = body[:footer[0]]; keyBody.MatchString(body) && len(strings.Trim(body, " \r\n.\\n")) > 3 {
				spans = append(spans, Span{header[0], header[1] + footer[1]})
				continue
			}
		}
		spans = append(spans, findKeyLines(body, header[1], false)...)
	}
	return spans
}

func findKeyLines(body string, offset int, continued bool) (spans []Span) {
	for _, match := range keyLine.FindAllStringIndex(body, -1) {
		if match[0] > 0 && body[match[0]-1] == '\\' {
			match[0]++
		}
		line := body[match[0]:match[1]]
		if padded := strings.LastIndexByte(line, '='); padded >= 0 {
			line = line[:padded+1]
		}
		// A short last line counts only next to the others, since code has `name=` too.
		last := continued || len(spans) > 0 && offset+match[0]-spans[len(spans)-1].End < minRandomBytes
		if last || len(line) >= 40 && hasUpper(line) && (hasDigit(line) || LooksRandom(line) || strings.Contains(line, "AAAA")) {
			spans = append(spans, Span{offset + match[0], offset + match[0] + len(line)})
		}
	}
	return spans
}

// keyInStream follows a private key through a stream, whose lines are redacted one by one.
type keyInStream struct {
	room int
	// begun is true if the line before was one of the key's.
	begun bool
}

// find returns the part of a line that belongs to a key which an earlier line has opened.
func (k *keyInStream) find(line string) (spans []Span) {
	if k.room > 0 {
		k.room -= len(line)
		if body := strings.TrimSpace(line); body != "" && strings.Trim(body, base64Alphabet) == "" {
			start := strings.Index(line, body)
			return []Span{{start, start + len(body)}}
		}
		spans = findKeyLines(line, 0, k.begun)
		k.begun = len(spans) > 0
	}
	if strings.Contains(line, "PRIVATE KEY") {
		if k.room = 0; keyHeader.MatchString(line) && !keyFooter.MatchString(line) {
			k.room = maxKeyBytes
		}
	}
	return spans
}

const base64Alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/="
