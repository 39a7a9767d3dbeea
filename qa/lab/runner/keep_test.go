package runner

import (
	"context"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/openclaw"
)

func filesIn(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(filepath.Join(dir, name))
		files[name] = string(data)
		return err
	}))
	return files
}

func (l *testLab) plant(files map[string]string) {
	l.t.Helper()
	for name, text := range files {
		must(l.t, os.MkdirAll(filepath.Dir(l.gatewayFile(name)), 0o700), os.WriteFile(l.gatewayFile(name), []byte(text), 0o600))
	}
}

func listen(t *testing.T) net.Listener {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	return listener
}

func TestAKeptRuntimeIsScrubbedAndItsLogsOutliveTheRunner(t *testing.T) {
	l, _ := leasedLab(t)
	secret, private := leasedSecret(), filepath.Join(l.options.PrivateDir, "key")
	l.plant(map[string]string{
		"workspace/note.txt": "it is " + secret, "workspace/" + secret: "named",
		"state/credentials/whatsapp/creds.json": "SESSION-KEY", "state/clean.sqlite": "\x00rows",
	})
	must(t, os.WriteFile(private, []byte("RUNNERS-OWN"), 0o600), os.Symlink(private, l.gatewayFile("link")), syscall.Mkfifo(l.gatewayFile("pipe"), 0o600))
	listener, served := listen(t), make(chan error)
	go func() { served <- l.Serve(t.Context(), listener) }()
	l.tearDown(labapi.Keep)
	captured, err := l.Captured(t.Context())
	must(t, err, l.Teardown(t.Context(), labapi.Exit), <-served)

	kept := filesIn(t, l.options.KeepDir)
	for name, text := range kept {
		for _, hidden := range []string{secret, l.gateway().Info().Token, "SESSION-KEY", "\x00rows", "RUNNERS-OWN"} {
			if strings.Contains(name+text, hidden) {
				t.Errorf("%s holds %q", name, hidden)
			}
		}
	}
	expectWords(t, kept["runtime/gateway/workspace/note.txt"], "it is <redacted>")
	expectWords(t, kept["runtime/gateway/workspace/<redacted>"], "named")
	expectWords(t, kept["runtime/gateway/openclaw.json"], "qa-channel")
	expectWords(t, kept[keptLeftOut], "creds.json: it holds", "clean.sqlite: it is not text", "link: it is not a regular", "pipe: it is not a regular")
	if len(filesIn(t, l.options.StateDir))+len(filesIn(t, l.options.PrivateDir)) > 0 {
		t.Error("the original runtime is still there")
	}

	ctx, stop := context.WithCancel(t.Context())
	listener = listen(t)
	go func() { served <- ServeKept(ctx, listener, identityOf(t, labapi.RoleKeeper), l.options.KeepDir) }()
	exported, err := labapi.KeptFiles(ctx, listener.Addr().String(), identityOf(t, labapi.RoleManager))
	if _, err := labapi.KeptFiles(ctx, listener.Addr().String(), identityOf(t, labapi.RoleProvider)); err == nil {
		t.Error("the keeper answers others than the manager")
	}
	stop()
	must(t, err, <-served)
	if diff := cmp.Diff(captured, exported); diff != "" || len(exported) != 2 {
		t.Errorf("the keeper has %d files (-want +got):\n%s", len(exported), diff)
	}
}

func TestALabWithNoLeaseKeepsTheDatabasesThatHoldNoSecret(t *testing.T) {
	l := bootedLab(t)
	l.plant(map[string]string{"clean.sqlite": "\x00rows", "split.sqlite": envSecret[:5] + "\x00\x00\x00\x07" + envSecret[5:]})
	l.tearDown(labapi.Keep)
	kept := filesIn(t, l.options.KeepDir)
	expectWords(t, kept["runtime/gateway/clean.sqlite"], "\x00rows")
	expectWords(t, kept[keptLeftOut], "split.sqlite: it is not text, and holds a secret")
}

func TestEachDirectoryIsWipedWhateverBecomesOfTheOther(t *testing.T) {
	for _, name := range []string{"state", "private"} {
		r := New(Options{StateDir: t.TempDir(), PrivateDir: t.TempDir(), Supervisor: func(context.Context) (net.Conn, error) { return nil, net.ErrClosed }})
		must(t, r.HandOver(t.Context(), leaseFor(1<<50)))
		broken, other := &r.options.StateDir, r.options.PrivateDir
		if name == "private" {
			broken, other = &r.options.PrivateDir, r.options.StateDir
		}
		// Not even root can empty a directory that is a file.
		*broken = filepath.Join(*broken, name+"-"+leasedSecret())
		must(t, os.WriteFile(*broken, nil, 0o600), os.WriteFile(filepath.Join(other, "file"), nil, 0o600), r.Teardown(t.Context(), labapi.Exit))
		expectWords(t, r.Close(), "exit: wipe ", name+"-<redacted>")
		expectWords(t, r.Teardown(t.Context(), labapi.Keep), "wiped")
		if left := filesIn(t, other); len(left) > 0 {
			t.Errorf("beside the broken %s directory, %q is left", name, left)
		}
	}
}

// The runner opens no database itself: a flow's reader is a process of the lab.
func TestReadersAndTheAdapterCloseBeforeTheRuntimeIsRemoved(t *testing.T) {
	l, h := hookedLab(t)
	ended := make(chan openclaw.Exit, 1)
	go func() {
		const reader = `exec 3<openclaw.json; trap 'test -e openclaw.json && echo closed first; exit' TERM; touch open; while :; do sleep 0.01; done`
		exit, _ := l.gateway().Exec(t.Context(), openclaw.Command{Argv: []string{"sh", "-c", reader}})
		ended <- exit
	}()
	eventually(t, "the reader opened its file", func() bool { _, err := os.Stat(l.gatewayFile("open")); return err == nil })
	h.during[closed] = func(context.Context) error { _, err := os.Stat(l.gatewayFile("open")); return err }
	l.tearDown(labapi.Exit)
	must(t, l.Close())
	expectWords(t, (<-ended).Stdout, "closed first")
	if h.expect(t, cleanup, capture, release, closed); l.hasRuntime() {
		t.Error("the runtime is still there")
	}
}

func TestAFailedCloseKeepsTheRuntimeAndLetsTheReleaseGoAhead(t *testing.T) {
	l, h := leasedLab(t)
	must(t, h.post(t.Context(), "fine"))
	h.during[closed] = failing("the store is busy")
	stages := l.tearDown(labapi.Keep)
	expectWords(t, stages[labapi.Release].Errors, "the store is busy")
	h.expect(t, "POST /fine", cleanup, capture, release, "DELETE /fine", closed)
	if !l.hasRuntime() || filesIn(t, l.options.KeepDir)["runtime/gateway/openclaw.json"] == "" {
		t.Errorf("the runtime was not kept: %+v", stages)
	}
	if problems := l.tearDown(labapi.Exit)[labapi.Exit].Errors; len(problems) > 0 || l.hasRuntime() {
		t.Errorf("the runtime was not removed later: %q", problems)
	}
}
