package findbot

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/openclaw/userconfig"
	"github.com/clawqa/clawqa/qa/run/prepare"
	"github.com/clawqa/clawqa/qa/supervisor"
)

// WorkspaceBytes is the room for workspaces that leaves some for the config and the plugins.
const WorkspaceBytes = prepare.MaxInputBytes - 2<<20

// Machine is a bot on this machine.
type Machine struct {
	Bot
	StateDir, ConfigPath string
	// Version is empty if nothing tells it.
	Version string
	home    string
	// replaced is the bot's own state directory, while StateDir stands in its place.
	replaced string
}

// StateDir returns the state directory of the bot on this machine, which need not exist.
func StateDir() string { return thisMachine().StateDir }

func thisMachine() *Machine {
	home, _ := os.UserHomeDir() // With none, no bot is found unless a variable names it.
	m := &Machine{home: cmp.Or(os.Getenv(openclaw.HomeEnv), home), Bot: Bot{Repair: v1alpha1.RepairDoctor}}
	m.StateDir = m.expand(cmp.Or(os.Getenv(openclaw.StateDirEnv), openclaw.UsualStateDir))
	return m
}

// OnMachine finds the bot as OpenClaw's own commands would. It runs none of them.
func OnMachine() (*Machine, error) {
	m := thisMachine()
	m.ConfigPath = m.expand(cmp.Or(os.Getenv(openclaw.ConfigEnv), filepath.Join(m.StateDir, openclaw.ConfigFile)))
	files, err := ReadConfig(m.ConfigPath)
	if _, missing := os.Stat(m.ConfigPath); errors.Is(missing, fs.ErrNotExist) {
		return nil, fmt.Errorf("found no bot: %s does not exist; set %s, or name a bot on a cluster, as in deploy/openclaw", m.ConfigPath, openclaw.StateDirEnv)
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", m.ConfigPath, err)
	}
	config, err := parse(files)
	m.tell("Found the bot's config in %s. Variables that only its service has are not read.", m.ConfigPath)
	if dir, version := installed(); version != "" {
		m.Gateway, m.Version = dir, version
		m.tell("It runs OpenClaw %s from %s, unless its service was started from another install or before an update.", version, dir)
	} else if m.Gateway, m.Version = config.WrittenBy(), config.WrittenBy(); m.Version != "" {
		m.tell("No openclaw is in PATH, so it is taken to run %s, which last wrote its config.", m.Version)
	}
	return m, err
}

// installed returns the package that the command openclaw leads to.
func installed() (dir, version string) {
	program, err := exec.LookPath(openclaw.Package)
	if err == nil {
		program, err = filepath.EvalSymlinks(program)
	}
	if err == nil {
		dir = filepath.Dir(program)
		version, _ = supervisor.InstalledVersion(dir) // A wrapper script tells no version.
	}
	return dir, version
}

func (m *Machine) tell(format string, args ...any) { m.Note(fmt.Sprintf(format, args...)) }

// expand finds a path of the config on this machine. One in the usual state directory that is not there, as in a config
// that was written for a container, is sought in this bot's.
func (m *Machine) expand(name string) string {
	here := name
	if rest, inHome := strings.CutPrefix(name+"/", "~/"); inHome {
		here = filepath.Join(m.home, rest)
	}
	if m.replaced != "" {
		for _, root := range []string{m.replaced, filepath.Join(m.home, strings.TrimPrefix(openclaw.UsualStateDir, "~/"))} {
			if rest, below := strings.CutPrefix(here+"/", root+"/"); below {
				return filepath.Join(m.StateDir, rest)
			}
		}
	}
	if rest, inState := strings.CutPrefix(userconfig.FromHome(name), openclaw.UsualStateDir+"/"); inState && m.StateDir != "" && !exists(here) {
		return filepath.Join(m.StateDir, rest)
	}
	return here
}

func exists(name string) bool {
	_, err := os.Stat(name)
	return err == nil
}

// SetupFrom is Setup with dir in the place of the state directory. With no configPath it takes the config there.
func (m *Machine) SetupFrom(dir, configPath string) (Setup, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return Setup{}, err
	}
	m.replaced, m.StateDir = m.StateDir, dir
	defer func() { m.replaced, m.StateDir = "", m.replaced }()
	return m.Setup(cmp.Or(configPath, filepath.Join(dir, openclaw.ConfigFile)))
}

// Setup reads a config, and the workspaces and plugins that it would have on this machine.
func (m *Machine) Setup(configPath string) (s Setup, err error) {
	if s.Config, err = ReadConfig(configPath); err != nil {
		return Setup{}, fmt.Errorf("%s: %w", configPath, err)
	}
	config, err := parse(s.Config)
	if err != nil {
		return Setup{}, err
	}
	room := int64(WorkspaceBytes)
	s.Plugins = m.plugins(config, &room)
	dirs := config.Workspaces(m.StateDir)
	room /= int64(len(dirs))
	for _, agent := range slices.Sorted(maps.Keys(dirs)) {
		// An agent's own skills come last, since they outrank those of all.
		for _, part := range [][2]string{{openclaw.SkillsDir, filepath.Join(m.StateDir, openclaw.SkillsDir)}, {"", m.expand(dirs[agent])}} {
			if !exists(part[1]) {
				if part[0] == "" {
					m.tell("Agent %s has no workspace at %s.", agent, part[1])
				}
				continue
			}
			files, err := ReadWorkspace(part[1], room, m.Note)
			if err != nil {
				return Setup{}, err
			} else if len(files) > 0 {
				s.Workspaces = append(s.Workspaces, Workspace{Agent: agent, Path: part[0], Files: files})
			}
		}
	}
	return s, nil
}

// plugins reads those that the config loads and those that are installed, and takes their size from room.
func (m *Machine) plugins(config userconfig.Config, room *int64) map[string]Files {
	plugins := map[string]Files{}
	installed, _ := filepath.Glob(filepath.Join(m.StateDir, openclaw.ExtensionsDir, "*", openclaw.PluginManifest)) // The pattern is ours.
	for i, manifest := range installed {
		installed[i] = filepath.Dir(manifest)
	}
	for _, written := range append(config.PluginPaths(), installed...) {
		dir := m.expand(written)
		if info, err := os.Stat(dir); err == nil && !info.IsDir() {
			dir = filepath.Dir(dir)
		}
		manifest, _ := os.ReadFile(filepath.Join(dir, openclaw.PluginManifest)) // With none, it is no plugin.
		id, isChannel := readManifest(manifest)
		if id == "" {
			m.tell("%s holds no plugin, and is left out.", dir)
		}
		if id == "" || isChannel || plugins[id] != nil {
			continue
		}
		files, err := readWithin(dir, *room/2, nil)
		if err != nil {
			m.tell("Plugin %s is left out, so it goes untested: %v.", id, err)
			continue
		}
		for name, data := range files {
			*room -= int64(len(name) + len(data))
		}
		plugins[id] = files
	}
	return plugins
}
