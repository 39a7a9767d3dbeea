package local

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/clawqa/clawqa/internal/filecache"
	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/transport"
	"github.com/clawqa/clawqa/qa/transport/stage"
)

const (
	modules = "node_modules"
	// keptCopies is how many staged copies that nobody uses stay in the cache. Each is some 300 MB.
	keptCopies = 4
)

// Staged is a copy of an install with a transport's plugins among its bundled ones. The Gateway trusts a plugin
// only there, and the original must stay as it is. Labs with the same install and plugins share one copy.
type Staged struct {
	original Install
	root     string
	// inUse keeps other runs from pruning the copy.
	inUse *os.File
}

// InstallDir holds the copy's openclaw.mjs.
func (s Staged) InstallDir() string { return filepath.Join(s.root, modules, openclaw.Package) }

// CompileCache is where Node keeps the copy's compiled code between runs.
func (s Staged) CompileCache() string { return filepath.Join(s.root, "compile-cache") }

// Close lets other runs prune the copy.
func (s Staged) Close() error { return s.inUse.Close() }

// Stage returns the copy for a transport, and makes it if the cache has none.
func Stage(ctx context.Context, install Install, factory transport.Factory) (s Staged, err error) {
	name, err := fingerprint(install.Dir, factory)
	if err != nil {
		return s, err
	}
	s.original, s.root = install, filepath.Join(install.Cache, "staged", name)
	if s.inUse, err = filecache.Lock(ctx, s.root+".lock", syscall.LOCK_SH); err != nil {
		return s, err
	}
	err = filecache.BuildOnce(ctx, s.root, func(root string) error {
		prune(ctx, filepath.Dir(root))
		draft := Staged{root: root}
		if err := copyPackage(install.Dir, draft.InstallDir()); err != nil {
			return err
		}
		bundled := filepath.Join(draft.InstallDir(), openclaw.PluginsDir)
		return errors.Join(
			linkNeighbours(install.Dir, filepath.Join(root, modules)),
			stage.Embedded(bundled, factory.Plugins, factory.Embedded),
			stage.Missing(ctx, bundled, factory.Published, stage.Source{
				Store: install.Packages(), GatewayVersion: install.Version, AdapterDir: factory.CompanionDir(), Copy: copyPackage,
			}),
			os.Mkdir(draft.CompileCache(), 0o700),
		)
	})
	if err != nil {
		return s, errors.Join(fmt.Errorf("stage a copy of %s: %w", install.Dir, err), s.inUse.Close())
	}
	now := time.Now()
	return s, os.Chtimes(s.root, now, now)
}

// walkPackage visits the files that a staged copy needs. It skips .git, and visits node_modules without entering it.
func walkPackage(dir string, visit func(name string, entry fs.DirEntry) error) error {
	return fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() != ".git" {
			err = visit(name, entry)
		}
		if err == nil && entry.IsDir() && (entry.Name() == modules || entry.Name() == ".git") {
			return fs.SkipDir
		}
		return err
	})
}

// fingerprint changes when the package is rebuilt or a plugin changes.
func fingerprint(dir string, factory transport.Factory) (string, error) {
	hash := sha256.New()
	_, _ = fmt.Fprintln(hash, dir, factory.Published)
	note := func(name string, entry fs.DirEntry) error {
		info, err := entry.Info()
		if err == nil && !info.IsDir() {
			_, _ = fmt.Fprintln(hash, name, info.Size(), info.ModTime().UnixNano())
		}
		return err
	}
	err := walkPackage(dir, note)
	if adapter := factory.CompanionDir(); adapter != "" {
		err = errors.Join(err, walkPackage(adapter, note))
	}
	for _, id := range factory.Embedded {
		err = errors.Join(err, fs.WalkDir(factory.Plugins, id, func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			data, err := fs.ReadFile(factory.Plugins, name)
			_, _ = fmt.Fprintf(hash, "%s %d %s", name, len(data), data)
			return err
		}))
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:8]), err
}

// copyPackage copies a package, with a symbolic link in place of its node_modules.
func copyPackage(from, to string) error {
	return walkPackage(from, func(name string, entry fs.DirEntry) error {
		source, target := filepath.Join(from, name), filepath.Join(to, name)
		switch {
		case entry.Name() == modules:
			return os.Symlink(source, target)
		case entry.IsDir():
			return os.MkdirAll(target, 0o755)
		case entry.Type() == fs.ModeSymlink:
			link, err := os.Readlink(source)
			if err != nil {
				return err
			}
			return os.Symlink(link, target)
		case entry.Type().IsRegular():
			info, err := entry.Info()
			if err != nil {
				return err
			}
			data, err := os.ReadFile(source)
			if err != nil {
				return err
			}
			return os.WriteFile(target, data, info.Mode().Perm()&0o755)
		}
		return nil
	})
}

// linkNeighbours gives the copy the dependencies that a package manager put beside the original.
func linkNeighbours(original, to string) error {
	beside := filepath.Dir(original)
	if filepath.Base(beside) != modules {
		return nil
	}
	entries, err := os.ReadDir(beside)
	for _, entry := range entries {
		if name := entry.Name(); name != openclaw.Package && !strings.HasPrefix(name, ".") {
			err = errors.Join(err, os.Symlink(filepath.Join(beside, name), filepath.Join(to, name)))
		}
	}
	return err
}

// prune removes the copies that were used least recently. One that is in use or cannot be removed just stays.
func prune(ctx context.Context, dir string) {
	entries, _ := os.ReadDir(dir)
	var copies []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && info.IsDir() && !strings.HasPrefix(info.Name(), ".") {
			copies = append(copies, info)
		}
	}
	slices.SortFunc(copies, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	noWait, cancel := context.WithCancel(ctx)
	cancel()
	for _, old := range copies[min(keptCopies, len(copies)):] {
		root := filepath.Join(dir, old.Name())
		if unused, err := filecache.Lock(noWait, root+".lock", syscall.LOCK_EX); err == nil {
			// The rename keeps a removal that is cut short from leaving half a copy under the name.
			trash := filepath.Join(dir, ".trash")
			_, _, _, _ = os.RemoveAll(trash), os.Rename(root, trash), os.RemoveAll(trash), unused.Close()
		}
	}
}
