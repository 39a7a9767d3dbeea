// Package stage puts a transport's plugins where a Gateway trusts them, in pods and in local runs.
// clawqa-init links it, so it imports little.
package stage

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/clawqa/clawqa/internal/nodepkg"
	"github.com/clawqa/clawqa/qa/openclaw"
)

// Plugin is a channel plugin that is not part of clawqa. A Gateway that bundles one of the same id uses its own.
type Plugin struct {
	ID string `json:"id"`
	// Package is its name on npm. It is empty for the plugin of an external adapter.
	Package string `json:"package,omitempty"`
	// Version is the last that there is. It is empty for a plugin that is still released with each Gateway.
	Version string `json:"version,omitempty"`
}

// For returns the package that goes with a version of the Gateway.
func (p Plugin) For(gatewayVersion string) nodepkg.Package {
	return nodepkg.Package{Name: p.Package, Version: openclaw.PluginVersion(gatewayVersion, p.Version)}
}

// Source says where plugins come from, and how they are copied.
type Source struct {
	Store          nodepkg.Store
	GatewayVersion string
	// AdapterDir holds the plugin that has no package.
	AdapterDir string
	// Copy must keep a package's node_modules out of the target: there the Gateway would read a CommonJS file as an ES module.
	Copy func(source, target string) error
}

// Missing copies each plugin that dir does not have yet to dir/<id>.
func Missing(ctx context.Context, dir string, plugins []Plugin, from Source) (err error) {
	for _, plugin := range plugins {
		source, target := from.AdapterDir, filepath.Join(dir, plugin.ID)
		if _, err := os.Stat(target); err == nil {
			continue
		}
		if plugin.Package != "" {
			if source, err = from.Store.Dir(ctx, plugin.For(from.GatewayVersion)); err != nil {
				return fmt.Errorf("the Gateway does not bundle the plugin %s: %w", plugin.ID, err)
			}
		}
		if err := from.Copy(source, target); err != nil {
			return fmt.Errorf("copy the plugin %s: %w", plugin.ID, err)
		}
	}
	return nil
}

// Embedded writes the named directories of plugins to dir, in place of what is there.
func Embedded(dir string, plugins fs.FS, ids []string) error {
	for _, id := range ids {
		if err := writePlugin(filepath.Join(dir, id), plugins, id); err != nil {
			return fmt.Errorf("stage the plugin %s: %w", id, err)
		}
	}
	return nil
}

func writePlugin(target string, plugins fs.FS, id string) error {
	plugin, err := fs.Sub(plugins, id)
	if err != nil {
		return err
	}
	if err := errors.Join(os.RemoveAll(target), os.MkdirAll(target, 0o755), os.CopyFS(target, plugin)); err != nil {
		return err
	}
	// CopyFS leaves the modes to the umask, which is 0 in some containers. The Gateway blocks a world-writable plugin.
	return fs.WalkDir(plugin, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		mode := fs.FileMode(0o644)
		if entry.IsDir() {
			mode = 0o755
		}
		return os.Chmod(filepath.Join(target, name), mode)
	})
}
