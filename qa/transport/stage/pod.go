package stage

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/clawqa/clawqa/internal/nodepkg"
	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/supervisor"
)

// Volume is the directory that a pod's init containers fill, one after the other, for containers of other images.
type Volume string

// versionFile tells the container of the plugins image which OpenClaw the Gateway's image holds.
const versionFile = "openclaw-version"

func (v Volume) path(names ...string) string {
	return filepath.Join(string(v), filepath.Join(names...))
}

// AddOwn runs in clawqa's image. It adds bin/<program>, plugins/<id> and a home that is not world-writable.
func (v Volume) AddOwn(programs []string, plugins fs.FS, ids []string) error {
	for _, program := range programs {
		if err := copyProgram(program, v.path("bin", filepath.Base(program))); err != nil {
			return fmt.Errorf("stage %s: %w", program, err)
		}
	}
	return errors.Join(os.MkdirAll(v.path("home"), 0o755), Embedded(v.path("plugins"), plugins, ids))
}

// AddBundled runs in the Gateway's image, and adds those of the plugins that it bundles. A pod's mounts are fixed
// before anyone has looked inside its image, so the copy is what the Gateway finds in their place.
func (v Volume) AddBundled(installDir string, plugins []Plugin) error {
	version, err := supervisor.InstalledVersion(installDir)
	if err != nil {
		return err
	}
	for _, plugin := range plugins {
		own := filepath.Join(installDir, openclaw.PluginsDir, plugin.ID)
		if _, err := os.Stat(own); errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err := os.CopyFS(v.path("plugins", plugin.ID), os.DirFS(own)); err != nil {
			return fmt.Errorf("copy the plugin in %s: %w", own, err)
		}
	}
	return os.WriteFile(v.path(versionFile), []byte(version), 0o644)
}

// AddPublished follows AddBundled, in the plugins image or an adapter's, and adds the plugins that are still missing.
func (v Volume) AddPublished(ctx context.Context, store nodepkg.Store, adapterDir string, plugins []Plugin) error {
	version, err := os.ReadFile(v.path(versionFile))
	if err != nil {
		return err
	}
	err = Missing(ctx, v.path("plugins"), plugins, Source{Store: store, GatewayVersion: string(version), AdapterDir: adapterDir, Copy: v.copyPackage})
	if adapterDir == "" && errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%w; set spec.gateway.pluginsImage, or the manager's --plugins-image, to one made for OpenClaw %s", err, version)
	}
	return err
}

// copyPackage copies the dependencies too, since the source's image is gone when the Gateway starts.
func (v Volume) copyPackage(source, target string) error {
	aside := v.path("dependencies", filepath.Base(target))
	if err := errors.Join(os.CopyFS(target, os.DirFS(source)), os.MkdirAll(aside, 0o755)); err != nil {
		return err
	}
	inside, outside := filepath.Join(target, "node_modules"), filepath.Join(aside, "node_modules")
	if err := os.Rename(inside, outside); errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	return os.Symlink(outside, inside)
}

func copyProgram(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer func() { _ = source.Close() }()
	if err := os.MkdirAll(filepath.Dir(to), 0o755); err != nil {
		return err
	}
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o755)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}
