package inside

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/clawqa/clawqa/internal/redact"
	"github.com/clawqa/clawqa/qa/supervisor"
)

const (
	browserStartLimit = 2 * time.Minute
	browserInterval   = 50 * time.Millisecond
	browserLogBytes   = 2 << 10
)

var browserNames = []string{"chromium", "chromium-browser", "chromium-headless-shell", "google-chrome", "google-chrome-stable"}

// FindBrowser returns the Chromium on the PATH.
func FindBrowser() (string, error) {
	for _, name := range browserNames {
		if program, err := exec.LookPath(name); err == nil {
			return program, nil
		}
	}
	return "", fmt.Errorf("the scenario needs a browser, and the PATH has none of %s", strings.Join(browserNames, ", "))
}

// startBrowser starts a headless Chromium and returns its CDP URL. It has a supervisor of its own, as it has
// a container of its own in a pod, so that it ends with this process and a restart of the Gateway leaves it alone.
func (s *service) startBrowser(ctx context.Context, spec Spec) (string, error) {
	program, dir := spec.Browser, filepath.Join(spec.Dir, "browser")
	owner, err := s.spawn(dir, dir, []string{"PATH=" + spec.Path, "HOME=" + dir, "TMPDIR=" + dir})
	if err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(ctx, browserStartLimit)
	defer cancel()
	client, err := supervisor.NewClient(ctx, owner.Conn)
	if err != nil {
		return "", err
	}
	profile := filepath.Join(dir, "profile")
	argv := []string{
		program, "--headless", "--remote-debugging-port=0", "--user-data-dir=" + profile, "--window-size=1280,800",
		"--no-first-run", "--disable-gpu", "--disable-background-networking", "--disable-dev-shm-usage", "--use-mock-keychain",
	}
	if os.Geteuid() == 0 || spec.Sandboxed {
		argv = append(argv, "--no-sandbox") // Its own sandbox works neither as root nor, on every system, within ours.
	}
	output := redact.New().Tail(browserLogBytes)
	process, err := client.Start(supervisor.Spec{Argv: append(argv, "about:blank"), MergeOutput: true}, output, io.Discard)
	if err != nil {
		return "", err
	}
	go func() {
		_, _ = process.Wait(ctx)
		cancel()
	}()
	for ctx.Err() == nil {
		written, _ := os.ReadFile(filepath.Join(profile, "DevToolsActivePort"))
		if port, _, complete := strings.Cut(string(written), "\n"); complete {
			return "http://127.0.0.1:" + port, nil
		}
		time.Sleep(browserInterval)
	}
	return "", fmt.Errorf("%s did not start:\n%s", program, output.String())
}
