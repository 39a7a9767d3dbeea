package cli

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/cli/findbot"
)

// compare gives the suite its two sides. What the flags say of the baseline holds for the candidate too, unless they say
// otherwise of that.
func (c *check) compare(baseline, candidate findbot.Setup, bot *findbot.Bot) (err error) {
	for _, change := range []struct {
		setup  *findbot.Setup
		prefix string
	}{{&baseline, baselinePrefix}, {&candidate, baselinePrefix}, {&candidate, ""}} {
		if *change.setup, err = c.withFlags(*change.setup, change.prefix, bot); err != nil {
			return err
		}
	}
	spec := &c.suite.Spec
	spec.CompareWith = &v1alpha1.CompareWith{}
	own := &spec.CompareWith.Gateway.OwnSetup
	spec.Gateway.ConfigFrom = c.referToConfig("", candidate)
	spec.Gateway.WorkspaceFrom, spec.Gateway.Plugins = c.referToWorkspaces("", candidate), c.referToPlugins("", candidate)
	// The baseline shares what it does not have of its own.
	if !reflect.DeepEqual(baseline.Config, candidate.Config) {
		own.ConfigFrom = c.referToConfig(baselinePrefix, baseline)
	}
	if !reflect.DeepEqual(baseline.Workspaces, candidate.Workspaces) {
		own.WorkspaceFrom = c.referToWorkspaces(baselinePrefix, baseline)
	}
	if !reflect.DeepEqual(baseline.Plugins, candidate.Plugins) {
		own.Plugins = c.referToPlugins(baselinePrefix, baseline)
	}
	return nil
}

// withFlags returns a setup with the workspace and the plugins of the flags that have the prefix.
func (c *check) withFlags(setup findbot.Setup, prefix string, bot *findbot.Bot) (findbot.Setup, error) {
	if dir := c.flag(prefix + workspaceFlag); dir != "" {
		files, err := findbot.ReadWorkspace(dir, findbot.WorkspaceBytes/2, bot.Note)
		if err != nil {
			return setup, fmt.Errorf("--%s: %w", prefix+workspaceFlag, err)
		}
		setup = setup.WithWorkspace(files)
	}
	dirs, _ := c.cmd.Flags().GetStringArray(prefix + pluginFlag)
	for _, dir := range dirs {
		files, err := findbot.ReadFiles(dir)
		if err == nil {
			setup, err = setup.WithPlugin(files)
		}
		if err != nil {
			return setup, fmt.Errorf("--%s %s: %w", prefix+pluginFlag, dir, err)
		}
	}
	return setup, nil
}

func (c *check) refer(flag string, files findbot.Files) *v1alpha1.LocalReference {
	reference := &v1alpha1.LocalReference{Name: fmt.Sprint(flag, "-", len(c.own)+1)}
	c.own = append(c.own, ownFiles{reference, flag, files})
	return reference
}

func (c *check) referToConfig(prefix string, setup findbot.Setup) *v1alpha1.ConfigSource {
	return &v1alpha1.ConfigSource{Secret: c.refer(prefix+configFlag, setup.Config)}
}

func (c *check) referToWorkspaces(prefix string, setup findbot.Setup) []v1alpha1.WorkspaceSource {
	sources := []v1alpha1.WorkspaceSource{}
	for _, part := range setup.Workspaces {
		sources = append(sources, v1alpha1.WorkspaceSource{Secret: c.refer(prefix+workspaceFlag, part.Files), Agent: part.Agent, Path: part.Path})
	}
	return sources
}

func (c *check) referToPlugins(prefix string, setup findbot.Setup) []v1alpha1.PluginSource {
	sources := []v1alpha1.PluginSource{}
	for _, id := range slices.Sorted(maps.Keys(setup.Plugins)) {
		sources = append(sources, v1alpha1.PluginSource{Secret: c.refer(prefix+pluginFlag, setup.Plugins[id])})
	}
	return sources
}
