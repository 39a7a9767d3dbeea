package gateway

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"reflect"
	"regexp"
	"strconv"
	"strings"

	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/openclaw/mergepatch"
	"github.com/clawqa/clawqa/qa/openclaw/userconfig"
)

// validationDir holds the config as the user wrote it, and the state of the command that reads it.
const validationDir = tempRoot + "/validation"

// ConfigProblem is one that the Gateway finds in the config as the user wrote it.
type ConfigProblem struct {
	Path, Message string
	// Migrated is true if the lab's Gateway was given the same setting, and has started. MayBeMigrated is true of an unknown
	// key in a part that the lab leaves out, so that a retired key cannot be told from a misspelt one.
	Migrated, MayBeMigrated bool
}

var quotedKey = regexp.MustCompile(`"([^"]+)"`)

// ValidateOwn has the Gateway's own validator read the user's config with nothing changed but its secrets and the places of
// its plugins.
func (g *Gateway) ValidateOwn(ctx context.Context) (problems []ConfigProblem, err error) {
	own := g.options.Layers.Own
	written := mergepatch.Copy(own.Written)
	delete(objectAt(written, "plugins"), "load")
	if load := objectAt(g.ownPlugins(), "plugins", "load"); load != nil {
		written = mergepatch.Apply(written, object{"plugins": object{"load": load}})
	}
	defer func() { err = errors.Join(err, g.files.Remove(validationDir)) }()
	files, err := own.Includes.Files(written)
	for name, data := range files {
		err = errors.Join(err, g.files.Replace(path.Join(validationDir, name), data, 0o600))
	}
	if err != nil {
		return nil, err
	}
	exit, err := g.Exec(ctx, openclaw.Command{Argv: g.info.Argv("config", "validate", "--json"), Env: map[string]string{
		openclaw.ConfigEnv: g.path(path.Join(validationDir, openclaw.ConfigFile)), openclaw.StateDirEnv: g.path(validationDir),
	}})
	if err != nil {
		return nil, err
	}
	var answer struct {
		Valid  bool
		Issues []ConfigProblem
	}
	found, err := g.programs().FindJSON(string(exit.Stdout))
	if err == nil {
		err = json.Unmarshal(found, &answer)
	}
	if err == nil && !answer.Valid && len(answer.Issues) == 0 {
		err = fmt.Errorf("the Gateway's validator gives no verdict: %s", g.options.Redactor.String(string(found)))
	}
	for _, issue := range answer.Issues {
		problems = append(problems, g.judgeProblem(issue, written)...)
	}
	return problems, err
}

// judgeProblem returns one problem for each key that an issue names, unless the lab's own stripping has caused it.
func (g *Gateway) judgeProblem(issue ConfigProblem, written object) (problems []ConfigProblem) {
	paths, unknownKey := []string{issue.Path}, unknownKeys.MatchString(issue.Path+"x: "+issue.Message)
	if unknownKey {
		paths = nil
		for _, key := range quotedKey.FindAllStringSubmatch(issue.Message, -1) {
			paths = append(paths, strings.TrimPrefix(strings.TrimPrefix(issue.Path, "<root>")+"."+key[1], "."))
		}
	}
	for _, at := range paths {
		value := valueAt(written, at)
		// The lab names the channels and plugins that it lacks, and the user's machine may well have them.
		if text, _ := value.(string); strings.Contains(text, userconfig.Placeholder) && !unknownKey || notInstalled.MatchString(issue.Message) {
			continue
		}
		problems = append(problems, ConfigProblem{
			Path: at, Message: issue.Message, Migrated: value != nil && reflect.DeepEqual(value, valueAt(g.writtenConfig(), at)),
			MayBeMigrated: (unknownKey || retiredKey.MatchString(issue.Message)) && len(g.options.Layers.Own.Includes) == 0,
		})
	}
	return problems
}

var (
	notInstalled = regexp.MustCompile(`(?i)unknown channel id|plugin not (found|installed)`)
	retiredKey   = regexp.MustCompile(`(?i)doctor --fix|legacy|retired`)
)

// valueAt follows a dotted path, in which a number may index a list.
func valueAt(value any, dotted string) any {
	for key := range strings.SplitSeq(dotted, ".") {
		members, _ := value.(object)
		elements, _ := value.([]any)
		if index, err := strconv.Atoi(key); err == nil && index >= 0 && index < len(elements) {
			value = elements[index]
		} else {
			value = members[key]
		}
	}
	return value
}
