package redact

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

const (
	minSecretBytes = 4
	// minFragmentBytes is the shortest part of a secret that is masked on its own.
	minFragmentBytes = 8
)

var (
	percentEscape = regexp.MustCompile(`%[0-9A-F]{2}`)
	// uriComponent turns Go's query escaping into that of JavaScript's encodeURIComponent.
	uriComponent = strings.NewReplacer("+", "%20", "%21", "!", "%27", "'", "%28", "(", "%29", ")", "%2A", "*")
)

// formsOf returns the ways in which a program may print a secret.
func formsOf(secret string) []string {
	trimmed := strings.TrimSpace(secret)
	if len(trimmed) < minSecretBytes {
		return nil
	}
	plainJSON := jsonEscaped(trimmed, false)
	forms := []string{
		trimmed, plainJSON, jsonEscaped(trimmed, true), jsonEscaped(plainJSON, false), strings.ReplaceAll(plainJSON, "/", `\/`),
		base64.StdEncoding.EncodeToString([]byte(secret)), base64.RawURLEncoding.EncodeToString([]byte(secret)),
	}
	query := url.QueryEscape(trimmed)
	for _, escaped := range []string{query, uriComponent.Replace(query), url.PathEscape(trimmed)} {
		forms = append(forms, escaped, percentEscape.ReplaceAllStringFunc(escaped, strings.ToLower))
	}
	// Streams are redacted line by line, so each line of a secret such as a PEM key has to match alone.
	fragments := append(base64Cores(trimmed), strings.FieldsFunc(trimmed, func(r rune) bool { return r == '\n' || r == '\r' })...)
	return append(forms, slices.DeleteFunc(fragments, func(f string) bool { return len(f) < minFragmentBytes })...)
}

func jsonEscaped(text string, html bool) string {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(html)
	_ = encoder.Encode(text) // Any string can be encoded.
	return out.String()[1 : out.Len()-len("\"\n")]
}

// base64Cores returns the characters that depend on the secret alone when it is encoded inside a longer text,
// as in a Basic header. There is one run for each of the three byte alignments and each alphabet.
func base64Cores(secret string) (cores []string) {
	for before := range 3 {
		padded := append(make([]byte, before), secret...)
		first, last := (before*8+5)/6, len(padded)*8/6
		cores = append(cores,
			base64.RawStdEncoding.EncodeToString(padded)[first:last],
			base64.RawURLEncoding.EncodeToString(padded)[first:last])
	}
	return cores
}
