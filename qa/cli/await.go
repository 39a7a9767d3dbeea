package cli

import (
	"context"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/clawqa/clawqa/internal/pause"
	"github.com/clawqa/clawqa/internal/text"
)

// awaitNone polls until pending returns no names, and prints those that it is waiting for.
func awaitNone(ctx context.Context, out io.Writer, timeout time.Duration, pending func(context.Context) ([]string, error)) error {
	deadline, shown := time.Now().Add(timeout), ""
	for {
		names, err := pending(ctx)
		if err != nil || len(names) == 0 {
			return err
		}
		if !time.Now().Before(deadline) {
			return fmt.Errorf("after %s, still waiting for %s", timeout, firstFew(names))
		}
		if text := firstFew(names); text != shown {
			shown = text
			fmt.Fprintln(out, "Waiting for", text)
		}
		if err := pause.For(ctx, 500*time.Millisecond); err != nil {
			return err
		}
	}
}

func firstFew(names []string) string {
	const few = 5
	if len(names) > few {
		return fmt.Sprintf("%s and %d more", firstFew(names[:few]), len(names)-few)
	}
	return text.Line(strings.Join(names, ", "))
}
