package runner

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/clawqa/clawqa/qa/transport"
)

// Stage fills dir with what containers of other images need from ours: bin/clawqa, plugins/<id> and a home that is not world-writable.
func Stage(dir string, factory transport.Factory) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	if err := copyProgram(self, filepath.Join(dir, "bin", "clawqa")); err != nil {
		return fmt.Errorf("stage clawqa: %w", err)
	}
	return errors.Join(os.MkdirAll(filepath.Join(dir, "home"), 0o755), StagePlugins(filepath.Join(dir, "plugins"), factory))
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

// StagePlugins writes each of a transport's plugins to dir/<id>, in place of what is there.
func StagePlugins(dir string, factory transport.Factory) error {
	for _, id := range factory.Embedded() {
		if err := stagePlugin(filepath.Join(dir, id), factory.Plugins, id); err != nil {
			return fmt.Errorf("stage the plugin %s: %w", id, err)
		}
	}
	return nil
}

func stagePlugin(target string, plugins fs.FS, id string) error {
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
