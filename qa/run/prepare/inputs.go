package prepare

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/openclaw/userconfig"
	"github.com/clawqa/clawqa/qa/verdict"
)

// RepoDir is where the default agent's workspace has the scenarios' repository.
const RepoDir = "repo"

var pluginID = regexp.MustCompile(`^\w[\w.-]*$`)

// Inputs are what one Gateway's settings refer to, ready for a lab.
type Inputs struct {
	// Files is empty if the settings refer to nothing.
	Files labapi.Inputs
	userconfig.Readied

	// FromSecret is true if any of the files came from a Secret.
	FromSecret bool

	objects map[Reference]map[string][]byte
}

// InputsOf reads what the settings refer to. account, unless empty, is the one that the baseline tests.
// Content that is of no use gives a *verdict.Failure.
func InputsOf(settings v1alpha1.LabSettings, account userconfig.Account, read Read) (_ Inputs, err error) {
	if err := checkSources(settings.Gateway.OwnSetup); err != nil {
		return Inputs{}, refusal(verdict.ReasonSpecInvalid, err)
	}
	in := Inputs{Files: labapi.Inputs{}, objects: map[Reference]map[string][]byte{}}
	for _, reference := range References(settings) {
		if in.objects[reference], err = read(reference); err != nil {
			return Inputs{}, err
		}
		in.FromSecret = in.FromSecret || reference.Secret
	}
	if err := in.gather(settings, account); err != nil {
		return Inputs{}, refusal(verdict.ReasonSpecInvalid, err)
	}
	return in, nil
}

func (in *Inputs) gather(settings v1alpha1.LabSettings, account userconfig.Account) error {
	gateway := settings.Gateway
	if gateway.ConfigFrom != nil {
		if err := in.addConfig(settings, account); err != nil {
			return fmt.Errorf("gateway.configFrom: %w", err)
		}
	}
	for i, source := range gateway.WorkspaceFrom {
		if err := in.addWorkspace(source); err != nil {
			return fmt.Errorf("gateway.workspaceFrom[%d]: %w", i, err)
		}
	}
	for i, source := range gateway.Plugins {
		if err := in.addPlugin(source); err != nil {
			return fmt.Errorf("gateway.plugins[%d]: %w", i, err)
		}
	}
	// Fixtures come later: they are test data, in which a made-up key may be the point.
	in.StripFiles(in.Files)
	if fixtures := settings.Provider.Fixtures; fixtures != nil {
		if err := in.addTree(labapi.InputFixtures, Reference{Name: fixtures.Name}); err != nil {
			return fmt.Errorf("provider.fixtures: %w", err)
		}
	}
	return in.storeConfig()
}

func (in *Inputs) storeConfig() (err error) {
	if in.Settings != nil || len(in.Plugins) > 0 {
		in.Files[labapi.InputConfig], err = json.Marshal(in.Config)
	}
	return errors.Join(err, checkTree(in.Files))
}

func (in *Inputs) addConfig(settings v1alpha1.LabSettings, account userconfig.Account) error {
	source := settings.Gateway.ConfigFrom
	reference := referenceTo(source.ConfigMap, source.Secret)
	keys := in.objects[reference]
	key := cmp.Or(source.Key, openclaw.ConfigFile)
	if source.Key == "" && len(keys) == 1 {
		key = slices.Collect(maps.Keys(keys))[0]
	}
	parsed, includes, err := userconfig.ParseLayout(key, func(name string) ([]byte, error) {
		name = strings.ReplaceAll(name, "/", KeySeparator)
		if data, found := keys[name]; found {
			return data, nil
		}
		return nil, fmt.Errorf("%s has no key %s", reference, name)
	})
	if err != nil {
		return err
	}
	lane, err := LaneOf(settings)
	if err != nil {
		return err
	}
	options := userconfig.Options{Channel: source.Channel, Account: account, LaneChannel: lane.Channel}
	for _, variable := range settings.Gateway.Env {
		options.Env = append(options.Env, variable.Name)
	}
	in.Readied = userconfig.Ready(parsed, options)
	in.Includes = includes
	// Only a candidate may have lost the channel: that is a change to find.
	if source.Channel != "" && source.Channel != account.Channel() && !slices.Contains(in.Channels(), source.Channel) {
		return fmt.Errorf("the config does not turn on channel %s", source.Channel)
	}
	return nil
}

func (in *Inputs) addWorkspace(source v1alpha1.WorkspaceSource) error {
	dir := path.Clean(source.Path)
	if !fs.ValidPath(dir) {
		return fmt.Errorf("the path %q is outside the workspace", source.Path)
	}
	workspace := labapi.InputWorkspace
	if source.Agent != "" && !slices.Contains(in.Agents(), source.Agent) {
		in.Untested = append(in.Untested, "the workspace of agent "+source.Agent+": the config has no such agent")
		return nil
	} else if source.Agent != "" && source.Agent != in.Agent && in.Settings != nil {
		workspace = path.Join(labapi.InputHome, userconfig.WorkspaceInHome(source.Agent))
	}
	if err := in.addTree(path.Join(workspace, dir), referenceTo(source.ConfigMap, source.Secret)); err != nil {
		return err
	}
	if repo := path.Join(labapi.InputWorkspace, RepoDir); in.Files[repo] != nil || len(in.Files.Under(repo)) > 0 {
		return errors.New("repo is where the lab puts the scenarios' repository; leave it out")
	}
	return nil
}

func (in *Inputs) addPlugin(source v1alpha1.PluginSource) error {
	plugin := userconfig.Plugin{ID: source.ID, Path: source.Path}
	var files labapi.Inputs
	if source.ConfigMap != nil || source.Secret != nil {
		var err error
		if files, err = treeOf(in.objects[referenceTo(source.ConfigMap, source.Secret)]); err != nil {
			return err
		}
		if packed := files.Under("package"); packed[openclaw.PluginManifest] != nil {
			files = packed
		}
		manifest, err := userconfig.Parse(openclaw.PluginManifest, func(name string) ([]byte, error) { return files[name], nil })
		if plugin.ID, _ = manifest["id"].(string); err != nil || plugin.ID == "" {
			return errors.New("it has no " + openclaw.PluginManifest + " that gives the plugin's id")
		}
	} else if !path.IsAbs(source.Path) {
		return errors.New("it needs a configMap, a secret, or an absolute path and an id")
	}
	if !pluginID.MatchString(plugin.ID) {
		return fmt.Errorf("%q is not a plugin's id", plugin.ID)
	}
	if slices.ContainsFunc(in.Plugins, func(other userconfig.Plugin) bool { return other.ID == plugin.ID }) {
		return fmt.Errorf("plugin %s is given twice", plugin.ID)
	}
	in.Plugins = append(in.Plugins, plugin)
	return in.addFiles(path.Join(labapi.InputPlugins, plugin.ID), files)
}

// addTree adds the files of an object that References lists, in a directory.
func (in *Inputs) addTree(dir string, reference Reference) error {
	files, err := treeOf(in.objects[reference])
	if err == nil && len(files) == 0 {
		err = errors.New("it holds no file")
	}
	if err != nil {
		return fmt.Errorf("%s: %w", reference, err)
	}
	return in.addFiles(dir, files)
}

func (in *Inputs) addFiles(dir string, files labapi.Inputs) error {
	for name, data := range files {
		in.Files[path.Join(dir, name)] = data
	}
	return checkTree(in.Files)
}
