// Package gittest makes git repositories for tests with the real git program, and serves them on loopback.
package gittest

import (
	"io"
	"net/http"
	"net/http/cgi" //nolint:gosec // It serves only a test's own repository.
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Repository has a work tree, and the default branch main.
type Repository struct {
	Dir string
	t   testing.TB
	git string
}

var environment = []string{
	"GIT_CONFIG_GLOBAL=/dev/null", "GIT_CONFIG_NOSYSTEM=1",
	"GIT_AUTHOR_NAME=Test", "GIT_AUTHOR_EMAIL=test@example.test", "GIT_COMMITTER_NAME=Test", "GIT_COMMITTER_EMAIL=test@example.test",
}

// New makes an empty repository. It skips the test if there is no git.
func New(t testing.TB) *Repository {
	t.Helper()
	git, err := exec.LookPath("git")
	if err != nil {
		t.Skip("git is not installed")
	}
	r := &Repository{Dir: filepath.Join(t.TempDir(), "project"), t: t, git: git}
	if err := os.Mkdir(r.Dir, 0o700); err != nil {
		t.Fatal(err)
	}
	r.Git("init", "--quiet", "--initial-branch=main")
	return r
}

// Command returns a git command in the repository that reads none of the user's configuration.
func (r *Repository) Command(args ...string) *exec.Cmd {
	command := exec.CommandContext(r.t.Context(), r.git, args...)
	command.Dir, command.Env = r.Dir, environment
	return command
}

// Git runs a command and returns what it prints.
func (r *Repository) Git(args ...string) string {
	r.t.Helper()
	output, err := r.Command(args...).CombinedOutput()
	if err != nil {
		r.t.Fatalf("git %v: %v\n%s", args, err, output)
	}
	return strings.TrimSpace(string(output))
}

// Commit writes the files, commits the whole work tree and returns the commit's id.
func (r *Repository) Commit(files map[string]string) string {
	r.t.Helper()
	for name, text := range files {
		name = filepath.Join(r.Dir, name)
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			r.t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			r.t.Fatal(err)
		}
	}
	r.Git("add", "--all")
	r.Git("commit", "--quiet", "--message=change")
	return r.Git("rev-parse", "HEAD")
}

// Handler serves the repository at /project with git's own http-backend.
func (r *Repository) Handler() http.Handler {
	return &cgi.Handler{
		Path: r.git, Args: []string{"http-backend"}, Stderr: io.Discard,
		Env: append([]string{"GIT_PROJECT_ROOT=" + filepath.Dir(r.Dir), "GIT_HTTP_EXPORT_ALL=1"}, environment...),
	}
}
