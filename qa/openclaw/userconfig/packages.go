package userconfig

import (
	"bytes"
	"cmp"
	"encoding/json"
	"path"
	"regexp"
	"slices"
	"strings"
)

// PackageFile describes an npm package, and ModulesDir holds what is installed for it.
const (
	PackageFile = "package.json"
	ModulesDir  = "node_modules"
	lockFile    = "package-lock.json"
)

// Installed is what a back end has installed for the user's plugins and MCP servers, before their lab was confined.
type Installed struct {
	// Modules has the directory that stands for each ModulesDir of the lab's inputs, by its path among them.
	Modules map[string]string `json:"modules,omitempty"`
	// Servers has the program of each MCP server that npx would fetch.
	Servers map[string]string `json:"servers,omitempty"`
	// Missing has a line for each thing that could not be installed.
	Missing []string `json:"missing,omitempty"`
}

// ReadPackageFile decodes a file of npm's. A fault in it is for Node to report, if anything runs the package.
func ReadPackageFile(data []byte, into any) {
	_ = json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), into)
}

// Dependencies returns what each package among the files depends on, by its directory. It passes over a package that
// has brought its own, and takes a version from the lock file if there is one.
func Dependencies(files map[string][]byte) map[string]map[string]string {
	names, byDir := keysOf(files), map[string]map[string]string{}
	for _, name := range names {
		dir := path.Dir(name)
		if path.Base(name) != PackageFile || strings.Contains(name, "/"+ModulesDir+"/") {
			continue
		}
		modules := path.Join(dir, ModulesDir) + "/"
		if i, _ := slices.BinarySearch(names, modules); i < len(names) && strings.HasPrefix(names[i], modules) {
			continue
		}
		var manifest struct{ Dependencies map[string]string }
		var lock struct {
			Packages map[string]struct{ Version, Name string }
		}
		ReadPackageFile(files[name], &manifest)
		ReadPackageFile(files[path.Join(dir, lockFile)], &lock)
		for dependency, wanted := range manifest.Dependencies {
			if locked := lock.Packages[path.Join(ModulesDir, dependency)]; locked.Name == "" {
				manifest.Dependencies[dependency] = cmp.Or(locked.Version, wanted)
			}
		}
		// The Gateway gives a plugin its own SDK.
		if delete(manifest.Dependencies, "openclaw"); len(manifest.Dependencies) > 0 {
			byDir[dir] = manifest.Dependencies
		}
	}
	return byDir
}

var npxPackage = regexp.MustCompile(`^((?:@[\w.-]+/)?\w[\w.-]*)(?:@(.+))?$`)

// npxCall splits the arguments of a server that npx starts into the package with its version, and the program's own.
func npxCall(server object) (parts []string, rest []any) {
	args := list(server["args"])
	i := slices.IndexFunc(args, func(arg any) bool { return !slices.Contains([]any{"-y", "--yes", "-q", "--quiet", "--"}, arg) })
	if path.Base(text(server["command"])) != "npx" || i < 0 {
		return nil, nil
	}
	return npxPackage.FindStringSubmatch(text(args[i])), args[i+1:]
}

// FetchedServers returns the name and the version of the package that npx would fetch for each MCP server.
func (c Config) FetchedServers() map[string][2]string {
	packages := map[string][2]string{}
	for _, name := range c.RunningServers() {
		if parts, _ := npxCall(at(c.Settings, "mcp", "servers", name)); parts != nil {
			packages[name] = [2]string{parts[1], cmp.Or(parts[2], "latest")}
		}
	}
	return packages
}

// useInstalledServers takes npx out of the way, since it has no network in a lab.
func (c Config) useInstalledServers() {
	for name, program := range c.Installed.Servers {
		server := at(c.Settings, "mcp", "servers", name)
		if parts, rest := npxCall(server); parts != nil {
			server["command"], server["args"] = program, rest
		}
	}
}

// HasServerIn says whether an MCP server may run a file below a directory of a workspace. An empty one is its top.
func (c Config) HasServerIn(dir string) bool {
	return slices.ContainsFunc(c.RunningServers(), func(name string) bool {
		server := at(c.Settings, "mcp", "servers", name)
		parts, _ := npxCall(server)
		words := strings.Join(append(texts(server["args"]), text(server["command"]), text(server["cwd"])), "/") + "/"
		return parts == nil && (dir == "" || strings.Contains("/"+words, "/"+dir+"/"))
	})
}
