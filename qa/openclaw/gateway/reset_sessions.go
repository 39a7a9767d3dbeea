package gateway

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/openclaw/client"
)

// isMainSession is true of the session that holds an agent's direct messages by default. The Gateway refuses to delete it.
func isMainSession(key string) bool { return key == openclaw.MainSession(openclaw.AgentOf(key)) }

// The Gateway's own reset of a session keeps these choices. sessions.patch clears the first kind by name, and
// the second with the model.
var (
	clearableChoices = []string{
		"label", "autoLabel", "icon", "category", "contextWindow", "thinkingLevel", "fastMode", "toolOverrides",
		"verboseLevel", "traceLevel", "reasoningLevel", "responseUsage", "elevatedLevel", "execHost", "execNode",
		"permissionMode", "sandboxMode", "sendPolicy", "groupActivation",
	}
	modelChoices = []string{"modelOverride", "providerOverride", "modelOverrideRouteResolution"}
)

// sessionKeys lists the sessions, or those with work that runs or is queued.
func (g *Gateway) sessionKeys(ctx context.Context, activeOnly bool) (keys []string, err error) {
	var list struct {
		Sessions []struct {
			Key          string `json:"key"`
			HasActiveRun bool   `json:"hasActiveRun"`
		} `json:"sessions"`
	}
	profile, filter, fields := g.info.Profile, object{"limit": client.PageSize}, []string{"sessions.*.key"}
	maps.Copy(filter, profile.AllSessions)
	filtersHere := activeOnly && profile.ActiveSessions == nil
	if filtersHere {
		fields = append(fields, "sessions.*.hasActiveRun")
	} else if activeOnly {
		maps.Copy(filter, profile.ActiveSessions)
	}
	if err := g.Client().AskByName(ctx, "sessions.list", filter, &list, fields...); err != nil {
		return nil, err
	}
	// The latest come first, so those with a turn are on the first page.
	if len(list.Sessions) >= client.PageSize && !activeOnly {
		return nil, fmt.Errorf("the Gateway has %d sessions or more", client.PageSize)
	}
	for _, session := range list.Sessions {
		if session.HasActiveRun || !filtersHere {
			keys = append(keys, session.Key)
		}
	}
	return keys, nil
}

func (g *Gateway) resetSessions(ctx context.Context) error {
	keys, err := g.sessionKeys(ctx, false)
	if err != nil {
		return err
	}
	for _, key := range keys {
		if err := g.forgetSession(ctx, key); err != nil {
			return err
		}
	}
	if keys, err = g.sessionKeys(ctx, false); err != nil {
		return err
	}
	if left := slices.DeleteFunc(keys, isMainSession); len(left) > 0 {
		return fmt.Errorf("the session %s is still there", left[0])
	}
	return nil
}

func (g *Gateway) forgetSession(ctx context.Context, key string) error {
	// Deleting a transcript only archives it, slowly, and a reset leaves it searchable. This cuts it to its header.
	var cut struct {
		OK     bool   `json:"ok"`
		Reason string `json:"reason"`
	}
	if err := g.Client().AskByName(ctx, "sessions.compact", object{"key": key, "maxLines": 1}, &cut, "ok"); err != nil {
		return err
	}
	if !cut.OK {
		return fmt.Errorf("the transcript of %s cannot be emptied: %s", key, cut.Reason)
	}
	if isMainSession(key) {
		return g.resetMainSession(ctx, key)
	}
	return g.Client().AskByName(ctx, "sessions.delete", object{"key": key, "deleteTranscript": false, "emitLifecycleHooks": false}, nil)
}

func (g *Gateway) resetMainSession(ctx context.Context, key string) error {
	var reset struct {
		Entry object `json:"entry"`
	}
	if err := g.Client().AskByName(ctx, "sessions.reset", object{"key": key}, &reset, "entry"); err != nil {
		return err
	}
	patch := object{}
	for _, field := range slices.Sorted(maps.Keys(reset.Entry)) {
		switch {
		case reset.Entry[field] == nil || slices.Contains(harmlessSessionFields, field):
		case slices.Contains(clearableChoices, field):
			patch[field] = nil
		case slices.Contains(modelChoices, field):
			patch["model"] = nil
		default:
			return fmt.Errorf("the main session keeps its %s", field)
		}
	}
	if len(patch) == 0 {
		return nil
	}
	patch["key"] = key
	return g.Client().AskByName(ctx, "sessions.patch", patch, nil)
}
