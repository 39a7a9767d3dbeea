package checkout

import (
	"archive/tar"
	"bytes"
	"crypto/tls"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/verdict"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// served returns a client of each party of a lab whose checkout is served to the runner.
func served(t *testing.T, dir string) func(labapi.Role) Client {
	config := func(own, peer labapi.Role) *tls.Config {
		identity, err := labapi.DeriveIdentity([]byte("root"), "lab", own)
		must(t, err)
		config, err := identity.TLS(peer)
		must(t, err)
		return config
	}
	listener, err := tls.Listen("tcp", "127.0.0.1:0", config(labapi.RoleCheckout, labapi.RoleRunner))
	must(t, err)
	go func() { _ = Serve(t.Context(), listener, dir) }()
	return func(role labapi.Role) Client {
		return Client{Address: listener.Addr().String(), TLS: config(role, labapi.RoleCheckout)}
	}
}

func sampleTree(t *testing.T) string {
	outside := t.TempDir()
	must(t, os.WriteFile(filepath.Join(outside, "private.yaml"), []byte("private"), 0o600))
	dir := filepath.Join(outside, "tree")
	must(t, os.CopyFS(dir, fstest.MapFS{
		"qa/chat/dm.yaml": {Data: []byte("dm")}, "qa/notes.txt": {}, "qa/.hidden/x.yaml": {}, "common/shared.yml": {Data: []byte("shared")},
		"bin/run":         {Data: []byte("run"), Mode: 0o755},
		"qa/shared.yml":   {Data: []byte("../common/shared.yml"), Mode: os.ModeSymlink},
		"leaky/link.yaml": {Data: []byte("../../private.yaml"), Mode: os.ModeSymlink},
	}))
	return dir
}

func TestScenariosAreTheYAMLFilesAtAPath(t *testing.T) {
	client := served(t, sampleTree(t))(labapi.RoleRunner)
	both := []catalog.File{
		{Path: "chat/dm.yaml", Data: []byte("dm"), Origin: "qa/chat/dm.yaml"}, {Path: "shared.yml", Data: []byte("shared"), Origin: "qa/shared.yml"},
	}
	for path, want := range map[string][]catalog.File{
		"qa": both, "./qa/": both, "/qa": both, "qa/chat/dm.yaml": {{Data: []byte("dm"), Origin: "qa/chat/dm.yaml"}},
	} {
		got, err := client.Scenarios(t.Context(), path)
		if diff := cmp.Diff(want, got); diff != "" || err != nil {
			t.Errorf("%s: %v (-want +got):\n%s", path, err, diff)
		}
	}
	for path, reason := range map[string]string{
		"bin": verdict.ReasonSourceNotFound, "missing": verdict.ReasonSourceNotFound, "../private.yaml": verdict.ReasonSourceNotFound,
		"leaky": verdict.ReasonScenarioInvalid, "leaky/link.yaml": verdict.ReasonScenarioInvalid,
	} {
		files, err := client.Scenarios(t.Context(), path)
		if failure, _ := errors.AsType[*verdict.Failure](err); failure == nil || failure.Reason != reason || files != nil {
			t.Errorf("%s: got %v, %v; want %s", path, files, err, reason)
		}
	}
}

func TestOnlyTheLabsRunnerGetsTheSnapshot(t *testing.T) {
	clientOf, dir := served(t, sampleTree(t)), filepath.Join(t.TempDir(), "repo")
	if err := clientOf(labapi.RoleProvider).Download(t.Context(), dir); !errors.Is(err, ErrUnreachable) {
		t.Fatalf("another party got %v", err)
	}
	must(t, clientOf(labapi.RoleRunner).Download(t.Context(), dir))
	shared, _ := os.ReadFile(filepath.Join(dir, "qa/shared.yml"))
	target, _ := os.Readlink(filepath.Join(dir, "leaky/link.yaml"))
	info, err := os.Stat(filepath.Join(dir, "bin/run"))
	if err != nil || info.Mode()&0o100 == 0 || string(shared) != "shared" || target != "../../private.yaml" {
		t.Errorf("got %v, %v, %q and %q", info, err, shared, target)
	}
}

func TestASnapshotThatBreaksOffIsNoCheckout(t *testing.T) {
	client := served(t, filepath.Join(t.TempDir(), "gone"))(labapi.RoleRunner)
	if client.Download(t.Context(), filepath.Join(t.TempDir(), "repo")) == nil {
		t.Error("the download of a checkout that cannot be read succeeded")
	}
}

func TestUnpackStaysInsideItsDirectoryAndLimits(t *testing.T) {
	file := func(name string) tar.Header { return tar.Header{Name: name, Typeflag: tar.TypeReg} }
	link := func(name, target string) tar.Header {
		return tar.Header{Name: name, Typeflag: tar.TypeSymlink, Linkname: target}
	}
	for name, test := range map[string]struct {
		headers []tar.Header
		problem string
	}{
		"parent":          {[]tar.Header{file("../outside")}, "may not hold"},
		"git directory":   {[]tar.Header{{Name: ".Git/", Typeflag: tar.TypeDir}}, "may not hold"},
		"through a link":  {[]tar.Header{link("up", ".."), file("up/outside")}, "escapes"},
		"onto a link":     {[]tar.Header{link("x", "../outside"), file("x")}, "exists"},
		"hard link":       {[]tar.Header{{Name: "x", Typeflag: tar.TypeLink, Linkname: "../outside"}}, "is not a file"},
		"too large":       {[]tar.Header{{Name: "x", Typeflag: tar.TypeReg, Size: MaxBytes + 1}}, "past its limit"},
		"too deep":        {[]tar.Header{file(strings.Repeat("d/", MaxDepth) + "x")}, "past its limit"},
		"cut in its data": {[]tar.Header{{Name: "x", Typeflag: tar.TypeReg, Size: 10}}, "EOF"},
	} {
		var stream bytes.Buffer
		archive := tar.NewWriter(&stream)
		for _, header := range test.headers {
			must(t, archive.WriteHeader(&header))
		}
		parent := t.TempDir()
		err := Unpack(&stream, filepath.Join(parent, "repo"))
		if beside, _ := os.ReadDir(parent); err == nil || !strings.Contains(err.Error(), test.problem) || len(beside) != 1 {
			t.Errorf("%s: got %v and %v, want an error with %q", name, err, beside, test.problem)
		}
	}
}
