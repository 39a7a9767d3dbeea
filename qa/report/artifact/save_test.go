package artifact

import (
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestNoTwoScenariosShareADirectory(t *testing.T) {
	long := strings.Repeat("x", 250)
	ids := []string{
		"私聊", "群聊", "caf\u00e9", "cafe\u0301", "cafe_", "a/b", "a b", "a:b", "a_b", "a.b", "a", "a.", "A", "Dm", "DM", ".", "..", "_", "_.",
		"a (baseline)", "a_baseline_", "a_BASELINE_", long + "1", long + "2", long[:240], strings.Repeat("聊", 200), "a/attempt-1",
	}
	ids = append(ids, Names(ids)["私聊"])
	owners, files := map[string]string{}, Files{}
	for id, name := range Names(ids) {
		for _, dir := range []string{AttemptDir(name, false, 1), AttemptDir(name, false, 2), AttemptDir(name, true, 1)} {
			// So macOS and Windows see it.
			seen := strings.ReplaceAll(strings.ToLower(dir), "./", "/")
			if other, taken := owners[seen]; taken || strings.Count(dir, "/") != 2 {
				t.Errorf("%q has %s, and so has %q", id, dir, other)
			}
			owners[seen], files[dir+"/"+ResultFile] = id, nil
		}
	}
	if err := Save(t.TempDir(), files); err != nil {
		t.Error(err)
	}
}

func TestAnOrdinaryIDIsItsOwnDirectory(t *testing.T) {
	for id, name := range Names([]string{"dm-chat-baseline", "dm-chat-baseline", "myTest_2.1"}) {
		if a, b := AttemptDir(name, false, 1), AttemptDir(name, true, 2); a != "scenarios/"+id+"/attempt-1" || b != "scenarios/"+id+"_baseline_/attempt-2" {
			t.Errorf("%s has %s and %s", id, a, b)
		}
	}
}

// A limit on the size of files cuts a write short as a full disk does.
func TestAWriteThatIsCutShortLeavesNoPartOfItsFile(t *testing.T) {
	dir := t.TempDir()
	if os.Getenv("CLAWQA_TEST_SMALL_FILES") == "" {
		// The limit would also cut the files of the test's own process.
		cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		cmd.Env = append(os.Environ(), "CLAWQA_TEST_SMALL_FILES=1")
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Errorf("%v: %s", err, out)
		}
		return
	}
	signal.Ignore(syscall.SIGXFSZ)
	if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 8 << 10, Max: 8 << 10}); err != nil {
		t.Fatal(err)
	}
	if err := CheckDir(filepath.Join(dir, "new", "out")); err == nil {
		t.Error("the check found room")
	}
	err := Save(dir, Files{"a.html": make([]byte, 1<<20), "b.xml": []byte("whole")})
	if left, _ := os.ReadDir(dir); err == nil || len(left) != 1 || left[0].Name() != "b.xml" {
		t.Errorf("Save gave %v and left %v", err, left)
	}
}
