package userconfig

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/clawqa/clawqa/internal/redact"
)

// Placeholder stands where a secret was.
const Placeholder = redact.Placeholder

var (
	// secretBag names an object all of whose values may be secret, whatever they are called.
	secretBag = regexp.MustCompile(`(?i)(^env|env.?vars|headers)$|(?-i:[a-z]Env)$`)
	// harmlessInBag are the variables and headers that hold an id or a plain setting.
	harmlessInBag = regexp.MustCompile(`(?i)^(tz|lang|lc_\w+|debug|content-type|accept(-\w+)?|user-agent)$|` +
		`[_-](ids?|env|level|mode|port|region|version|format|timeout|limit|enabled|project[_-]key)$`)
	// secretPath is for what only its place gives away.
	secretPath = regexp.MustCompile(`(^|\.)(auth\.value|tls\.(ca|cert|key))$|^hooks\..*[sS]essionKey$|^proxy\.proxyUrl$|^gateway\.remote\.edgeAuth$`)
	// notSecret are settings that the rules above would take for secrets.
	notSecret = regexp.MustCompile(`\.(passEnv|clearEnv)$`)
	// collection names an object whose keys the user chose, so an agent called top-secret is no secret.
	collection = regexp.MustCompile(`(^|\.)(entries|accounts|servers|mcpServers|providers|groups|guilds|channels|profiles|rooms|teams|identityLinks)$`)
	secretFile = regexp.MustCompile(`(?i)^(.*(token|password|secret|key|credentials?|service.?account))[_-]?(file|path)$`)
	variable   = regexp.MustCompile(`\$?\$\{([A-Z_][A-Z0-9_]*)\}`)
	// unlikeAName is a word with digits among its letters, which the key of a field or a record seldom is.
	unlikeAName = regexp.MustCompile(`^[\w-]*\d[A-Za-z][\w-]*\d[\w-]*$|^[\w-]{4,}[a-z]\d{3}[\w-]*$`)
	// choice is a value such as api-key, which says how to log in.
	choice = regexp.MustCompile(`^[a-z]+2?([_-]?[A-Za-z]+){0,2}$`)
)

// place is what the objects around a value say of it.
type place int

const (
	inOpen place = iota
	inBag
	inSecret
)

type stripper struct {
	config object
	env    []string
	// found are the secrets that were taken out, and changed the paths where they stood.
	found, changed []string
	unresolved     []string
	known          known
}

// strip replaces the secrets of a config, and names the references that the lab cannot follow.
func strip(config object, env []string) *stripper {
	s := &stripper{env: env}
	// Neither holds a secret, and both would fetch the real ones.
	for path, holder := range map[string]object{"secrets": config, "env.shellEnv": at(config, "env")} {
		if key := lastKey(path); holder[key] != nil {
			delete(holder, key)
			s.unresolved = append(s.unresolved, path+": removed, since it would fetch real secrets")
		}
	}
	slices.Sort(s.unresolved)
	s.walk(config, "", inOpen)
	s.known = newKnown(s.found)
	s.config = s.elsewhere(config, "").(object)
	return s
}

// notes lists every change. A path may have a secret for a key.
func (s *stripper) notes() []string {
	lines := slices.Clone(s.unresolved)
	for i, line := range lines {
		path, words, _ := strings.Cut(line, ": ")
		lines[i] = s.maskKey(path) + ": " + s.maskKey(words)
	}
	for i, path := range s.changed {
		s.changed[i] = s.maskKey(path)
	}
	slices.Sort(s.changed)
	return append(lines, notes(s.changed, "a secret is stripped")...)
}

func lastKey(path string) string { return path[strings.LastIndex(path, ".")+1:] }

func (s *stripper) walk(value any, path string, where place) any {
	switch value := value.(type) {
	case string:
		return s.stripText(value, path, where)
	case float64:
		if name := lastKey(path); where == inSecret && value != 0 && redact.IsSecret(name, fmt.Sprint(int64(value))) {
			s.changed = append(s.changed, path)
			return 0.0
		}
	case []any:
		s.walkList(value, "", path, where)
	case object:
		if source := text(value["source"]); value["id"] != nil && slices.Contains([]string{"env", "file", "exec", "store"}, source) {
			s.unresolved = append(s.unresolved, fmt.Sprintf("%s: the secret reference %s:%v is unresolved", path, source, value["id"]))
			return Placeholder
		}
		s.walkMembers(value, path, where)
	}
	return value
}

// walkList reads a list as a command's arguments too, where a flag tells what the next one is.
func (s *stripper) walkList(elements []any, command, path string, where place) {
	for i, element := range elements {
		if argument, ok := element.(string); ok && where == inOpen {
			element = s.cut(argument, path, secretsInArgument(command, elements[max(0, i-maxFlagsBack):i], argument, lastKey(path) == "args"))
		}
		elements[i] = s.walk(element, path, where)
	}
}

func (s *stripper) walkMembers(members object, path string, where place) {
	// Lists of {name, value} are another way to write variables and headers.
	label := text(members["name"]) + text(members["key"])
	isPair := members["value"] != nil && label != ""
	for _, key := range keysOf(members) {
		below, value := join(path, key), members[key]
		if file := secretFile.FindStringSubmatch(key); where == inOpen && file != nil && text(value) != "" && !redact.Describes(file[1]) {
			s.unresolved = append(s.unresolved, below+": the secret file is not read")
			delete(members, key)
			continue
		}
		inner := placeOf(key, value, path, where)
		if isPair && key == "value" {
			inner = max(placeOf(label, value, path, where), placeOf(key, value, path, inOpen))
		} else if isPair && (key == "name" || key == "key") && where == inBag {
			inner = inOpen
		}
		if elements, isList := value.([]any); isList && key == "args" {
			s.walkList(elements, text(members["command"]), below, inner)
		} else {
			members[key] = s.walk(value, below, inner)
		}
	}
}

// placeOf judges the member of an object at path.
func placeOf(key string, value any, path string, around place) place {
	_, isObject := value.(object)
	written, isText := value.(string)
	switch below := join(path, key); {
	case around == inSecret:
		return inSecret
	case isObject && collection.MatchString(path), notSecret.MatchString(below):
		return around
	case redact.NamesSecret(key) && (!isText || len(written) > minSearchedBytes || variable.MatchString(written)), redact.IsSecret(key, written), secretPath.MatchString(below),
		strings.HasSuffix(key, "Key") && !redact.Describes(key) && unlikeAName.MatchString(written), key == "auth" && written != "" && !choice.MatchString(written):
		return inSecret
	case secretBag.MatchString(key) && !isText, around == inBag && !harmlessInBag.MatchString(key):
		return inBag
	}
	return inOpen
}

func (s *stripper) stripText(value, path string, where place) string {
	name, isURL := lastKey(path), wholeURL.MatchString(value)
	spans := append(redact.Find(value, redact.Prose), secretsInEndpoint(value, path, where != inOpen)...)
	// A webhook's address is itself the secret, unless a part of it is.
	whole := value != "" && (where != inOpen || webhookURL.MatchString(path) || serverURL.MatchString(path) && !isURL) && (!isURL || len(spans) == 0)
	unresolved := s.nameVariables(value, path, whole)
	if !whole {
		return s.cut(value, path, spans)
	}
	if !unresolved {
		s.changed = append(s.changed, path)
		// Variables are mostly ordinary words, such as production, which may stand elsewhere with another meaning.
		if s.found = append(s.found, redact.SecretsIn(name, value)...); where == inSecret && !strings.HasSuffix(name, "essionKey") {
			s.found = append(s.found, value)
		}
	}
	// The Gateway checks the form of these.
	if prefix, _, ok := strings.Cut(value, ":"); ok && strings.HasSuffix(name, "essionKey") {
		return prefix + ":" + Placeholder
	}
	if strings.HasSuffix(strings.ToLower(name), "url") {
		return "https://" + Placeholder + ".invalid/"
	}
	return Placeholder
}

// cut takes secrets out of a value, and leaves the rest.
func (s *stripper) cut(value, path string, spans []redact.Span) string {
	for _, span := range spans {
		s.found, s.changed = append(s.found, value[span.Start:span.End]), append(s.changed, path)
	}
	return redact.Replace(value, spans, Placeholder)
}

// nameVariables reports whether it named any.
func (s *stripper) nameVariables(value, path string, secret bool) (named bool) {
	for _, match := range variable.FindAllStringSubmatch(value, -1) {
		if !strings.HasPrefix(match[0], "$$") && (secret || !slices.Contains(s.env, match[1])) {
			s.unresolved, named = append(s.unresolved, path+": "+match[0]+" is unresolved"), true
		}
	}
	return named
}

// elsewhere takes out the secrets that were found, wherever else they stand, and those that are keys.
func (s *stripper) elsewhere(value any, path string) any {
	switch value := value.(type) {
	case string:
		stripped := redact.Replace(value, s.known.find(value, strings.Contains(value, " ")), Placeholder)
		if stripped != value {
			s.changed = append(s.changed, path)
		}
		return stripped
	case []any:
		for i, element := range value {
			value[i] = s.elsewhere(element, path)
		}
	case object:
		stripped := object{}
		for _, key := range keysOf(value) {
			name := s.maskKey(key)
			if name != key {
				s.changed = append(s.changed, join(path, name))
			}
			stripped[name] = s.elsewhere(value[key], join(path, name))
		}
		return stripped
	}
	return value
}

func (s *stripper) maskKey(key string) string {
	return redact.Replace(key, append(redact.Find(key, redact.Code), s.known.find(key, false)...), Placeholder)
}

// maxNoteBytes keeps a line within what a status holds of it.
const maxNoteBytes = 700

// notes is note in as many lines as it takes for no path to be cut off.
func notes(paths []string, words string) (lines []string) {
	paths = slices.Compact(paths)
	for len(paths) > 0 {
		count, size := 1, len(paths[0])
		for ; count < len(paths) && size+len(paths[count]) < maxNoteBytes; count++ {
			size += len(paths[count]) + len(", ")
		}
		lines, paths = append(lines, note(paths[:count], "%s", words)...), paths[count:]
	}
	return lines
}
