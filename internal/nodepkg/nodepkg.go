// Package nodepkg finds the npm packages that lanes run: in an image that holds them, or in a cache that npm fills.
package nodepkg

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/clawqa/clawqa/internal/filecache"
)

// ImageRoot is the root of the store in an image.
const ImageRoot = "/packages"

// Package is one exact version of an npm package.
type Package struct {
	Name    string
	Version string
}

func (p Package) String() string { return p.Name + "@" + p.Version }

// Prefix is the name of the package's own directory in a store.
func (p Package) Prefix() string { return strings.ReplaceAll(p.String(), "/", "+") }

// Store is a directory of packages, each with its dependencies in its own node_modules and without its peers.
type Store struct {
	Root string
	// Node is the program that runs them.
	Node string
	// Fetch lets npm install a package that is missing. A pod never does.
	Fetch bool
	// Log, unless nil, is told of each install.
	Log io.Writer
}

// InImage is the store of the image that this process runs in.
func InImage() Store { return Store{Root: ImageRoot, Node: "node"} }

// Dir returns the directory of the package's package.json.
func (s Store) Dir(ctx context.Context, p Package) (string, error) {
	prefix := filepath.Join(s.Root, p.Prefix())
	if s.Fetch {
		if err := s.Install(ctx, p, prefix, nil, "--install-strategy=shallow", "--legacy-peer-deps"); err != nil {
			return "", err
		}
	}
	dir := filepath.Join(prefix, "node_modules", p.Name)
	if _, err := os.Stat(dir); err != nil {
		return "", fmt.Errorf("the package %s is not in %s: %w", p, s.Root, err)
	}
	return dir, nil
}

// Install has npm put a package under prefix, unless that exists. It appears there whole or not at all:
// finish, unless nil, completes the draft. No script of a package runs.
func (s Store) Install(ctx context.Context, p Package, prefix string, finish func(draft string) error, flags ...string) error {
	return filecache.BuildOnce(ctx, prefix, func(draft string) error {
		if err := s.install(ctx, p.String(), prefix, draft, append(flags, p.String())...); err != nil || finish == nil {
			return err
		}
		return finish(draft)
	})
}

func (s Store) install(ctx context.Context, what, prefix, draft string, args ...string) error {
	if s.Log != nil {
		_, _ = fmt.Fprintf(s.Log, "Installing %s in %s\n", what, prefix)
	}
	command := s.npm(ctx, append([]string{"install", "--prefix", draft, "--ignore-scripts", "--no-audit", "--no-fund"}, args...)...)
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("install %s: npm: %w\n%s", what, err, strings.TrimSpace(string(output)))
	}
	return nil
}

// Resolve returns the version that one of a package's tags, such as latest, names now.
func (s Store) Resolve(ctx context.Context, name, tag string) (string, error) {
	var complaint strings.Builder
	command := s.npm(ctx, "view", "--prefer-online", "--json", name, "dist-tags")
	command.Stderr = &complaint
	output, err := command.Output()
	var tags map[string]string
	if err == nil {
		err = json.Unmarshal(output, &tags)
	}
	if err != nil {
		return "", fmt.Errorf("ask npm for the tags of %s: %w\n%s", name, err, strings.TrimSpace(complaint.String()))
	}
	if tags[tag] == "" {
		return "", fmt.Errorf("the tags of %s are %s", name, strings.Join(slices.Sorted(maps.Keys(tags)), ", "))
	}
	return tags[tag], nil
}

func (s Store) npm(ctx context.Context, args ...string) *exec.Cmd {
	program, err := exec.LookPath(filepath.Join(filepath.Dir(s.Node), "npm"))
	if err != nil {
		program = "npm"
	}
	command := exec.CommandContext(ctx, program, append(args, "--loglevel=error")...)
	command.Env = append(os.Environ(), "PATH="+s.Path())
	return command
}

// Path is this process's PATH with the store's Node first.
func (s Store) Path() string {
	if !filepath.IsAbs(s.Node) {
		return os.Getenv("PATH")
	}
	return filepath.Dir(s.Node) + string(filepath.ListSeparator) + os.Getenv("PATH")
}
