package gateway

import (
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/clawqa/clawqa/internal/redact"
)

const (
	maxLogBytes      = 32 << 20
	evidenceLogBytes = 256 << 10
)

// output keeps what the Gateway prints twice: as it is for flows to check, and redacted as evidence.
type output struct {
	evidence *redact.Tail
	// copy gets it redacted too.
	copy io.Writer

	mu         sync.Mutex
	raw        strings.Builder
	overflowed bool
}

func newOutput(redactor *redact.Redactor, log io.Writer) *output {
	o := &output{evidence: redactor.Tail(evidenceLogBytes), copy: io.Discard}
	if log != nil {
		o.copy = redactor.Writer(log)
	}
	return o
}

func (o *output) Write(data []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.overflowed = o.overflowed || o.raw.Len()+len(data) > maxLogBytes; !o.overflowed {
		o.raw.Write(data)
	}
	_, _ = o.copy.Write(data) // No verdict rests on it.
	return o.evidence.Write(data)
}

// rewind drops what flows can see beyond the first length bytes.
func (o *output) rewind(length int) {
	o.mu.Lock()
	defer o.mu.Unlock()
	kept := o.raw.String()[:length]
	o.raw.Reset()
	o.raw.WriteString(kept)
}

// Logs returns, unredacted, the output of the boot and all since the last reset.
func (g *Gateway) Logs() string {
	g.output.mu.Lock()
	defer g.output.mu.Unlock()
	return g.output.raw.String()
}

// RedactedLog returns the end of the Gateway's output, across restarts and resets.
func (g *Gateway) RedactedLog() []byte { return []byte(g.output.evidence.String()) }

// LogsComplete fails if Logs has left something out, since a check that a line is absent then proves nothing.
func (g *Gateway) LogsComplete() error {
	g.output.mu.Lock()
	defer g.output.mu.Unlock()
	if g.output.overflowed {
		return fmt.Errorf("the Gateway printed more than %d MiB, so the flow did not see all of its log", maxLogBytes>>20)
	}
	return nil
}
