package gateway

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/openclaw/userconfig"
)

const (
	// loadsFile has a line for each time that a process has run the module of a plugin of the user's.
	loadsFile = stateDir + "/logs/plugin-loads"
	// scratchDir is the temporary directory of the command that loads the plugins.
	scratchDir   = tempRoot + "/plugin-scratch"
	inspectLimit = 2 * time.Minute
)

// countingLoads returns the plugins' files, with a last line in each entry module that writes to loadsFile.
func (g *Gateway) countingLoads(files map[string][]byte) map[string][]byte {
	files = maps.Clone(files)
	for _, plugin := range g.options.Layers.Own.Plugins {
		var manifest struct{ OpenClaw struct{ Extensions []string } }
		userconfig.ReadPackageFile(files[path.Join(plugin.ID, userconfig.PackageFile)], &manifest)
		entry := path.Join(plugin.ID, append(manifest.OpenClaw.Extensions, "index.js")[0])
		if source, found := files[entry]; found {
			files[entry] = fmt.Appendf(slices.Clip(source), "\n;try { process.getBuiltinModule(\"node:fs\").appendFileSync(%q, process.pid + %q); } catch {}\n",
				g.path(loadsFile), " "+plugin.ID+"\n")
		}
	}
	return files
}

// PluginFacts are what the user's plugins do in this Gateway.
type PluginFacts struct {
	// Loads counts, by plugin, how often the Gateway's process has run its module.
	Loads map[string]int
	// Registered names their hooks, commands and methods, each after its plugin's id.
	Registered []string
	// Leftovers counts the copies of them that a command has left behind.
	Leftovers int
}

// InspectOwnPlugins runs a command that loads the user's plugins.
func (g *Gateway) InspectOwnPlugins(ctx context.Context) (facts PluginFacts, err error) {
	loads, err := g.files.ReadFile(loadsFile)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return facts, err
	}
	facts.Loads = map[string]int{}
	for line := range strings.Lines(string(loads)) {
		if id, ours := strings.CutPrefix(strings.TrimSpace(line), fmt.Sprint(g.Info().PID, " ")); ours {
			facts.Loads[id]++
		}
	}
	if err := g.files.Replace(path.Join(scratchDir, ".keep"), nil, 0o600); err != nil {
		return facts, err
	}
	defer func() { err = errors.Join(err, g.files.Remove(scratchDir)) }()
	for _, id := range g.info.OwnPlugins {
		registered, err := g.inspectPlugin(ctx, id)
		if err != nil {
			return facts, err
		}
		facts.Registered = append(facts.Registered, registered...)
	}
	// The help lists the plugins' commands, so it loads them as any of those would.
	if _, err := g.programs().CLI(ctx, inspectLimit, map[string]string{"TMPDIR": g.path(scratchDir)}, "--help"); err != nil {
		return facts, err
	}
	names, err := g.files.List(scratchDir)
	facts.Leftovers = len(slices.DeleteFunc(names, func(name string) bool { return !strings.Contains(name, "plugin") }))
	return facts, err
}

func (g *Gateway) inspectPlugin(ctx context.Context, id string) (registered []string, err error) {
	output, err := g.programs().CLI(ctx, inspectLimit, nil, "plugins", "inspect", id, "--runtime", "--json")
	if err != nil {
		return nil, err
	}
	var answer struct {
		TypedHooks, CustomHooks  []struct{ Name string }
		Commands, GatewayMethods []string
	}
	found, err := g.programs().FindJSON(output)
	if err == nil {
		err = json.Unmarshal(found, &answer)
	}
	for _, hook := range slices.Concat(answer.TypedHooks, answer.CustomHooks) {
		registered = append(registered, id+": "+hook.Name)
	}
	for _, name := range slices.Concat(answer.Commands, answer.GatewayMethods) {
		registered = append(registered, id+": "+name)
	}
	return registered, err
}

// DeclaresTool says whether the manifest of one of the user's plugins names a tool.
func (o Own) DeclaresTool(name string) bool {
	return slices.ContainsFunc(o.Plugins, func(plugin userconfig.Plugin) bool {
		manifest, _ := userconfig.Parse(path.Join(plugin.ID, openclaw.PluginManifest), func(file string) ([]byte, error) { return o.PluginFiles[file], nil })
		tools, _ := objectAt(manifest, "contracts")["tools"].([]any)
		return slices.Contains(tools, any(name))
	})
}
