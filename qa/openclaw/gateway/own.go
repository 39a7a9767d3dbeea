package gateway

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/clawqa/clawqa/qa/openclaw/mergepatch"
	"github.com/clawqa/clawqa/qa/openclaw/userconfig"
	"github.com/clawqa/clawqa/qa/verdict"
)

const pluginsDir = tempRoot + "/plugins"

// Own is the user's own setup of the Gateway, which the lab uses in place of its default one.
type Own struct {
	// Config is the user's config, with the transport's settings merged in.
	userconfig.Config
	// Digest stands for that config before the merge.
	Digest [sha256.Size]byte
	Files
	// Links has, in place of a file's content, the target of each symbolic link to installed packages.
	Links Files
	// Mapped is true if the lab's channel has an account for each of the user's.
	Mapped bool
}

// Files are the user's. Workspace holds them by their paths in the default agent's workspace, HomeFiles those of the others
// by their paths in the lab's home, and PluginFiles by <id>/<path>.
type Files struct{ Workspace, HomeFiles, PluginFiles map[string][]byte }

// byPath returns them by their paths in the lab.
func (f Files) byPath() map[string][]byte {
	all := map[string][]byte{}
	for below, files := range map[string]map[string][]byte{workspaceDir: f.Workspace, homeDir: f.HomeFiles, pluginsDir: f.PluginFiles} {
		for name, data := range files {
			all[path.Join(below, name)] = data
		}
	}
	return all
}

// WorkspaceIn returns the workspace of a Gateway with that state directory.
func WorkspaceIn(stateDir string) string { return path.Join(stateDir, workspaceDir) }

// HomeIn returns the home directory of a Gateway with that state directory.
func HomeIn(stateDir string) string { return path.Join(stateDir, homeDir) }

// Own returns the user's own setup.
func (g *Gateway) Own() Own { return g.options.Layers.Own }

// WorkspaceOf returns the directory of an agent's workspace.
func (g *Gateway) WorkspaceOf(agent string) string { return g.path(g.workspaceDirOf(agent)) }

func (g *Gateway) workspaceDirOf(agent string) string {
	if agent == g.agentID() {
		return workspaceDir
	}
	return path.Join(homeDir, userconfig.WorkspaceInHome(agent))
}

// WorkspaceFiles returns the user's files for an agent, by their paths in its workspace.
func (o Own) WorkspaceFiles(agent string) map[string][]byte {
	if agent == o.Agent {
		return o.Workspace
	}
	files := map[string][]byte{}
	for name, data := range o.HomeFiles {
		if inside, found := strings.CutPrefix(name, userconfig.WorkspaceInHome(agent)+"/"); found {
			files[inside] = data
		}
	}
	return files
}

// HasSkill says whether the user's files supply a skill with that file, or their config names it.
func (o Own) HasSkill(agent, name, file string) bool {
	for _, files := range []map[string][]byte{o.WorkspaceFiles(agent), o.PluginFiles} {
		for own := range files {
			if strings.Contains(own, "/") && strings.HasSuffix(file, "/"+own) {
				return true
			}
		}
	}
	return slices.Contains(o.Survey.Skills, name)
}

func (g *Gateway) agentID() string { return cmp.Or(g.options.Layers.Own.Agent, defaultAgent) }

// ownPlugins is the patch that loads the user's plugins.
func (g *Gateway) ownPlugins() object {
	var paths []any
	entries := object{}
	own := g.options.Layers.Own
	for _, plugin := range own.Plugins {
		paths = append(paths, cmp.Or(plugin.Path, g.path(path.Join(pluginsDir, plugin.ID))))
		// A config that turns the plugin off has the last word.
		if objectAt(own.Settings, "plugins", "entries", plugin.ID)["enabled"] == nil {
			entries[plugin.ID] = object{"enabled": true}
		}
	}
	if len(paths) == 0 {
		return nil
	}
	return object{"plugins": object{"load": object{"paths": paths}, "entries": entries}}
}

// pluginsToAllow are the user's plugins, unless the allowlist is their own.
func (o Own) pluginsToAllow() (ids []string) {
	for _, plugin := range o.Plugins {
		if o.Settings == nil {
			ids = append(ids, plugin.ID)
		}
	}
	return ids
}

// widenTools makes a scenario's tools.alsoAllow add to the user's list. As a patch it would replace their alsoAllow,
// and the Gateway refuses it beside an allow.
func (o Own) widenTools(patch object) object {
	extra, _ := objectAt(patch, "tools")["alsoAllow"].([]any)
	for _, key := range []string{"allow", "alsoAllow"} {
		if theirs, _ := objectAt(o.Settings, "tools")[key].([]any); len(theirs) > 0 && len(extra) > 0 {
			patch = mergepatch.Apply(patch, object{"tools": object{"alsoAllow": nil}})
			objectAt(patch, "tools")[key] = slices.Concat(theirs, extra)
			break
		}
	}
	return patch
}

// bringFiles writes those of the user's files that differ from the earlier ones, over the lab's own of the same name,
// and removes those that only the earlier ones have.
func (g *Gateway) bringFiles(earlier Own) (err error) {
	own := g.options.Layers.Own
	earlier.PluginFiles, own.PluginFiles = g.countingLoads(earlier.PluginFiles), g.countingLoads(own.PluginFiles)
	before, now := earlier.byPath(), own.byPath()
	for name := range earlier.Links.byPath() {
		err = errors.Join(err, g.files.Remove(name))
	}
	for name := range before {
		if _, stays := now[name]; !stays {
			err = errors.Join(err, g.files.Remove(name))
		}
	}
	for name, data := range now {
		// A ConfigMap keeps no modes, and a skill runs its scripts.
		mode := fs.FileMode(0o600)
		if bytes.HasPrefix(data, []byte("#!")) {
			mode = 0o700
		}
		if old, had := before[name]; !had || !bytes.Equal(old, data) {
			err = errors.Join(err, g.files.Replace(name, data, mode))
		}
	}
	for name, target := range own.Links.byPath() {
		err = errors.Join(err, g.files.Link(name, string(target)))
	}
	return err
}

// checkOwnPlugins refuses a Gateway that has started without a plugin of the user's, as it will with only a log line.
func (g *Gateway) checkOwnPlugins(ctx context.Context) error {
	own := g.options.Layers.Own
	if own.Settings == nil && len(own.Plugins) == 0 {
		return nil
	}
	var health struct {
		Plugins struct {
			Loaded []string
			Errors []struct{ ID, Error, FailurePhase string }
		}
	}
	if err := g.Client().AskByName(ctx, "health", object{}, &health); err != nil {
		return &verdict.Failure{Reason: verdict.ReasonRunnerFault, Message: "ask which plugins have loaded: " + err.Error()}
	}
	for _, problem := range health.Plugins.Errors {
		switch {
		case problem.FailurePhase == "service":
			// A plugin's service may well fail, with no secret and no network.
		case slices.Contains(g.options.Layers.Plugins, problem.ID):
			return &verdict.Failure{Reason: verdict.ReasonPluginMissing, Message: fmt.Sprintf("the transport's plugin %s did not load: %s", problem.ID, problem.Error)}
		default:
			return verdict.PluginNotLoaded(problem.ID, problem.Error)
		}
	}
	for _, plugin := range own.Plugins {
		if !slices.Contains(health.Plugins.Loaded, plugin.ID) && objectAt(own.Settings, "plugins", "entries", plugin.ID)["enabled"] != false {
			return verdict.PluginNotLoaded(plugin.ID, "check plugins.allow, and the activation in its manifest. The Gateway's log ends:\n"+g.life.Load().words())
		}
	}
	return nil
}
