package progress

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestALogGetsOnlyTheLinesThatStay(t *testing.T) {
	var out strings.Builder
	d := New(&out)
	shown := d.Status("1 of 2")
	_, _ = fmt.Fprintln(d, "Passed a")
	if shown || out.String() != "Passed a\n" {
		t.Errorf("got %q", &out)
	}
}

func TestATerminalKeepsTheStatusBelowTheLinesAndWithinItsWidth(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var out strings.Builder
		d := New(&out)
		d.columns = func() int { return 20 }
		d.Status("\x1b[2J")
		d.Status("界界界界界界界")
		_, _ = fmt.Fprintln(d, "Passed a")
		time.Sleep(1500 * time.Millisecond)
		d.Status("")
		time.Sleep(time.Minute)
		want := `|    0s  \u001b[2J|    0s  界界界界界|Passed a` + "\n    0s  界界界界界|    1s  界界界界界|"
		if got := strings.ReplaceAll(out.String(), clearLine, "|"); got != want {
			t.Errorf("got  %q\nwant %q", got, want)
		}
	})
}
