package supervisor

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/clawqa/clawqa/internal/redact"
	"github.com/clawqa/clawqa/qa/openclaw"
)

// InstalledVersion returns the version of the OpenClaw package in dir, or an error that names dir.
func InstalledVersion(dir string) (string, error) {
	if _, err := os.Stat(filepath.Join(dir, openclaw.Launcher)); err != nil {
		return "", fmt.Errorf("OpenClaw is not installed in %s: %w", dir, err)
	}
	version, err := packageVersion(dir)
	if err != nil {
		return "", fmt.Errorf("OpenClaw is not installed in %s: read its package.json: %w", dir, err)
	}
	return version, nil
}

func packageVersion(dir string) (string, error) {
	var manifest struct {
		Version string `json:"version"`
	}
	data, err := os.ReadFile(filepath.Join(dir, "package.json"))
	if err == nil {
		err = json.Unmarshal(data, &manifest)
	}
	return manifest.Version, err
}

func describe(options Options) Hello {
	hello := Hello{InstallDir: options.InstallDir, KeySocket: options.KeySocket, Init: os.Getpid() == 1, NodeOptions: os.Getenv("NODE_OPTIONS")}
	var err error
	if hello.Version, err = InstalledVersion(options.InstallDir); err != nil {
		hello.InstallProblem = err.Error()
		// A missing manifest is reported by the code that needs one.
		hello.Manifest, _ = os.ReadFile(filepath.Join(options.InstallDir, openclaw.PluginManifest))
	}
	_, err = os.Stat(filepath.Join(options.InstallDir, openclaw.Entrypoint))
	hello.HasEntrypoint = err == nil
	// An install without the directory bundles nothing.
	bundled, _ := os.ReadDir(filepath.Join(options.InstallDir, openclaw.PluginsDir))
	hello.PluginVersions = map[string]string{}
	for _, plugin := range bundled {
		hello.Plugins = append(hello.Plugins, plugin.Name())
		if version, err := packageVersion(filepath.Join(options.InstallDir, openclaw.PluginsDir, plugin.Name())); err == nil {
			hello.PluginVersions[plugin.Name()] = version
		}
	}
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		hello.Secrets = append(hello.Secrets, redact.SecretsIn(name, value)...)
	}
	return hello
}
