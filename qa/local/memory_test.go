package local

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

func TestNoMoreLabsRunThanTheFreeMemoryHolds(t *testing.T) {
	noLimit := func() (uint64, error) { return 0, memlimit.ErrNoLimit }
	for kiB, want := range map[string]int32{"900000": 1, "3300000": 2, "64000000": 4} {
		proc := t.TempDir()
		if err := os.WriteFile(filepath.Join(proc, "meminfo"), []byte("MemAvailable: "+kiB+" kB\n"), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := labsThatFit(proc, noLimit, 4); got != want {
			t.Errorf("%s KiB hold %d labs, want %d", kiB, got, want)
		}
	}
	if got := labsThatFit(t.TempDir(), noLimit, 4); got != 4 {
		t.Errorf("a machine that does not tell holds %d labs", got)
	}
	if got := labsThatFit(t.TempDir(), memlimit.Limit(4<<30), 4); got != 2 {
		t.Errorf("a container of 4 GiB holds %d labs", got)
	}
}
