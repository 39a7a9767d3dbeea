package gateway

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/clawqa/clawqa/internal/pause"
	"github.com/clawqa/clawqa/internal/safefs"
	"github.com/clawqa/clawqa/qa/openclaw"
)

const (
	// settleLimit lets a write of the Gateway's own finish, such as a message that it is still sending.
	settleLimit    = 3 * time.Second
	settleInterval = 200 * time.Millisecond
	maxNamed       = 5
)

//go:embed digest-tables.mjs
var digestTables string

// sideFileEnding names the files that SQLite keeps beside a database.
var sideFileEnding = regexp.MustCompile(`-(wal|shm|journal)$`)

// state has a fingerprint of each file and table that could matter to a later scenario, by a name for messages.
// A table with no row that matters is left out, so one that a first turn creates is no change.
type state map[string]string

// readState leaves out the trees that the reset restores, and what is harmless. It also returns the paths of the databases.
func (g *Gateway) readState(ctx context.Context) (s state, databases []string, err error) {
	files, err := g.files.Fingerprints(tempRoot, func(name string) bool {
		return slices.Contains(restoredTrees, name) || matchesAny(harmlessFiles, inTempRoot(name))
	})
	if err != nil {
		return nil, nil, fmt.Errorf("read the Gateway's files: %w", err)
	}
	s = state{}
	var names []string
	for name, fingerprint := range files {
		switch {
		case fingerprint == safefs.Database:
			names, databases = append(names, inTempRoot(name)), append(databases, g.path(name))
		case files[sideFileEnding.ReplaceAllString(name, "")] == safefs.Database:
		case path.Dir(name) == pluginSkillsDir && strings.HasPrefix(fingerprint, safefs.Link):
		default:
			s["the file "+inTempRoot(name)] = fingerprint
		}
	}
	if len(databases) == 0 {
		return s, nil, nil
	}
	return s, databases, g.readTables(ctx, names, s)
}

// readTables has the Gateway's own Node open the databases, since the agent can write them.
func (g *Gateway) readTables(ctx context.Context, databases []string, into state) error {
	input, err := json.Marshal(object{"databases": databases, "harmless": g.options.Layers.harmlessRows()})
	if err != nil {
		return err
	}
	exit, err := g.Exec(ctx, openclaw.Command{
		Argv:  []string{g.info.Node, "--no-warnings", "--input-type=module", "--eval", digestTables},
		Stdin: input, Env: map[string]string{"NODE_OPTIONS": ""},
	})
	if err == nil && exit.Code != 0 {
		err = fmt.Errorf("exit code %d: %.500s", exit.Code, g.options.Redactor.String(string(exit.Stderr)))
	}
	if err == nil {
		err = json.Unmarshal(exit.Stdout, &into)
	}
	if err != nil {
		return fmt.Errorf("read the Gateway's databases: %w", err)
	}
	return nil
}

// checkState refuses a Gateway whose state is not the baseline's. Putting it back would not do, since the Gateway
// may hold it in memory too.
func (g *Gateway) checkState(ctx context.Context) error {
	for deadline := time.Now().Add(settleLimit); ; {
		now, _, err := g.readState(ctx)
		if err == nil {
			err = g.baseline.state.compare(now)
		}
		if err == nil || time.Now().After(deadline) || pause.For(ctx, settleInterval) != nil {
			return err
		}
	}
}

// compare names what differs.
func (s state) compare(now state) error {
	all := maps.Clone(s)
	maps.Copy(all, now)
	changed := slices.DeleteFunc(slices.Sorted(maps.Keys(all)), func(name string) bool { return s[name] == now[name] })
	if len(changed) == 0 {
		return nil
	}
	if more := len(changed) - maxNamed; more > 0 {
		changed = append(changed[:maxNamed], fmt.Sprintf("and %d more", more))
	}
	return fmt.Errorf("the Gateway's state has changed: %s", strings.Join(changed, ", "))
}

func inTempRoot(name string) string { return strings.TrimPrefix(name, tempRoot+"/") }

func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matches, _ := path.Match(pattern, name) // The patterns are ours.
		return matches
	})
}
