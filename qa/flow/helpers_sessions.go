package flow

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/clawqa/clawqa/qa/flow/script"
)

func init() {
	register("Sessions, tools and skills",
		helper{name: "createSession", signature: "(env, label, key?)", fn: (*session).createSession, doc: "Creates a session and returns its key."},
		helper{name: "buildAgentSessionKey", signature: "(route)", fn: sessionKey, doc: "The key of the session to which the Gateway routes `peer` (`{kind, id}`)."},
		helper{name: "readEffectiveTools", signature: "(env, sessionKey)", fn: (*session).readToolSet, doc: "A Set of the ids of the session's tools."},
		helper{name: "readSkillStatus", signature: "(env, agentId=\"qa\")", fn: (*session).readSkills, doc: "The `skills` of `skills.status`."},
		helper{name: "findSkill", signature: "(skills, name)", fn: findSkill, doc: "The entry with that name."},
		helper{name: "writeWorkspaceSkill", signature: "(skill)", fn: (*session).writeSkill, promised: true,
			doc: "Writes `body` to `skills/<name>/SKILL.md` in the workspace, and returns the path."},
	)
}

// find gives undefined if nothing matches.
func find(items []params, matches func(params) bool) any {
	if i := slices.IndexFunc(items, matches); i >= 0 {
		return items[i]
	}
	return nil
}

func findSkill(skills []params, name string) (any, error) {
	if skills == nil || name == "" {
		return nil, mistake("findSkill needs a list of skills and a name")
	}
	return find(skills, func(s params) bool { return s["name"] == name }), nil
}

func (s *session) createSession(ctx context.Context, _ unused, label, key string) (string, error) {
	created, err := ask[struct{ Key string }](ctx, s, rpcTimeout, "sessions.create", given(params{"label": label, "key": key}), "key")
	return created.Key, err
}

type route struct {
	AgentID   string `json:"agentId"`
	Channel   string `json:"channel"`
	AccountID string `json:"accountId"`
	Peer      struct {
		Kind string `json:"kind"`
		ID   string `json:"id"`
	} `json:"peer"`
	MainKey       string              `json:"mainKey"`
	DMScope       string              `json:"dmScope"`
	GroupScope    string              `json:"groupScope"`
	IdentityLinks map[string][]string `json:"identityLinks"`
}

// check refuses a route whose key would name a session that nobody uses.
func (r route) check() error {
	switch {
	case !slices.Contains([]string{"", "direct", "group", "channel"}, r.Peer.Kind):
		return mistake("buildAgentSessionKey: peer.kind is %q: use direct, group or channel", r.Peer.Kind)
	case !slices.Contains([]string{"", "main", "per-peer", "per-channel-peer", "per-account-channel-peer"}, r.DMScope):
		return mistake("buildAgentSessionKey: dmScope is %q: use main, per-peer, per-channel-peer or per-account-channel-peer", r.DMScope)
	case !slices.Contains([]string{"", "main", "per-group"}, r.GroupScope):
		return mistake("buildAgentSessionKey: groupScope is %q: use main or per-group", r.GroupScope)
	case fold(r.AgentID) == "" || fold(r.Channel) == "" || r.Peer.Kind != "" && fold(r.Peer.ID) == "":
		return mistake("buildAgentSessionKey needs agentId, channel and the id of its peer")
	}
	return nil
}

func sessionKey(r route) (string, error) {
	if err := r.check(); err != nil {
		return "", err
	}
	channel, peer := fold(r.Channel), fold(r.Peer.ID)
	parts := []string{cmp.Or(r.MainKey, "main")}
	if kind := cmp.Or(r.Peer.Kind, "direct"); kind != "direct" {
		if r.GroupScope != "main" {
			parts = []string{channel, kind, peer}
		}
	} else if scope, ok := map[string][]string{
		"per-peer": {}, "per-channel-peer": {channel}, "per-account-channel-peer": {channel, cmp.Or(r.AccountID, "default")},
	}[r.DMScope]; ok && peer != "" {
		parts = slices.Concat(scope, []string{"direct", linkedIdentity(r.IdentityLinks, channel, peer)})
	}
	return fold("agent:" + fold(r.AgentID) + ":" + strings.Join(parts, ":")), nil
}

func linkedIdentity(links map[string][]string, channel, peer string) string {
	for _, name := range slices.Sorted(maps.Keys(links)) {
		if slices.ContainsFunc(links[name], func(id string) bool { return fold(id) == peer || fold(id) == channel+":"+peer }) {
			return fold(name)
		}
	}
	return peer
}

func (s *session) effectiveTools(ctx context.Context, key string) ([]string, error) {
	type group struct{ Tools []struct{ ID string } }
	effective, err := ask[struct{ Groups []group }](ctx, s, 2*rpcTimeout, "tools.effective", params{"sessionKey": key}, "groups.*.tools.*.id")
	ids := []string{}
	for _, group := range effective.Groups {
		for _, tool := range group.Tools {
			ids = append(ids, tool.ID)
		}
	}
	return ids, err
}

func (s *session) readToolSet(ctx context.Context, _ unused, key required) (script.Builder, error) {
	ids, err := s.effectiveTools(ctx, string(key))
	return build(func() goja.Value {
		set, err := s.loop.VM.New(s.loop.VM.Get("Set"), s.loop.Encode(ids))
		if err != nil {
			s.loop.Throw(err)
		}
		return set
	}), err
}

func (s *session) readSkills(ctx context.Context, _ unused, agent string) ([]json.RawMessage, error) {
	status, err := ask[struct{ Skills []json.RawMessage }](ctx, s, rpcTimeout, "skills.status", params{"agentId": cmp.Or(agent, s.agentID())}, "skills.*.name")
	return status.Skills, err
}

type skill struct {
	Env  unused `json:"env"`
	Name string `json:"name"`
	Body string `json:"body"`
}

func (s *session) writeSkill(skill skill) (string, error) {
	if !filepath.IsLocal(skill.Name) || skill.Name == "." || strings.ContainsAny(skill.Name, `/\`) {
		return "", mistake("invalid skill name %q: it must be one path segment", skill.Name)
	}
	if strings.TrimSpace(skill.Body) == "" {
		return "", mistake("writeWorkspaceSkill needs a body")
	}
	dir := filepath.Join(s.Gateway.Info().WorkspaceDir, "skills", skill.Name)
	if err := s.mkdir(dir, mkdirOptions{Recursive: true}); err != nil {
		return "", err
	}
	path := filepath.Join(dir, "SKILL.md")
	return path, s.writeText(path, strings.TrimSpace(skill.Body)+"\n")
}
