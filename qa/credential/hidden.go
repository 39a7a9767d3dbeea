package credential

import (
	"crypto/subtle"
	"fmt"
	"io"

	"github.com/clawqa/clawqa/internal/redact"
)

// Hidden is text that fmt, loggers and encoders show as a mask. The zero value hides "".
type Hidden struct {
	// A closure, because fmt prints an unexported field by reflection without calling its methods.
	reveal func() string
}

// Hide wraps text.
func Hide(text string) Hidden { return Hidden{func() string { return text }} }

// Reveal returns the text.
func (h Hidden) Reveal() string {
	if h.reveal == nil {
		return ""
	}
	return h.reveal()
}

// Equal reports whether both hide the same text.
func (h Hidden) Equal(other Hidden) bool {
	return subtle.ConstantTimeCompare([]byte(h.Reveal()), []byte(other.Reveal())) == 1
}

// Format prints the mask for every verb.
func (Hidden) Format(out fmt.State, _ rune) { _, _ = io.WriteString(out, redact.Mask) }

// MarshalText gives the mask, so to store or send the text takes a call to Reveal.
func (Hidden) MarshalText() ([]byte, error) { return []byte(redact.Mask), nil }
