package artifact

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func noise(size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	return data
}

func TestPackCutsLogsAndScreenshotsButNeverVerdicts(t *testing.T) {
	var log []byte
	for line := range bytes.Lines(noise(200_000)) {
		log = fmt.Appendf(log, "%x\n", line)
	}
	log = append(log, "the last line\n"...)
	verdicts := noise(10_000)
	data, err := Pack(Files{"result": verdicts}, Files{"gateway.log": log, "page.png": noise(100_000)}, 40_000)
	if err != nil || len(data) > 40_000 {
		t.Fatalf("got %d bytes, %v", len(data), err)
	}
	files, err := Unpack(data)
	if err != nil {
		t.Fatal(err)
	}
	if got := string(files["gateway.log"]); !strings.HasPrefix(got, cutMark) || !strings.HasSuffix(got, "the last line\n") {
		t.Errorf("the log lacks its mark or its end: %.80s", got)
	}
	if !bytes.Equal(files["result"], verdicts) || files["page.png"] != nil || string(files["page.png.cut.txt"]) != cutMark {
		t.Error("want the verdicts whole, and a note in place of the screenshot")
	}
	if _, err := Pack(Files{"result": verdicts}, Files{"gateway.log": log}, 5_000); !errors.Is(err, ErrNoRoom) {
		t.Errorf("got %v, want ErrNoRoom", err)
	}
}

func TestABundleSpansConfigMaps(t *testing.T) {
	big := noise(2 << 20)
	data, err := Pack(Files{"big": big}, nil, 8<<20)
	if err != nil {
		t.Fatal(err)
	}
	parts := Split("bundle", data)
	if files, err := Join(parts); err != nil || len(parts) != 3 || !bytes.Equal(files["big"], big) {
		t.Errorf("%d parts joined with %v", len(parts), err)
	}
	if _, err := Join(parts[1:]); err == nil || !strings.Contains(err.Error(), "bundle-0 is missing") {
		t.Errorf("got %v, want the missing part named", err)
	}
}

func TestUnpackRefusesABomb(t *testing.T) {
	data, err := Pack(Files{"zeros": make([]byte, maxUnpackedBytes+1)}, nil, 1<<20)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := Unpack(data); err == nil {
		t.Error("it was unpacked")
	}
}

func TestSaveStaysInItsDirectory(t *testing.T) {
	parent := t.TempDir()
	dir := filepath.Join(parent, "out")
	if err := Save(dir, Files{"../escaped": nil}); err == nil {
		t.Error("a name that leads out was accepted")
	}
	if err := Save(dir, Files{AttemptDir("../../x", false, 1) + "/log": nil}); err != nil {
		t.Error(err)
	}
	if entries, err := os.ReadDir(parent); err != nil || len(entries) != 1 {
		t.Errorf("beside the directory: %v, %v", entries, err)
	}
}
