package userconfig

import (
	"reflect"
	"regexp"
	"slices"
	"strings"
)

const (
	anyAccount = `channels\.[^.]+(\.accounts\.[^.]+)?`
	anyRoom    = anyAccount + `\.(groups|guilds|channels)\..+`
)

// exercised matches the settings whose effect a generated check observes.
var exercised = regexp.MustCompile(`^(` + strings.Join([]string{
	anyAccount + `\.(enabled|dmPolicy|allowFrom|groupPolicy|groupAllowFrom|requireMention|responsePrefix|dm\.(enabled|policy|allowFrom))`,
	anyRoom + `\.(enabled|allow|allowFrom|users|groupPolicy|requireMention|tools\.deny)`, `channels\.defaults\.groupPolicy`, `accessGroups\..+`,
	`bindings\.(agentId|match\.(channel|accountId|guildId|peer\.\w+))`, `session\.(dmScope|resetTriggers)`, `.*\.groupChat\.mentionPatterns`, `commands\.(text|ownerAllowFrom)`,
	anyAgent + `\.(id|default|workspace|skills|contextInjection|bootstrap\w*MaxChars|userTimezone|thinkingDefault|silentReply\..+|model(\.primary|\.fallbacks)?)`,
	`(` + anyAgent + `\.)?tools\.(profile|allow|alsoAllow|deny|toolSearch.*|toolsBySender\..+\.deny|sessions\.visibility|exec\.(mode|security|ask)|fs\.workspaceOnly)`,
	`approvals\.exec\.(enabled|mode)`, `messages\.(responsePrefix|visibleReplies|groupChat\.visibleReplies)`, `cron\.enabled`, `gateway\.(mode|auth\.mode)`,
	`models\.providers\.[^.]+\.(api|models\.id)`, `skills\.(allowBundled|entries\.[^.]+\.enabled)`, `mcp\.servers\.[^.]+\.(command|args|cwd|enabled|toolFilter\..+)`,
	`plugins\.(enabled|allow|deny|load\.paths|slots\.\w+|entries\.[^.]+\.enabled)`,
}, "|") + `)$`)

// bookkeeping matches what the Gateway notes in a config for itself.
var bookkeeping = regexp.MustCompile(`^(\$schema|meta|wizard|plugins\.installs)(\.|$)`)

// Coverage says how much of a config the generated checks exercise.
type Coverage struct {
	// Settings counts the config's settings but for its secrets.
	Settings, Exercised int
	// ChangedUnexercised are the paths of the settings that differ from the baseline's and that no check exercises.
	ChangedUnexercised []string
}

// CoverageOf measures a config. baseline is the zero value if there is none.
func CoverageOf(c, baseline Config) (coverage Coverage) {
	now, before := settingsIn(c.Written), settingsIn(baseline.Written)
	isExercised := func(path string) bool {
		// A server that is reached by its address is never started.
		parts := strings.Split(path, ".")
		isRemote := parts[0] == "mcp" && len(parts) > 2 && at(c.Written, parts[:3]...)["url"] != nil
		// A lab's Gateway has a token, whatever other kind of secret the config asks for.
		otherSecret := path == "gateway.auth.mode" && !slices.Contains([]any{nil, "token", "none"}, at(c.Written, "gateway", "auth")["mode"])
		return exercised.MatchString(path) && !isRemote && !otherSecret
	}
	for path, values := range now {
		if !slices.Contains(values, any(Placeholder)) {
			if coverage.Settings++; isExercised(path) {
				coverage.Exercised++
			}
		}
	}
	for _, path := range sortedSet(slices.Concat(keysOf(now), keysOf(before))) {
		if baseline.Written != nil && !reflect.DeepEqual(now[path], before[path]) && !isExercised(path) {
			coverage.ChangedUnexercised = append(coverage.ChangedUnexercised, path)
		}
	}
	return coverage
}

// settingsIn returns the values at each path that holds no object. The members of a list have the list's path.
func settingsIn(config object) map[string][]any {
	settings := map[string][]any{}
	visit(config, "", func(holder object, key, path string) {
		if at(holder, key) == nil && len(objects(holder[key])) == 0 && !bookkeeping.MatchString(path) {
			settings[path] = append(settings[path], holder[key])
		}
	})
	return settings
}

// Shorten puts the ShortID of each surveyed id in a text.
func (s Survey) Shorten(line string) string {
	for _, people := range s.Accounts {
		for _, id := range slices.Concat(people.Senders, people.Rooms) {
			if strings.Contains(line, "."+id) {
				line = regexp.MustCompile(`\.`+regexp.QuoteMeta(id)+`([.,: ]|$)`).ReplaceAllString(line, "."+ShortID(id)+"$1")
			}
		}
	}
	return line
}
