package node

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/clawqa/clawqa/internal/httpx"
)

const (
	// mirrorEnv is the variable that Node's own tools read.
	mirrorEnv       = "NODEJS_ORG_MIRROR"
	maxArchiveBytes = 256 << 20
)

// install fills draft, which will be renamed to dir. A machine that has micromamba gets conda-forge's build, since
// its mirrors are set up already. Any other gets that of Node's makers.
func install(ctx context.Context, version, draft, dir string) error {
	if _, err := exec.LookPath("micromamba"); err == nil && os.Getenv(mirrorEnv) == "" {
		// It refuses a directory that exists.
		if err := os.Remove(draft); err != nil {
			return err
		}
		return run(exec.CommandContext(ctx, "micromamba", "create", "--yes", "--quiet", "--root-prefix", filepath.Join(filepath.Dir(dir), ".conda"),
			"--prefix", draft, "--relocate-prefix", dir, "--override-channels", "--channel", "conda-forge", "nodejs="+version))
	}
	release := strings.TrimSuffix(cmp.Or(os.Getenv(mirrorEnv), "https://nodejs.org/dist"), "/") + "/v" + version + "/"
	name := fmt.Sprintf("node-v%s-%s-%s.tar.gz", version, runtime.GOOS, strings.Replace(runtime.GOARCH, "amd64", "x64", 1))
	sums, err := download(ctx, release+"SHASUMS256.txt")
	if err != nil {
		return err
	}
	archive, err := download(ctx, release+name)
	if err != nil {
		return err
	}
	if !bytes.Contains(sums, fmt.Appendf(nil, "%x  %s\n", sha256.Sum256(archive), name)) {
		return fmt.Errorf("%s does not have its published checksum", name)
	}
	unpack := exec.CommandContext(ctx, "tar", "-xzf", "-", "--no-same-owner", "--strip-components=1", "-C", draft)
	unpack.Stdin = bytes.NewReader(archive)
	return run(unpack)
}

func run(command *exec.Cmd) error {
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", command.Args[0], err, bytes.TrimSpace(output))
	}
	return nil
}

func download(ctx context.Context, url string) ([]byte, error) {
	data, err := httpx.Call(ctx, http.DefaultClient, http.MethodGet, url, nil, maxArchiveBytes)
	if err != nil {
		// The mirror's address may hold a password.
		return nil, fmt.Errorf("download %s: %w", path.Base(url), err)
	}
	return data, nil
}
