// Package upstreamtest finds OpenClaw's own scenario files, which are no part of this repository.
package upstreamtest

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Variable names a checkout of OpenClaw, its qa/scenarios folder, or a sample: a folder with scenarios and
// scenarios.tsv. A relative path starts at this repository's root. The Makefile sets it from UPSTREAM.
const Variable = "CLAWQA_UPSTREAM"

const defaultDir = "../shared/upstream"

// Path returns where a file or folder is, given its name in the sample, and skips the test if it is absent.
// The name "scenarios" is the folder of scenario files in every layout.
func Path(t testing.TB, name string) string {
	t.Helper()
	dir := cmp.Or(os.Getenv(Variable), defaultDir)
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(repositoryRoot(t), dir)
	}
	if _, err := os.Stat(dir); err != nil && os.Getenv(Variable) != "" {
		t.Fatalf("UPSTREAM or %s: %v", Variable, err)
	}
	path := filepath.Join(dir, name)
	if first, rest, _ := strings.Cut(name, "/"); first == "scenarios" {
		path = filepath.Join(scenariosIn(dir), rest)
	}
	if !exists(path) {
		t.Skipf("needs %s, of OpenClaw's own files: see UPSTREAM in docs/dev/conformance.md", path)
	}
	return path
}

func scenariosIn(dir string) string {
	for _, below := range []string{"qa/scenarios", "scenarios"} {
		if exists(filepath.Join(dir, below)) {
			return filepath.Join(dir, below)
		}
	}
	return dir
}

func repositoryRoot(t testing.TB) string {
	t.Helper()
	dir, err := os.Getwd()
	for ; err == nil && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if exists(filepath.Join(dir, "go.mod")) {
			return dir
		}
	}
	t.Fatalf("the test runs outside the repository: %v", err)
	return ""
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
