package backup

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/clawqa/clawqa/internal/safefs"
)

func unpack(t *testing.T, archive []byte) (State, string, error) {
	dir := t.TempDir()
	into, err := safefs.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = into.Close() }()
	state, err := Unpack(t.Context(), bytes.NewReader(archive), into)
	return state, dir, err
}

func namesIn(dir string) (names []string) {
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return err
	})
	return names
}

func TestACopyOfAStateHasNoLoginsAndLeavesTheOriginalAlone(t *testing.T) {
	kept := []string{"agents/main/sessions/a.jsonl", "credentials/telegram-default-allowFrom.json", "cron/jobs.json", "state/openclaw.sqlite", "workspace/MEMORY.md"}
	files := fstest.MapFS{
		"openclaw.json": {Data: []byte(`{cron: {$include: "./cron.json"}}`)}, "cron.json": {Data: []byte(`{enabled: true}`)},
		"workspace/elsewhere": {Mode: fs.ModeSymlink, Data: []byte("../credentials")},
	}
	for _, name := range append(kept, ".env", "agents/main/agent/auth-profiles.json", "credentials/whatsapp/default/creds.json", "credentials/oauth.json",
		"identity/device.json", "openclaw.json.bak", "workspace/.env", "workspace/.git/config") {
		files[name] = &fstest.MapFile{Data: []byte("A=b")}
	}
	files["state/openclaw.sqlite"].Data = []byte("SQLite format 3\x00" + strings.Repeat("x", 100))
	original := filepath.Join(t.TempDir(), "state")
	if err := os.CopyFS(original, files); err != nil {
		t.Fatal(err)
	}
	before := namesIn(original)
	var archive bytes.Buffer
	if err := Write(t.Context(), &archive, original, t.TempDir()); err != nil {
		t.Fatal(err)
	}
	state, dir, err := unpack(t, archive.Bytes())
	got := slices.DeleteFunc(namesIn(filepath.Join(dir, state.Dir)), func(name string) bool { return strings.HasSuffix(name, "-wal") })
	if err != nil || !slices.Equal(got, kept) || !slices.Equal(namesIn(original), before) {
		t.Errorf("the copy has %q, %v", got, err)
	}
	if state.Config["cron"] == nil || !slices.Equal(state.Includes, []string{"cron"}) || state.Workspaces("main")["main"] != state.Dir+"/workspace" {
		t.Errorf("got %+v", state)
	}
	if _, _, err := unpack(t, archive.Bytes()[:archive.Len()-4]); err == nil {
		t.Error("an archive that is cut short was taken")
	}
}

func TestWhatIsNoBackupIsRefused(t *testing.T) {
	archiveOf := func(name string) []byte {
		var data bytes.Buffer
		compressed := gzip.NewWriter(&data)
		archive := tar.NewWriter(compressed)
		_, _, _ = archive.WriteHeader(&tar.Header{Name: name, Mode: 0o600}), archive.Close(), compressed.Close()
		return data.Bytes()
	}
	for want, archive := range map[string][]byte{
		"must be a .tar.gz": []byte("some plain text"), "has no manifest.json": archiveOf("a/b"), "outside its directory": archiveOf("../b"),
	} {
		if _, _, err := unpack(t, archive); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
