package gitfetch

import (
	"bytes"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/clawqa/clawqa/internal/testing/gittest"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func serve(t *testing.T, handler http.Handler) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL + "/project"
}

func secretDir(t *testing.T, keys map[string]string) string {
	dir := filepath.Join(t.TempDir(), "git-login")
	must(t, os.Mkdir(dir, 0o700))
	for key, value := range keys {
		must(t, os.WriteFile(filepath.Join(dir, key), []byte(value), 0o600))
	}
	return dir
}

// expectFetch checks the commit and the file named version, or else the words of the error.
func expectFetch(t *testing.T, options Options, commit, version, problem string) (dir string, err error) {
	t.Helper()
	dir = filepath.Join(t.TempDir(), "tree")
	got, err := Fetch(t.Context(), options, dir)
	if problem != "" {
		if err == nil || !strings.Contains(err.Error(), problem) {
			t.Errorf("%+v: got %v, want an error with %q", options, err, problem)
		}
		return dir, err
	}
	text, _ := os.ReadFile(filepath.Join(dir, "version"))
	if beside, _ := os.ReadDir(filepath.Dir(dir)); err != nil || got != commit || string(text) != version || len(beside) != 1 {
		t.Errorf("%+v: got commit %s with %q, %v and %v; want %s with %q", options, got, text, beside, err, commit, version)
	}
	return dir, err
}

func TestEveryKindOfRefGivesItsCommit(t *testing.T) {
	repo := gittest.New(t)
	first := repo.Commit(map[string]string{"version": "1"})
	second := repo.Commit(map[string]string{"version": "2"})
	repo.Git("tag", "--annotate", "--message=release", "v2")
	repo.Git("branch", "both")
	third := repo.Commit(map[string]string{"version": "3"})
	repo.Git("tag", "both")
	repo.Git("update-ref", "refs/pull/7/head", third)
	url := serve(t, repo.Handler())

	for _, test := range []struct{ ref, commit, version, problem string }{
		{ref: "", commit: third, version: "3"},
		{ref: "main", commit: third, version: "3"},
		{ref: "v2", commit: second, version: "2"},
		{ref: "refs/heads/both", commit: second, version: "2"},
		{ref: "refs/pull/7/head", commit: third, version: "3"},
		{ref: second, commit: second, version: "2"},
		{ref: first, commit: first, version: "1"}, // No ref points to it, as when a pinned branch has moved on.
		{ref: "both", problem: "write refs/heads/both or refs/tags/both"},
		{ref: "mian", problem: `the ref "mian" is no branch, tag or full commit id`},
		{ref: first[:8], problem: "full commit id"},
		{ref: strings.Repeat("a", 40), problem: "holds a commit aaaa"},
	} {
		_, _ = expectFetch(t, Options{URL: url, Ref: test.ref}, test.commit, test.version, test.problem)
	}
	repo.Git("config", "uploadpack.allowReachableSHA1InWant", "true")
	_, _ = expectFetch(t, Options{URL: url, Ref: first}, first, "1", "")
	_, _ = expectFetch(t, Options{URL: url + "-other"}, "", "", "repository not found")
	_, _ = expectFetch(t, Options{URL: serve(t, gittest.New(t).Handler())}, "", "", "empty")
	_, _ = expectFetch(t, Options{URL: repo.Dir, Ref: "v2", Local: true}, second, "2", "")
	for _, local := range []string{repo.Dir, "file://" + repo.Dir} {
		_, _ = expectFetch(t, Options{URL: local}, "", "", "must start with https://")
	}
}

func TestTheTreeIsAsItWasCommitted(t *testing.T) {
	repo := gittest.New(t)
	must(t, os.WriteFile(filepath.Join(repo.Dir, "run"), []byte("#!/bin/sh\r\n"), 0o700))
	must(t, os.Symlink("deep/er/large", filepath.Join(repo.Dir, "link")))
	large := strings.Repeat("0123456789abcdef", largeBytes/8)
	module := repo.Commit(map[string]string{"version": "1", "deep/er/large": large, "deep/similar": large + "!"})
	repo.Git("update-index", "--add", "--cacheinfo", "160000,"+module+",module")
	repo.Git("commit", "--quiet", "--message=module")
	dir, _ := expectFetch(t, Options{URL: serve(t, repo.Handler())}, repo.Git("rev-parse", "HEAD"), "1", "")

	for name, want := range map[string]string{"link": large, "deep/similar": large + "!", "run": "#!/bin/sh\r\n"} {
		if got, err := os.ReadFile(filepath.Join(dir, name)); string(got) != want {
			t.Errorf("%s has %d bytes (%v), want %d", name, len(got), err, len(want))
		}
	}
	for name, want := range map[string]os.FileMode{"run": 0o100, "version": 0, "module": os.ModeDir | 0o100, "link": os.ModeSymlink | 0o100} {
		if info, err := os.Lstat(filepath.Join(dir, name)); err != nil || info.Mode()&(os.ModeType|0o100) != want {
			t.Errorf("%s: got %v, %v; want the mode bits %v", name, info, err, want)
		}
	}
}

func TestHTTPCredentialsAreUsedAndNeverShown(t *testing.T) {
	const password, token, wrong = "open-sesame-4711", "bearer-of-news-0815", "wrong-horse-battery"
	repo := gittest.New(t)
	commit := repo.Commit(map[string]string{"version": "1"})
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		header := request.Header.Get("Authorization")
		user, given, _ := request.BasicAuth()
		if (user != "qa" || given != password) && header != "Bearer "+token && given != "as-password" {
			http.Error(w, fmt.Sprintf("no entry for %s (%s)", strings.TrimPrefix(header, "Basic "), given), http.StatusUnauthorized)
			return
		}
		asked, _ := io.ReadAll(request.Body)
		if request.Body = io.NopCloser(bytes.NewReader(asked)); len(asked) > 0 && !bytes.Contains(asked, []byte("multi_ack")) {
			http.Error(w, "clients must support multi-ack", http.StatusBadRequest) // As Azure DevOps does.
			return
		}
		repo.Handler().ServeHTTP(w, request)
	}))
	defer server.Close()
	ca := string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))

	for _, test := range []struct {
		keys    map[string]string
		problem string
	}{
		{keys: map[string]string{"username": "qa\n", "password": "\uFEFF" + password + "\r\n", "ca.crt": ca}},
		{keys: map[string]string{"bearerToken": token, "caFile": ca}},
		{keys: map[string]string{"bearerToken": "as-password", "caFile": ca}},
		{map[string]string{"username": "qa", "password": wrong, "ca.crt": ca}, `refused the credentials of Secret "git-login"`},
		{map[string]string{"bearerToken": wrong, "ca.crt": ca}, "refused the credentials"},
		{map[string]string{"password": password, "ca.crt": ca}, "needs the keys username and password"},
		{map[string]string{"bearerToken": token}, "certificate"},
		{map[string]string{"token": token}, `Secret "git-login": it does not exist, or has none of the keys`},
	} {
		_, err := expectFetch(t, Options{URL: server.URL + "/project", SecretDir: secretDir(t, test.keys)}, commit, "1", test.problem)
		for _, secret := range []string{password, token, wrong, base64.StdEncoding.EncodeToString([]byte("qa:" + wrong))} {
			if strings.Contains(fmt.Sprint(err), secret) {
				t.Errorf("%v shows a secret", err)
			}
		}
	}
	for _, url := range []string{
		strings.Replace(server.URL, "//", "//qa:"+password+"@", 1), strings.Replace(server.URL, "//", "//"+password+"@", 1),
		server.URL + "/project?token=" + password,
	} {
		if _, err := expectFetch(t, Options{URL: url}, "", "", "no credentials"); strings.Contains(fmt.Sprint(err), password) {
			t.Errorf("%v shows the password", err)
		}
	}
	closed := serve(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusUnauthorized) }))
	_, _ = expectFetch(t, Options{URL: closed}, "", "", "there is no secretRef")
}
