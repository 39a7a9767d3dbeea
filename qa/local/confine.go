package local

import (
	"cmp"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/local/inside"
	"github.com/clawqa/clawqa/qa/local/sandbox"
	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/openclaw/userconfig"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
)

// confinement says how a lab is isolated from this machine and the network.
type confinement struct {
	// sandbox is nil if the lab has none.
	sandbox *sandbox.Sandbox
	// unconfinedReason says why the lab can reach outside. It is empty if it cannot.
	unconfinedReason string
}

func confinementFor(ctx context.Context, options Options, live bool) confinement {
	switch {
	case options.InProcess:
		return confinement{unconfinedReason: "its runner shares a process with its caller"}
	case options.Setup.Tests:
		return confinement{unconfinedReason: "tests get this machine's programs and network"}
	}
	found, err := sandbox.Find(ctx)
	switch {
	case err != nil:
		return confinement{unconfinedReason: err.Error()}
	case live:
		return confinement{&found, "a live channel needs the network"}
	case options.Egress:
		return confinement{&found, "the suite has egress"}
	}
	return confinement{sandbox: &found}
}

// wrap returns the function that confines a command line to the lab.
func (c confinement) wrap(setup catalog.Setup, config labapi.Config, installs []Staged, spec inside.Spec) func(argv ...string) []string {
	return func(argv ...string) []string {
		if c.sandbox == nil {
			return argv
		}
		home, _ := os.UserHomeDir() // With no home directory there is nothing to hide.
		policy := sandbox.Policy{
			HostNetwork: c.unconfinedReason != "",
			Write:       []string{spec.Dir},
			Read: []string{
				argv[0], withDependencies(spec.CompanionInstall), spec.Browser, browserDir(spec.Browser), os.Getenv("SSL_CERT_FILE"), os.Getenv("SSL_CERT_DIR"),
			},
			// The servers run outside, from files in that directory.
			Hide: []string{filepath.Join(spec.Dir, serverDir), home, os.Getenv(openclaw.HomeEnv), os.Getenv(openclaw.StateDirEnv)},
		}
		for _, staged := range installs {
			install, node := staged.original, filepath.Dir(staged.original.Node)
			policy.Read = append(policy.Read, install.Node, node, filepath.Join(node, "..", "lib"), staged.root, withDependencies(install.Dir), install.Packages().Root)
			// Other labs run the code in this cache, so one with a user's files may only read it.
			if !config.HasUsersFiles(setup.HoldsUsersOwn()) && setup.Checkout == nil {
				policy.Write = append(policy.Write, staged.CompileCache())
			}
		}
		for _, inputs := range []labapi.Inputs{config.Inputs, cmp.Or(config.Baseline, &labapi.Baseline{}).Inputs} {
			var own userconfig.Config
			_ = json.Unmarshal(inputs[labapi.InputConfig], &own) // The runner says what is wrong with it.
			for _, plugin := range own.Plugins {
				policy.Read = append(policy.Read, withDependencies(plugin.Path))
			}
		}
		return c.sandbox.Command(policy, argv...)
	}
}

// withDependencies returns the directory that holds a package and those that a package manager put beside it.
func withDependencies(dir string) string {
	if above, _, found := strings.Cut(dir, "/"+modules+"/"); found {
		return filepath.Join(above, modules)
	}
	return dir
}

// browserDir holds a browser's libraries and resources, which lie beside its program.
func browserDir(program string) string {
	target, err := filepath.EvalSymlinks(program)
	if program == "" || err != nil {
		return ""
	}
	return filepath.Dir(target)
}

// runnerEnvironment is the part of the user's environment that drivers read.
func runnerEnvironment() (env []string) {
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(strings.ToUpper(variable), "=")
		if name == "TZ" || strings.HasPrefix(name, "SSL_CERT_") || strings.HasSuffix(name, "_PROXY") || strings.HasSuffix(name, "_CAPTURE_CONTENT") {
			env = append(env, variable)
		}
	}
	return env
}
