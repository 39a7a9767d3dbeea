package runner

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/clawqa/clawqa/internal/nodepkg"
	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/supervisor"
	"github.com/clawqa/clawqa/qa/transport"
)

// versionFile tells the container of the plugins image which OpenClaw the Gateway's image holds.
const versionFile = "openclaw-version"

// StageBundled runs in the Gateway's image, and copies the published plugins that it bundles to dir/plugins/<id>.
// A pod's mounts are fixed before anyone has looked inside its image, so the copy is what the Gateway finds in their place.
func StageBundled(dir, installDir string, factory transport.Factory) error {
	version, err := supervisor.InstalledVersion(installDir)
	if err != nil {
		return err
	}
	for _, plugin := range factory.Published {
		own := filepath.Join(installDir, openclaw.PluginsDir, plugin.ID)
		if _, err := os.Stat(own); errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err := os.CopyFS(filepath.Join(dir, "plugins", plugin.ID), os.DirFS(own)); err != nil {
			return fmt.Errorf("copy the plugin in %s: %w", own, err)
		}
	}
	return os.WriteFile(filepath.Join(dir, versionFile), []byte(version), 0o644)
}

// StagePublished follows StageBundled, and takes the plugins that are still missing from a store.
func StagePublished(ctx context.Context, dir string, store nodepkg.Store, factory transport.Factory) error {
	if err := CheckCompanion(factory); err != nil {
		return err
	}
	version, err := os.ReadFile(filepath.Join(dir, versionFile))
	if err != nil {
		return err
	}
	for _, plugin := range factory.Published {
		target, wanted := filepath.Join(dir, "plugins", plugin.ID), plugin.For(string(version))
		if _, err := os.Stat(target); err == nil {
			continue
		}
		source, err := factory.Source(ctx, plugin, store, string(version))
		if err != nil {
			return fmt.Errorf("the Gateway's image does not bundle the plugin %s, and no plugins image gave %s: "+
				"set spec.gateway.pluginsImage, or the manager's --plugins-image, to one made for OpenClaw %s", plugin.ID, wanted, version)
		}
		if err := stagePackage(source, target, filepath.Join(dir, "dependencies", plugin.ID)); err != nil {
			return fmt.Errorf("copy %s: %w", wanted, err)
		}
	}
	return nil
}

// CheckCompanion refuses a companion's image that is not what its suite says. It runs where that image's files are.
func CheckCompanion(factory transport.Factory) error {
	if factory.Companion == nil || factory.Companion.Check == nil {
		return nil
	}
	manifest, err := os.ReadFile(filepath.Join(factory.Companion.Dir, openclaw.PluginManifest))
	if err != nil {
		return fmt.Errorf("the adapter %s has no manifest: %w", factory.Companion.Image, err)
	}
	return factory.Companion.Check(manifest)
}

// stagePackage keeps a plugin's dependencies aside: under dist, the Gateway would read a CommonJS file as an ES module.
func stagePackage(source, target, aside string) error {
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

// pluginVersions leaves out our own plugins, which have clawqa's version.
func (r *Runner) pluginVersions() map[string]string {
	versions := maps.Clone(r.supervisor.Hello.PluginVersions)
	maps.DeleteFunc(versions, func(id, _ string) bool {
		return !slices.Contains(r.lab.factory.Allowed(), id) || slices.Contains(r.lab.factory.Embedded(), id)
	})
	return versions
}
