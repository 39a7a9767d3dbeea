package redact

import (
	"bytes"
	"io"
	"sync"
	"unicode/utf8"
)

const (
	// maxLineBytes bounds what a stream holds back while it waits for the end of a line.
	maxLineBytes = 256 << 10
	lineCutMark  = " [rest of line cut]\n"
	// TailCutMark starts a Tail that has dropped earlier output.
	TailCutMark = "[earlier output cut]\n"
)

// lineWriter redacts whole lines, so that no secret is split between two writes.
type lineWriter struct {
	mu       sync.Mutex
	redactor *Redactor
	out      io.Writer
	pending  []byte
	// dropping is true from the cut of an overlong line to its end.
	dropping bool
	key      keyInStream
}

// Writer returns a writer that redacts what it passes to out, however the text is split into writes.
// It holds back an unfinished line until Close, which leaves out open. A line is cut at 256 KiB, with a mark.
// It is safe for concurrent use, but two streams need a Writer each, or their lines may mix inside a secret.
func (r *Redactor) Writer(out io.Writer) io.WriteCloser { return &lineWriter{redactor: r, out: out} }

func (w *lineWriter) Write(data []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for line := range bytes.Lines(data) {
		complete := line[len(line)-1] == '\n'
		if w.dropping {
			w.dropping = !complete
			continue
		}
		var text string
		if room := maxLineBytes - len(w.pending); len(line) > room {
			text = w.redactor.unfinished(string(w.pending)+string(line[:room])) + lineCutMark
			w.dropping = !complete
		} else if w.pending = append(w.pending, line...); complete {
			text = string(w.pending)
			text = render(text, append(w.redactor.find(text), w.key.find(text)...))
		} else {
			continue
		}
		w.pending = w.pending[:0]
		if _, err := io.WriteString(w.out, text); err != nil {
			return 0, err
		}
	}
	return len(data), nil
}

func (w *lineWriter) Close() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.pending) == 0 {
		return nil
	}
	text := w.redactor.unfinished(string(w.pending))
	w.pending = nil
	_, err := io.WriteString(w.out, text)
	return err
}

// Tail is an io.Writer that keeps the end of a stream, redacted before it is cut. It is safe for concurrent use.
type Tail struct {
	lines lineWriter
	kept  lastBytes
}

// Tail returns a Tail that keeps the last limit bytes.
func (r *Redactor) Tail(limit int) *Tail {
	t := &Tail{kept: lastBytes{limit: limit}}
	t.lines.redactor, t.lines.out = r, &t.kept
	return t
}

// Write never fails.
func (t *Tail) Write(data []byte) (int, error) { return t.lines.Write(data) }

// String returns at most the limit's bytes, after TailCutMark if any were dropped. It includes an unfinished line.
func (t *Tail) String() string {
	t.lines.mu.Lock()
	defer t.lines.mu.Unlock()
	text := string(t.kept.data) + t.lines.redactor.unfinished(string(t.lines.pending))
	if len(text) <= t.kept.limit {
		return text
	}
	start := len(text) - t.kept.limit
	for start < len(text) && !utf8.RuneStart(text[start]) {
		start++
	}
	// The cut may have brought "::" to the start of a line.
	return TailCutMark + DefuseCI(text[start:])
}

// lastBytes keeps more than limit bytes once it has dropped any, which is how Tail knows.
type lastBytes struct {
	limit int
	data  []byte
}

func (b *lastBytes) Write(data []byte) (int, error) {
	b.data = append(b.data, data...)
	if keep := b.limit + 1; len(b.data) > 2*keep {
		b.data = append(b.data[:0], b.data[len(b.data)-keep:]...)
	}
	return len(data), nil
}
