package local

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/clawqa/clawqa/internal/node"
	"github.com/clawqa/clawqa/internal/nodepkg"
	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/supervisor"
)

// exactVersion leaves out tags and ranges, whose meaning changes while a cached install does not.
var exactVersion = regexp.MustCompile(`^\d+\.\d+\.\d+(-[0-9A-Za-z.-]+)?$`)

// npmTag leaves out ranges, such as x and v2026.
var npmTag = regexp.MustCompile(`^[a-uw-z][a-z][a-z0-9-]*$`)

// IsVersion says whether a name is one exact version.
func IsVersion(name string) bool { return exactVersion.MatchString(name) }

// Install is an OpenClaw package on this machine, with a Node that can run it.
type Install struct {
	Dir         string
	Version     string
	Node        string
	NodeVersion string
	// Cache is the directory that holds installs and their staged copies.
	Cache string

	log io.Writer
}

// Find returns the OpenClaw in a directory, or a version or a tag of it from the cache, where npm installs it if need be.
// An empty name means openclaw.DefaultVersion. Progress goes to log.
func Find(ctx context.Context, versionOrDir string, log io.Writer) (install Install, err error) {
	dir := cmp.Or(versionOrDir, openclaw.DefaultVersion)
	if err := openclaw.CheckSupported(dir); err != nil && exactVersion.MatchString(dir) {
		return Install{}, err
	}
	if install, err = findTools(ctx, log); err != nil {
		return Install{}, err
	}
	if _, err := os.Stat(dir); err != nil && npmTag.MatchString(dir) {
		if dir, err = install.Packages().Resolve(ctx, openclaw.Package, dir); err != nil {
			return Install{}, fmt.Errorf("%q is neither a version of OpenClaw, such as %s, nor a tag, nor a directory: %w", versionOrDir, openclaw.DefaultVersion, err)
		}
	}
	if exactVersion.MatchString(dir) {
		if dir, err = install.fetch(ctx, dir); err != nil {
			return Install{}, err
		}
	} else if _, err := os.Stat(dir); err != nil {
		return Install{}, fmt.Errorf("%q is neither a version of OpenClaw, such as %s, nor a directory", dir, openclaw.DefaultVersion)
	}
	if install.Version, err = supervisor.InstalledVersion(dir); err != nil {
		return Install{}, err
	}
	if err := openclaw.CheckSupported(install.Version); err != nil {
		return Install{}, err
	}
	if err := install.fitNode(ctx, dir); err != nil {
		return Install{}, err
	}
	install.Dir, err = realPath(dir)
	return install, err
}

// FindPackages returns the store of npm packages, and installs no OpenClaw.
func FindPackages(ctx context.Context, log io.Writer) (nodepkg.Store, error) {
	install, err := findTools(ctx, log)
	return install.Packages(), err
}

// FindNode returns a Node that OpenClaw runs on.
func FindNode(ctx context.Context, log io.Writer) (string, error) {
	install, err := findTools(ctx, log)
	return install.Node, err
}

// findTools returns an Install that has only its cache and its Node.
func findTools(ctx context.Context, log io.Writer) (install Install, err error) {
	install.log = log
	if install.Cache, err = cacheDir(); err == nil {
		err = install.findNode(ctx)
	}
	return install, err
}

func realPath(name string) (string, error) {
	absolute, err := filepath.Abs(name)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(absolute)
}

func cacheDir() (string, error) {
	dir := os.Getenv("CLAWQA_CACHE")
	if dir == "" {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", fmt.Errorf("find the cache, which CLAWQA_CACHE can name: %w", err)
		}
		dir = filepath.Join(home, ".cache", "clawqa")
	}
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return "", err
	}
	return realPath(dir)
}

// findNode also takes the ranges that a release asks for.
func (i *Install) findNode(ctx context.Context, ranges ...string) error {
	found, err := node.Find(ctx, i.Cache, i.log, append([]string{openclaw.NodeRange}, ranges...)...)
	i.Node, i.NodeVersion = found.Path, found.Version
	return err
}

// fitNode changes to another Node if the package in dir does not run on this one.
func (i *Install) fitNode(ctx context.Context, dir string) error {
	var manifest struct{ Engines struct{ Node string } }
	data, err := os.ReadFile(filepath.Join(dir, "package.json"))
	if err == nil {
		err = json.Unmarshal(data, &manifest)
	}
	if err != nil || cmp.Or(manifest.Engines.Node, openclaw.NodeRange) == openclaw.NodeRange {
		return err
	}
	return i.findNode(ctx, manifest.Engines.Node)
}

// Packages is the store of the plugins and servers that lanes run.
func (i *Install) Packages() nodepkg.Store {
	return nodepkg.Store{Root: filepath.Join(i.Cache, "packages"), Node: i.Node, Fetch: true, Log: i.log}
}

// fetch returns the package's directory in the cache.
func (i *Install) fetch(ctx context.Context, version string) (string, error) {
	store, prefix := i.Packages(), filepath.Join(i.Cache, "openclaw", version)
	inside := filepath.Join("node_modules", openclaw.Package)
	err := store.Install(ctx, nodepkg.Package{Name: openclaw.Package, Version: version}, prefix, func(draft string) error {
		if err := i.fitNode(ctx, filepath.Join(draft, inside)); err != nil {
			return err
		}
		// The first run completes the install, which npm left unfinished.
		command := exec.CommandContext(ctx, i.Node, filepath.Join(draft, inside, openclaw.Launcher), "--version")
		command.Env = append(os.Environ(), "PATH="+i.Packages().Path(), openclaw.HomeEnv+"="+draft, openclaw.StateDirEnv+"="+filepath.Join(draft, ".state"))
		if output, err := command.CombinedOutput(); err != nil {
			return fmt.Errorf("run OpenClaw %s: %w\n%s", version, err, strings.TrimSpace(string(output)))
		}
		return nil
	})
	return filepath.Join(prefix, inside), err
}
