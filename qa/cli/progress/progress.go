// Package progress shows a run as it goes: lines that stay, and on a terminal one more that is redrawn below them.
package progress

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"golang.org/x/term"
	"golang.org/x/text/width"

	"github.com/clawqa/clawqa/internal/text"
)

const clearLine = "\r\x1b[K"

// Display is an io.Writer of whole lines. It is safe for concurrent use.
type Display struct {
	out io.Writer
	// columns is nil unless out is a terminal.
	columns func() int
	started time.Time

	mu     sync.Mutex
	status string
	tick   *time.Timer
}

// New returns a display that is live only on a terminal outside CI, whose logs keep every redraw.
func New(out io.Writer) *Display {
	d := &Display{out: out, started: time.Now()}
	if file, ok := out.(*os.File); ok && term.IsTerminal(int(file.Fd())) && os.Getenv("CI") == "" && os.Getenv("TERM") != "dumb" {
		d.columns = func() int {
			columns, _, _ := term.GetSize(int(file.Fd()))
			return columns
		}
	}
	return d
}

func (d *Display) Write(lines []byte) (int, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.status != "" {
		_, _ = io.WriteString(d.out, clearLine)
		defer d.draw()
	}
	return d.out.Write(lines)
}

// Status replaces the line that is redrawn, and reports whether there is one. An empty text removes it.
func (d *Display) Status(status string) (shown bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.columns == nil {
		return false
	}
	if d.status == "" {
		d.started = time.Now()
	}
	d.status = text.Line(status)
	_, _ = io.WriteString(d.out, clearLine)
	d.draw()
	return true
}

func (d *Display) draw() {
	if d.tick != nil {
		d.tick.Stop()
	}
	if d.status == "" {
		return
	}
	_, _ = io.WriteString(d.out, fit(fmt.Sprintf("%5.0fs  %s", time.Since(d.started).Seconds(), d.status), d.columns()-1))
	d.tick = time.AfterFunc(time.Second, func() { _, _ = d.Write(nil) })
}

// fit cuts a line that would wrap, since only its last row could be cleared.
func fit(line string, columns int) string {
	for i, r := range line {
		if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			columns--
		}
		if columns--; columns < 0 {
			return line[:i]
		}
	}
	return line
}
