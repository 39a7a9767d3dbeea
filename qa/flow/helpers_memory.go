package flow

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"
	"time"
	_ "time/tzdata" // the runner's image has no zone files

	"github.com/clawqa/clawqa/qa/openclaw/rpc"
)

func init() {
	register("Memory",
		helper{name: "forceMemoryIndex", signature: "(search)", check: true, fn: (*session).forceMemoryIndex,
			doc: "Reindexes memory, searches for `query` until the results hold `expectedNeedle`, and restarts the Gateway. Returns the search's output."},
		helper{name: "readDoctorMemoryStatus", signature: "(env)", fn: (*session).readMemoryStatus, doc: "The payload of `doctor.memory.status`."},
		helper{name: "formatMemoryDreamingDay", signature: "(ms, timeZone?)", fn: formatDay, doc: "`YYYY-MM-DD`, in local time by default."},
		helper{name: "activeMemoryToggleKey", signature: "(sessionKey)", fn: toggleKey, doc: "The key under which Active Memory stores a session's switch."},
		helper{name: "setActiveMemorySessionDisabled", signature: "(env, sessionKey, disabled)", fn: (*session).switchActiveMemory,
			doc: "Turns Active Memory off or on for a session."},
	)
}

type memorySearch struct {
	Env            unused `json:"env"`
	Query          string `json:"query"`
	ExpectedNeedle string `json:"expectedNeedle"`
}

func (s *session) forceMemoryIndex(ctx context.Context, search memorySearch) (found json.RawMessage, err error) {
	if search.Query == "" || search.ExpectedNeedle == "" {
		return nil, mistake("forceMemoryIndex needs query and expectedNeedle")
	}
	if err := s.waitForHealthy(ctx, unused{}, 60_000); err != nil {
		return nil, err
	}
	slow := cliOptions{TimeoutMs: 180_000}
	if _, err := s.openclaw(ctx, slow, "memory", "index", "--agent", s.agentID(), "--force"); err != nil {
		return nil, err
	}
	// One search can take most of the window just to start, so the window ends retries and not a search.
	for giveUp := time.Now().Add(20 * time.Second); ; {
		output, err := s.openclaw(ctx, slow, "memory", "search", "--agent", s.agentID(), "--json", "--query", search.Query)
		if err != nil {
			return nil, err
		}
		if found, err = s.findJSON(output); err != nil {
			return nil, err
		}
		var answer struct{ Results any }
		if err := rpc.Decode("openclaw memory search", found, &answer, "results"); err != nil {
			return nil, err
		}
		if strings.Contains(compactJSON(answer.Results), search.ExpectedNeedle) {
			return found, s.restart(ctx)
		}
		if time.Now().After(giveUp) {
			return nil, fmt.Errorf("memory index missing expected fact after reindex: %s; the search gave %s", search.ExpectedNeedle, s.excerpt(string(found)))
		}
	}
}

func (s *session) readMemoryStatus(ctx context.Context, _ unused) (json.RawMessage, error) {
	return ask[json.RawMessage](ctx, s, rpcTimeout, "doctor.memory.status", params{})
}

func formatDay(ms *float64, zone string) (string, error) {
	if ms == nil {
		return "", mistake("formatMemoryDreamingDay needs a time")
	}
	moment := time.UnixMilli(int64(*ms))
	if zone != "" {
		location, err := time.LoadLocation(zone)
		if err != nil {
			return "", mistake("formatMemoryDreamingDay: %v", err)
		}
		moment = moment.In(location)
	}
	return moment.Format(time.DateOnly), nil
}

func toggleKey(sessionKey required) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(sessionKey)))
}

func (s *session) switchActiveMemory(ctx context.Context, _ unused, key required, disabled bool) error {
	change := sql(`DELETE FROM plugin_state_entries WHERE plugin_id = 'active-memory' AND namespace = 'session-toggles' AND entry_key = ?`, toggleKey(key))
	if now := time.Now().UnixMilli(); disabled {
		change = sql(`INSERT OR REPLACE INTO plugin_state_entries (plugin_id, namespace, entry_key, value_json, created_at)
			VALUES ('active-memory', 'session-toggles', ?, ?, ?)`, toggleKey(key), compactJSON(params{"sessionKey": key, "disabled": true, "updatedAt": now}), now)
	}
	return s.runSQL(ctx, s.stateDatabase(), true, []statement{change}, new(any))
}
