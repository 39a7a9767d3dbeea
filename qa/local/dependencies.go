package local

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/clawqa/clawqa/internal/nodepkg"
	"github.com/clawqa/clawqa/internal/text"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/openclaw/userconfig"
)

func (o Options) withPackages(ctx context.Context) (_ Options, err error) {
	if o.Inputs, err = withPackages(ctx, o.Install.Packages(), o.Inputs); err == nil && o.Baseline != nil {
		o.Baseline = new(*o.Baseline)
		o.Baseline.Inputs, err = withPackages(ctx, o.Install.Packages(), o.Baseline.Inputs)
	}
	return o, err
}

// withPackages installs what the user's plugins and MCP servers need of npm, and returns inputs that say where it is.
// What cannot be installed is named as untested, since the bot may well work without it.
func withPackages(ctx context.Context, store nodepkg.Store, inputs labapi.Inputs) (_ labapi.Inputs, err error) {
	var own userconfig.Config
	if json.Unmarshal(inputs[labapi.InputConfig], &own) != nil {
		return inputs, nil //nolint:nilerr // There is no config, or the runner says what is wrong with it.
	}
	installed := userconfig.Installed{Modules: map[string]string{}, Servers: map[string]string{}}
	keep := func(places map[string]string, key, what, place string, err error) {
		if err == nil {
			places[key] = place
		} else {
			installed.Missing = append(installed.Missing, fmt.Sprintf("%s: not installed: %s", what, text.Head(text.Line(err.Error()), 200)))
		}
	}
	for dir, dependencies := range userconfig.Dependencies(inputs) {
		// A workspace may hold any number of projects, which the bot does not run by itself.
		if strings.HasPrefix(dir, labapi.InputPlugins+"/") || own.HasServerIn(labapi.InWorkspace(dir)) {
			modules, err := store.Modules(ctx, dependencies)
			keep(installed.Modules, path.Join(dir, userconfig.ModulesDir), "the dependencies of "+dir, modules, err)
		}
	}
	for server, wanted := range own.FetchedServers() {
		program, err := store.Program(ctx, nodepkg.Package{Name: wanted[0], Version: wanted[1]})
		keep(installed.Servers, server, "the package of the MCP server "+server, program, err)
	}
	slices.Sort(installed.Missing)
	own.Installed, inputs = installed, maps.Clone(inputs)
	if inputs[labapi.InputConfig], err = json.Marshal(own); err != nil {
		return nil, err
	}
	return inputs, context.Cause(ctx)
}
