package history

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAnExportPastTheLimitIsRefusedByItsFileAndByItsDirectory(t *testing.T) {
	dir := t.TempDir()
	events := filepath.Join(dir, exportedEvents)
	if err := os.WriteFile(events, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.Truncate(events, maxFileBytes+1); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{events, dir} {
		if _, err := FromFile(name); err == nil || !strings.Contains(err.Error(), "more than 256 MiB") {
			t.Errorf("%s: %v", name, err)
		}
	}
}
