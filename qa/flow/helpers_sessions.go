package flow

import (
	"cmp"
	"context"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/clawqa/clawqa/qa/flow/script"
	"github.com/clawqa/clawqa/qa/openclaw"
)

func init() {
	register("Sessions, tools and skills",
		helper{name: "createSession", signature: "(env, label, key?)", fn: (*session).createSession, doc: "Creates a session and returns its key."},
		helper{name: "buildAgentSessionKey", signature: "(route)", fn: sessionKey, doc: "The key of the session to which the Gateway routes `peer` (`{kind, id}`)."},
		helper{name: "resolveAgentRoute", signature: "(query)", blocking: true, doc: "`{agentId, sessionKey, …}` for `{cfg, channel, accountId, peer}`, from the Gateway's plugin SDK.",
			fn: (*session).resolveRoute},
		helper{name: "readEffectiveTools", signature: "(env, sessionKey)", fn: (*session).readToolSet, doc: "A Set of the ids of the session's tools."},
		helper{name: "readSkillStatus", signature: "(env, agentId=\"qa\")", fn: (*session).readSkills, doc: "The `skills` of `skills.status`."},
		helper{name: "findSkill", signature: "(skills, name)", fn: findSkill, doc: "The entry with that name."},
		helper{name: "writeWorkspaceSkill", signature: "(skill)", fn: (*session).writeSkill, promised: true,
			doc: "Writes `body` to `skills/<name>/SKILL.md` in the workspace, and returns the path."},
	)
}

// find gives undefined if nothing matches.
func find[T any](items []T, matches func(T) bool) any {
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
	return s.client(rpcTimeout).CreateSession(ctx, label, key)
}

func sessionKey(route openclaw.Route) (string, error) {
	key, err := route.SessionKey()
	if err != nil {
		return "", mistake("buildAgentSessionKey: %v", err)
	}
	return key, nil
}

func (s *session) resolveRoute(ctx context.Context, query json.RawMessage) (json.RawMessage, error) {
	return s.programs().ResolveRoute(ctx, query)
}

func (s *session) readToolSet(ctx context.Context, _ unused, key required) (script.Builder, error) {
	ids, err := s.client(2*rpcTimeout).Tools(ctx, string(key))
	return build(func() goja.Value {
		set, err := s.loop.VM.New(s.loop.VM.Get("Set"), s.loop.Encode(ids))
		if err != nil {
			s.loop.Throw(err)
		}
		return set
	}), err
}

func (s *session) readSkills(ctx context.Context, _ unused, agent string) ([]json.RawMessage, error) {
	return s.client(rpcTimeout).Skills(ctx, cmp.Or(agent, s.agentID()))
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
	path := s.Gateway.Info().SkillFile(skill.Name)
	if err := s.mkdir(filepath.Dir(path), mkdirOptions{Recursive: true}); err != nil {
		return "", err
	}
	return path, s.writeText(path, strings.TrimSpace(skill.Body)+"\n")
}
