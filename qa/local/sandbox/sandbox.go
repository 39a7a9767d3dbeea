// Package sandbox confines a program with bubblewrap, which needs no root.
package sandbox

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// Variable turns the sandbox off when it is "off".
const Variable = "CLAWQA_SANDBOX"

// system holds the machine's programs and the settings that they need to run. The rest of /etc may hold a real bot's
// config, and /run and /var hold the machine's sockets.
var system = []string{
	"/usr", "/bin", "/sbin", "/lib*", "/nix/store", "/run/current-system/sw", "/home/linuxbrew/.linuxbrew", "/opt/google/chrome",
	"/etc/alternatives", "/etc/ld.so.*", "/etc/passwd", "/etc/group", "/etc/nsswitch.conf", "/etc/hosts", "/etc/resolv.conf",
	"/etc/protocols", "/etc/services", "/etc/localtime", "/etc/os-release", "/etc/mime.types", "/etc/fonts", "/etc/chromium*",
	"/etc/ssl/certs", "/etc/ssl/cert.pem", "/etc/ssl/openssl.cnf", "/etc/ca-certificates", "/etc/crypto-policies",
	"/etc/pki/tls/certs", "/etc/pki/ca-trust", "/sys/devices/system/cpu", "/sys/fs/cgroup",
}

// Policy lists what a confined program may use of this machine, besides the system's programs. It sees no outside
// process.
type Policy struct {
	// Read and Write are absolute paths, which are the same inside. A path of Read that does not exist is left out.
	Read, Write []string
	// Hide names directories that look empty inside, even below one that is shown. What Read and Write name in them stays.
	Hide []string
	// HostNetwork gives it the machine's network. Otherwise it has only a loopback of its own.
	HostNetwork bool
}

// Sandbox is a bubblewrap that works on this machine.
type Sandbox struct{ program string }

// Find returns the machine's sandbox after a trial run in it, or an error that says why there is none.
func Find(ctx context.Context) (Sandbox, error) {
	if os.Getenv(Variable) == "off" {
		return Sandbox{}, errors.New(Variable + " is off")
	}
	if runtime.GOOS != "linux" {
		return Sandbox{}, errors.New("only Linux has the namespaces for it")
	}
	program, err := exec.LookPath("bwrap")
	if err != nil {
		return Sandbox{}, errors.New("the PATH has no bwrap, which the package bubblewrap installs")
	}
	s := Sandbox{program: program}
	argv := s.Command(Policy{}, "/bin/sh", "-c", ":")
	if output, err := exec.CommandContext(context.WithoutCancel(ctx), argv[0], argv[1:]...).CombinedOutput(); err != nil {
		return Sandbox{}, fmt.Errorf("bubblewrap does not work here (%w): %s", err, strings.Join(strings.Fields(string(output)), " "))
	}
	return s, nil
}

// Command returns the command line that runs argv under the policy. All that argv starts is killed when it ends.
func (s Sandbox) Command(policy Policy, argv ...string) []string {
	command := []string{
		s.program, "--unshare-all", "--unshare-user", "--cap-drop", "ALL", "--die-with-parent", "--chdir", "/",
		"--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp",
	}
	if policy.HostNetwork {
		command = append(command, "--share-net")
	}
	for _, m := range policy.mounts() {
		if command = append(command, m.flag, m.path); m.flag != hide {
			command = append(command, m.path)
		}
	}
	return append(append(command, "--remount-ro", "/", "--"), argv...)
}

// The flags of bubblewrap that make a mount.
const (
	read  = "--ro-bind-try"
	write = "--bind"
	hide  = "--tmpfs"
)

type mount struct{ flag, path string }

// mounts puts a directory before those inside it, so that the most exact rule for a path holds.
func (p Policy) mounts() (mounts []mount) {
	add := func(flag string, paths []string) {
		for _, path := range paths {
			if filepath.IsAbs(path) {
				mounts = append(mounts, mount{flag, filepath.Clean(path)})
			}
		}
	}
	for _, pattern := range system {
		found, _ := filepath.Glob(pattern) // The patterns are well formed.
		add(read, found)
	}
	for _, path := range p.Read {
		if target, err := filepath.EvalSymlinks(path); err == nil {
			add(read, []string{path, target})
		}
	}
	add(write, p.Write)
	for _, dir := range p.Hide {
		if dir, err := filepath.EvalSymlinks(dir); err == nil {
			add(hide, []string{dir})
		}
	}
	slices.SortStableFunc(mounts, func(a, b mount) int { return strings.Compare(a.path, b.path) })
	// A mount that changes nothing is left out, since none can be made on a link.
	var needed []mount
	for _, m := range mounts {
		around := hide
		for _, outer := range needed {
			if strings.HasPrefix(m.path+"/", outer.path+"/") {
				around = outer.flag
			}
		}
		if m.flag != around {
			needed = append(needed, m)
		}
	}
	return needed
}
