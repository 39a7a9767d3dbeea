// Package redact masks secrets in text that leaves a lab: by their known values, and by the names and shapes
// that secrets have. Find is also what strips a user's files. Redact before cutting, since half a secret no longer matches.
package redact

import (
	"slices"
	"strings"
	"sync"
)

// Mask is what replaces a secret.
const Mask = "<redacted>"

// Redactor masks secrets. It is safe for concurrent use, and its zero value masks by pattern only.
type Redactor struct {
	mu sync.RWMutex
	// forms holds every spelling of every secret. It is replaced, never changed, so readers may keep it.
	forms []string
}

// New returns a Redactor that also masks the given values.
func New(secrets ...string) *Redactor {
	r := &Redactor{}
	r.Add(secrets...)
	return r
}

// Add masks more values from now on, in raw, JSON-escaped, URL-encoded and base64 form.
// A value of fewer than four bytes is ignored: it would mask ordinary text and hide nothing.
func (r *Redactor) Add(secrets ...string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	forms := slices.Clone(r.forms)
	for _, secret := range secrets {
		forms = append(forms, formsOf(secret)...)
	}
	slices.Sort(forms)
	r.forms = slices.Compact(forms)
}

// String returns text with its secrets masked and its CI workflow commands defused.
func (r *Redactor) String(text string) string { return render(text, r.find(text)) }

// Bytes is String for bytes.
func (r *Redactor) Bytes(data []byte) []byte { return []byte(r.String(string(data))) }

// Finds reports whether binary data holds a known secret, or either half of one: a database may split a value
// between two pages.
func (r *Redactor) Finds(data []byte) bool {
	text := string(data)
	return slices.ContainsFunc(r.currentForms(), func(form string) bool {
		half := max(len(form)/2, min(len(form), minFragmentBytes))
		return strings.Contains(text, form[:half]) || strings.Contains(text, form[len(form)-half:])
	})
}

// unfinished is String for the start of a text whose rest is unknown, and which may so end inside a secret.
func (r *Redactor) unfinished(text string) string {
	spans := r.find(text)
	for _, form := range r.currentForms() {
		for start := max(0, len(text)-len(form)+1); start <= len(text)-minSecretBytes; start++ {
			if strings.HasPrefix(form, text[start:]) {
				spans = append(spans, Span{start, len(text)})
				break
			}
		}
	}
	return render(text, spans)
}

func (r *Redactor) currentForms() []string {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return r.forms
}

func (r *Redactor) find(text string) []Span {
	readings := readingsOf(text)
	return append(r.findSecrets(readings), findPersonal(readings)...)
}

// Secrets masks the secrets in a text, and leaves its personal ids.
func (r *Redactor) Secrets(text string) string {
	return Replace(text, r.findSecrets(readingsOf(text)), Mask)
}

func (r *Redactor) findSecrets(readings []string) []Span {
	text, spans := readings[0], findCredentials(readings, Prose)
	for _, form := range r.currentForms() {
		for from := 0; ; {
			i := strings.Index(text[from:], form)
			if i < 0 {
				break
			}
			spans = append(spans, Span{from + i, from + i + len(form)})
			from += i + 1
		}
	}
	return spans
}

func render(text string, spans []Span) string { return DefuseCI(Replace(text, spans, Mask)) }

// Replace puts a replacement in the place of each span. It treats spans that overlap or touch as one.
func Replace(text string, spans []Span, replacement string) string {
	slices.SortFunc(spans, func(a, b Span) int { return a.Start - b.Start })
	var out strings.Builder
	done := 0
	for i, s := range spans {
		if i == 0 || s.Start > done {
			out.WriteString(text[done:s.Start])
			out.WriteString(replacement)
		}
		done = max(done, s.End)
	}
	out.WriteString(text[done:])
	return out.String()
}
