// Package node finds a Node.js whose version fits, or installs one in a cache.
package node

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/clawqa/clawqa/internal/filecache"
)

// Node is one program.
type Node struct{ Path, Version string }

var namedVersion = regexp.MustCompile(`\d+(\.\d+){0,2}`)

// Find returns a Node that is in each of the ranges, which are written as in the engines of a package.json. It looks in
// cache/node, on the PATH and among those that it has installed. Failing that it installs one, and tells log.
func Find(ctx context.Context, cache string, log io.Writer, ranges ...string) (Node, error) {
	var allowed []*semver.Constraints
	for _, text := range ranges {
		versions, err := semver.NewConstraint(text)
		if err != nil {
			return Node{}, fmt.Errorf("read the versions of Node %q: %w", text, err)
		}
		allowed = append(allowed, versions)
	}
	fits := func(text string) bool {
		version, err := semver.NewVersion(text)
		return err == nil && !slices.ContainsFunc(allowed, func(versions *semver.Constraints) bool { return !versions.Check(version) })
	}
	installed, _ := filepath.Glob(filepath.Join(cache, "nodes", "[0-9]*", "bin", "node")) // The pattern is valid.
	for _, program := range append([]string{filepath.Join(cache, "node", "bin", "node"), "node"}, installed...) {
		if found, err := ask(ctx, program); err == nil && fits(found.Version) {
			return found, nil
		}
	}
	wanted := strings.Join(ranges, " and ")
	// The versions that the ranges name are the ones known to exist.
	named := namedVersion.FindAllString(wanted, -1)
	first := slices.IndexFunc(named, fits)
	if first < 0 {
		return Node{}, fmt.Errorf("no Node is %s", wanted)
	}
	version := semver.MustParse(named[first]).String()
	dir := filepath.Join(cache, "nodes", version)
	err := filecache.BuildOnce(ctx, dir, func(draft string) error {
		_, _ = fmt.Fprintf(log, "Installing Node %s in %s\n", version, dir)
		return install(ctx, version, draft, dir)
	})
	var found Node
	if err == nil {
		found, err = ask(ctx, filepath.Join(dir, "bin", "node"))
	}
	if err != nil {
		return Node{}, fmt.Errorf("found no Node %s on the PATH or in %s, and could not install one: %w", wanted, filepath.Join(cache, "node"), err)
	}
	return found, nil
}

// ask gets the path from the program itself, since a version manager's shim would not work in a scrubbed environment.
func ask(ctx context.Context, program string) (found Node, err error) {
	answer, err := exec.CommandContext(ctx, program, "-p", `process.version + " " + process.execPath`).Output()
	if exit, ran := errors.AsType[*exec.ExitError](err); ran {
		err = fmt.Errorf("%s: %w: %s", program, err, exit.Stderr)
	}
	found.Version, found.Path, _ = strings.Cut(strings.TrimSpace(string(answer)), " ")
	return found, err
}
