package transport

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/clawqa/clawqa/qa/openclaw"
)

// CompanionSpec describes the container of a driver that is not part of this program.
type CompanionSpec struct {
	// Image is empty for the Gateway's own, with the lane's plugins where the Gateway has them.
	Image string
	// Dir is where that image has its plugin and the plugin's manifest.
	Dir string
}

// CheckCompanion refuses a companion's image that is not what its suite says, before the lab gets a credential.
// Call it where that image's files are.
func (f Factory) CheckCompanion() error {
	if f.CheckManifest == nil {
		return nil
	}
	manifest, err := os.ReadFile(filepath.Join(f.Companion.Dir, openclaw.PluginManifest))
	if err != nil {
		return fmt.Errorf("the adapter %s has no manifest: %w", f.Companion.Image, err)
	}
	return f.CheckManifest(manifest)
}

// CompanionDir returns CompanionSpec.Dir, or "" for a lane with no companion.
func (f Factory) CompanionDir() string {
	if f.Companion == nil {
		return ""
	}
	return f.Companion.Dir
}

// The variables in the environment of a companion's program.
const (
	// SocketEnv names the unix socket to which the program must connect, once.
	SocketEnv = "CLAWQA_SOCKET"
	// InstallDirEnv names the directory of openclaw.mjs, in a companion that has the Gateway's image.
	InstallDirEnv = "CLAWQA_INSTALL_DIR"
)

// Companion runs programs in the companion's container, which ends with the release.
type Companion interface {
	// Dir has the same path for the runner and the companion. The Gateway cannot reach it.
	Dir() string
	// Installed returns the directory of CompanionSpec.Dir, and the manifest in it.
	Installed() (dir string, manifest []byte)
	// Start runs a program in Dir and returns its connection; ctx limits only the start. Once the program has ended,
	// Read fails with its exit code and its last output, redacted. Close ends the program.
	Start(ctx context.Context, argv []string, env map[string]string) (io.ReadWriteCloser, error)
}
