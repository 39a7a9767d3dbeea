package flow

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"
	_ "time/tzdata" // the runner's image has no zone files

	"github.com/clawqa/clawqa/qa/openclaw/store"
)

func init() {
	register("Memory",
		helper{name: "forceMemoryIndex", signature: "(search)", check: true, fn: (*session).forceMemoryIndex,
			doc: "Reindexes memory, searches for `query` until the results hold `expectedNeedle`, and restarts the Gateway. Returns the search's output."},
		helper{name: "readDoctorMemoryStatus", signature: "(env)", fn: (*session).readMemoryStatus, doc: "The payload of `doctor.memory.status`."},
		helper{name: "formatMemoryDreamingDay", signature: "(ms, timeZone?)", fn: formatDay, doc: "`YYYY-MM-DD`, in local time by default."},
		helper{name: "activeMemoryToggleKey", signature: "(sessionKey)", fn: ofText(store.ActiveMemoryKey), doc: "The key under which Active Memory stores a session's switch."},
		helper{name: "setActiveMemorySessionDisabled", signature: "(env, sessionKey, disabled)", fn: (*session).switchActiveMemory,
			doc: "Turns Active Memory off or on for a session."},
	)
}

type memorySearch struct {
	Env            unused `json:"env"`
	Query          string `json:"query"`
	ExpectedNeedle string `json:"expectedNeedle"`
}

func (s *session) forceMemoryIndex(ctx context.Context, search memorySearch) (json.RawMessage, error) {
	if search.Query == "" || search.ExpectedNeedle == "" {
		return nil, mistake("forceMemoryIndex needs query and expectedNeedle")
	}
	if err := s.waitForHealthy(ctx, unused{}, 60_000); err != nil {
		return nil, err
	}
	if err := s.programs().IndexMemory(ctx); err != nil {
		return nil, err
	}
	// One search can take most of the window just to start, so the window ends retries and not a search.
	for giveUp := time.Now().Add(20 * time.Second); ; {
		found, results, err := s.programs().SearchMemory(ctx, search.Query)
		if err != nil {
			return nil, err
		}
		if strings.Contains(compactJSON(results), search.ExpectedNeedle) {
			return found, s.restart(ctx)
		}
		if time.Now().After(giveUp) {
			return nil, fmt.Errorf("memory index missing expected fact after reindex: %s; the search gave %s", search.ExpectedNeedle, s.excerpt(string(found)))
		}
	}
}

func (s *session) readMemoryStatus(ctx context.Context, _ unused) (json.RawMessage, error) {
	return s.client(rpcTimeout).MemoryStatus(ctx)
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

func (s *session) switchActiveMemory(ctx context.Context, _ unused, key required, disabled bool) error {
	return s.stored().SwitchActiveMemory(ctx, string(key), disabled)
}
