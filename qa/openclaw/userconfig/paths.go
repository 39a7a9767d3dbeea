package userconfig

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path"
	"regexp"
	"strings"

	"github.com/clawqa/clawqa/qa/openclaw"
)

// machineRoots are the directories in which a machine keeps its files.
const machineRoots = `/(home|Users|root|var|srv|mnt|media|opt|etc|usr|tmp|run|data|app|nix|Volumes|Library|Applications|private)/`

var (
	// pathKey names a setting that holds a path, and routeKey one that holds a URL's.
	pathKey  = regexp.MustCompile(`(?i)(path|dir|directory|directorie|folder|file|root|home|workspace|vault|store|db|database|socket|bin|binary|command|cmd|cwd|script|module|prepend)s?$`)
	routeKey = regexp.MustCompile(`(?i)^hooks\.path$|\.(match|serve|tailscale|routes\.[^.]+)\.path$|(base|webhook|callback|stream|url|api|http|route|endpoint)_?path$`)
	// commandKey names a setting with paths among other words.
	commandKey = regexp.MustCompile(`(?i)(command|cmd|args|argv|options)$`)
	// leavesLab matches a path that is not below the lab's home or workspace. A slash and one word may be a chat's command.
	leavesLab = regexp.MustCompile(`^(/[^/\s]+/|[A-Za-z]:[\\/]|\\\\|~[^/]+/)|(^|/)\.\.(/|$)`)
	// onMachine matches a value that is a path whatever its setting is called, and inCommand such a path in a command.
	onMachine = regexp.MustCompile(`^(file://|` + machineRoots + `)[^\n]*$`)
	inCommand = regexp.MustCompile(`(^|[\s="'])((` + machineRoots + `|~/|\$HOME/|\$\{HOME\}/)[^\s"';]*)`)
)

// movedPrefix starts the name of the empty place that stands for a path of the user's machine.
const movedPrefix = "moved-"

// inHome matches the start of a path in someone's home directory.
var inHome = regexp.MustCompile(`^(/(home|Users)/[^/]+|/root|\$\{HOME\}|\$HOME)(/|$)`)

// FromHome writes a path in a home directory with a tilde, as it would be on any machine.
func FromHome(name string) string { return path.Clean(inHome.ReplaceAllString(name, "~/")) }

// Workspaces returns where the config, as it was written, has each agent's workspace. stateDir is the Gateway's.
func (c Config) Workspaces(stateDir string) map[string]string {
	written := Config{Settings: c.Written}
	common, first := text(at(c.Written, "agents", "defaults")["workspace"]), written.DefaultAgent()
	places := map[string]string{}
	for _, id := range written.Agents() {
		usual := path.Join(stateDir, "workspace-"+id)
		if id == first {
			usual = cmp.Or(common, path.Join(stateDir, "workspace"))
		} else if common != "" {
			usual = path.Join(common, id)
		}
		places[id] = cmp.Or(text(written.agents()[id]["workspace"]), usual)
	}
	return places
}

// labWorkspaces returns the lab's directory for each workspace on the user's machine.
func (c Config) labWorkspaces(lab Target) map[string]string {
	places := map[string]string{}
	for agent, dir := range c.Workspaces(openclaw.UsualStateDir) {
		if agent == c.Agent {
			places[FromHome(dir)] = lab.Workspace
		} else if places[FromHome(dir)] == "" {
			places[FromHome(dir)] = path.Join(lab.Home, WorkspaceInHome(agent))
		}
	}
	return places
}

// movePaths points each path in a workspace at the lab's copy, and each other path of the user's machine at an empty place
// in dir. It names the settings with those, and removes none, since the Gateway or a plugin may require it.
func (c Config) movePaths(dir string, workspaces map[string]string) (untested []string) {
	inWorkspace := func(original string) string {
		name := FromHome(original)
		for above := name; above != "." && above != "/"; above = path.Dir(above) {
			if workspaces[above] != "" {
				return workspaces[above] + strings.TrimPrefix(name, above)
			}
		}
		return ""
	}
	lost := false
	moved := func(original string) string {
		if copied := inWorkspace(original); copied != "" {
			return copied
		}
		lost = true
		hash := sha256.Sum256([]byte(path.Clean(original)))
		return path.Join(dir, fmt.Sprintf("%s%x-%s", movedPrefix, hash[:4], path.Base(strings.ReplaceAll(original, `\`, "/"))))
	}
	var changed []string
	visit(c.Settings, "", func(holder object, key, setting string) {
		move := func(value any) any {
			was, isText := value.(string)
			now := was
			switch {
			case !isText || routeKey.MatchString(setting):
				return value
			case inWorkspace(was) != "":
				return inWorkspace(was)
			case commandKey.MatchString(key) && inCommand.MatchString(was):
				now = inCommand.ReplaceAllStringFunc(was, func(match string) string {
					parts := inCommand.FindStringSubmatch(match)
					if !path.IsAbs(parts[2]) && inWorkspace(parts[2]) == "" {
						return match // The lab has a home of its own.
					}
					return parts[1] + moved(parts[2])
				})
			case onMachine.MatchString(was), pathKey.MatchString(key) && leavesLab.MatchString(was),
				pathKey.MatchString(key) && !commandKey.MatchString(key) && path.IsAbs(was):
				now = moved(was)
			}
			if lost {
				changed, lost = append(changed, setting), false
			}
			return now
		}
		holder[key] = move(holder[key])
		for i, element := range list(holder[key]) {
			list(holder[key])[i] = move(element)
		}
	})
	return note(changed, "paths of your machine, which lead to empty places in the lab")
}
