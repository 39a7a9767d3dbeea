package userconfig

import (
	"crypto/sha256"
	"fmt"
	"path"
	"regexp"
	"strings"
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
	inCommand = regexp.MustCompile(`(^|[\s="'])(` + machineRoots + `[^\s"']*)`)
)

// movePaths points each path of the user's machine at a place in dir, and names the settings. It removes none, since
// the Gateway or a plugin may require it.
func (c Config) movePaths(dir string) (untested []string) {
	moved := func(original string) string {
		hash := sha256.Sum256([]byte(path.Clean(original)))
		return path.Join(dir, fmt.Sprintf("moved-%x-%s", hash[:4], path.Base(strings.ReplaceAll(original, `\`, "/"))))
	}
	var changed []string
	visit(c.Settings, "", func(holder object, key, setting string) {
		move := func(value any) any {
			was, isText := value.(string)
			now := was
			switch {
			case !isText || routeKey.MatchString(setting):
				return value
			case commandKey.MatchString(key) && inCommand.MatchString(was):
				now = inCommand.ReplaceAllStringFunc(was, func(match string) string {
					before, original, _ := strings.Cut(match, "/")
					return before + moved("/"+original)
				})
			case onMachine.MatchString(was), pathKey.MatchString(key) && leavesLab.MatchString(was),
				pathKey.MatchString(key) && !commandKey.MatchString(key) && path.IsAbs(was):
				now = moved(was)
			}
			if now != was {
				changed = append(changed, setting)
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
