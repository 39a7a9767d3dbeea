package runner

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/clawqa/clawqa/qa/verdict"
)

const trueOfTheGateway = "env.gateway.pid > 1"

func (l *testLab) leave(name string) string {
	l.t.Helper()
	path := l.gatewayFile(name)
	must(l.t, os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte("left"), 0o600))
	return path
}

func TestTheResetRestoresWhatItCanAndLeavesWhatIsHarmless(t *testing.T) {
	l := bootedLab(t)
	restored := []string{l.leave("state/settings/tts.json"), l.leave("state/media/a.png"), l.leave("scratch/a.txt")}
	l.leave("state/logs/gateway.log")
	if outcome := l.run(trueOfTheGateway); !outcome.Reusable {
		t.Fatalf("the lab was not reset: %s %q", outcome.Result.Message, outcome.Result.Notes)
	}
	for _, path := range restored {
		if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s is still there: %v", path, err)
		}
	}
}

func TestAnyOtherFileRetiresTheLabAndIsNamed(t *testing.T) {
	l := bootedLab(t)
	l.leave("state/skills/new/SKILL.md")
	l.leave("state/of-a-later-release.json")
	l.leave("state/plugin-skills/not-a-link")
	must(t, syscall.Mkfifo(l.gatewayFile("state/fifo"), 0o600))
	outcome := l.run(trueOfTheGateway)
	if expect(t, outcome, verdict.Passed, "", ""); outcome.Reusable {
		t.Error("the lab takes another scenario")
	}
	expectWords(t, outcome.Result.Notes, "state/skills/new/SKILL.md", "state/of-a-later-release.json", "state/plugin-skills/not-a-link", "state/fifo")
}
