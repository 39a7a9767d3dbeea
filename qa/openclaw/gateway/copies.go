package gateway

import (
	"context"
	"encoding/binary"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/clawqa/clawqa/internal/safefs"
)

// Live names the files that a Gateway runs on. Any other name is that of a copy of them.
const Live = ""

func dirOf(name string) string {
	if name == Live {
		return tempRoot
	}
	return tempRoot + "." + name
}

// CopyFiles copies all of a stopped Gateway's files, in place of any that have the new name.
func (g *Gateway) CopyFiles(ctx context.Context, from, to string) error {
	if err := g.files.Remove(dirOf(to)); err != nil {
		return err
	}
	return g.files.Copy(ctx, dirOf(from), dirOf(to))
}

// MoveFiles is CopyFiles for files that are not needed under their old name.
func (g *Gateway) MoveFiles(from, to string) error { return g.files.Move(dirOf(from), dirOf(to)) }

// Rewritten says what a stopped Gateway has made of the files in a copy: its config keys, the schemas of its databases,
// and the files that are gone. It names no session and no person.
func (g *Gateway) Rewritten(ctx context.Context, since string) (lines []string, err error) {
	if before, err := g.configIn(dirOf(since)); err == nil {
		after, _ := g.configIn(tempRoot) // With none, every key has changed.
		delete(before, configStamp)
		delete(after, configStamp)
		if keys := changedKeys(g.writtenConfig(), before, after, ""); len(keys) > 0 {
			lines = append(lines, "config: "+strings.Join(keys, ", "))
		}
	}
	before, err := g.schemas(ctx, dirOf(since))
	if err != nil {
		return nil, err
	}
	after, err := g.schemas(ctx, tempRoot)
	changes := map[string]int{}
	for name, schema := range after {
		if old, had := before[name]; schema != notADatabase && !had {
			changes[kindOf(name)+": a new database"]++
		} else if schema != notADatabase && old != schema {
			changes[fmt.Sprintf("%s: schema %d to %d", kindOf(name), old, schema)]++
		}
	}
	for name := range before {
		if _, stays := after[name]; !stays {
			changes[kindOf(name)+": removed"]++
		}
	}
	for _, change := range slices.Sorted(maps.Keys(changes)) {
		if count := changes[change]; count > 1 {
			change += fmt.Sprintf(" (%d files)", count)
		}
		lines = append(lines, change)
	}
	return lines, err
}

// changedKeys returns the paths, two keys deep, at which after is neither before nor what the lab has written.
func changedKeys(written, before, after object, prefix string) (paths []string) {
	all := maps.Clone(before)
	if all == nil {
		all = object{}
	}
	maps.Copy(all, after)
	for _, key := range slices.Sorted(maps.Keys(all)) {
		switch {
		case reflect.DeepEqual(before[key], after[key]) || reflect.DeepEqual(written[key], after[key]):
		case prefix == "" && objectAt(all, key) != nil:
			paths = append(paths, changedKeys(objectAt(written, key), objectAt(before, key), objectAt(after, key), key+".")...)
		default:
			paths = append(paths, prefix+key)
		}
	}
	return paths
}

const (
	notADatabase = -1
	// schemaOffset is where SQLite's header has user_version.
	schemaOffset = 60
)

// passing matches the files of a state that come and go.
var passing = regexp.MustCompile(`^(logs|tmp|cache|locks|plugin-skills)/|-(wal|shm|journal)$|lock(\.sqlite)?$|\.(bak|tmp)$`)

// schemas has each file of the state in a Gateway's directory, with its schema's version if it is a database.
func (g *Gateway) schemas(ctx context.Context, dir string) (map[string]int64, error) {
	found, top := map[string]int64{}, path.Join(dir, inTempRoot(stateDir))
	return found, g.files.Visit(ctx, top, func(name string, info fs.FileInfo) error {
		short := strings.TrimPrefix(name, top+"/")
		if !info.Mode().IsRegular() || passing.MatchString(short) {
			return nil
		}
		if found[short] = notADatabase; path.Ext(name) != ".sqlite" {
			return nil
		}
		start, err := g.files.Head(name, schemaOffset+4)
		if safefs.IsDatabase(start) && len(start) == schemaOffset+4 {
			found[short] = int64(binary.BigEndian.Uint32(start[schemaOffset:]))
		}
		return err
	})
}

// plainName matches a name that a program has chosen. Any other may hold an id.
var plainName = regexp.MustCompile(`^[a-zA-Z._-]+$`)

// kindOf returns a file's path with a * for each agent and for each name that may be personal.
func kindOf(name string) string {
	parts := strings.Split(name, "/")
	for i, part := range parts {
		if !plainName.MatchString(part) || i == 1 && parts[0] == "agents" {
			parts[i] = "*"
		}
	}
	return path.Join(parts[:min(len(parts), 4)]...)
}
