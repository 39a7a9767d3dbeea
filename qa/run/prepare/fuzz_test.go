package prepare_test

import (
	"encoding/json"
	"errors"
	"maps"
	"os"
	"slices"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/run/prepare"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/verdict"
)

const richConfig = `{
"agents": {"defaults": {"model": {"primary": "anthropic/a", "fallbacks": ["x/b"]}, "models": {"x/b": {}}, "workspace": "/w"},
  "entries": {"main": {"tools": {"deny": ["exec"]}, "groupChat": {"mentionPatterns": ["bot"]}}}, "list": [{"id": "old", "default": true}]},
"bindings": [{"agentId": "main", "match": {"channel": "telegram", "accountId": "work", "peer": {"kind": "group", "id": "-1"}}}],
"accessGroups": {"staff": {"type": "message.senders", "members": {"telegram": ["3"]}}},
"channels": {
  "telegram": {"botToken": "1:a", "allowFrom": ["1", 2, "accessGroup:staff"], "accounts": {"work": {"groups": {"-1": {"allowFrom": ["1"], "tools": {"deny": ["read"]}}}}}},
  "discord": {"dm": {"policy": "open"}, "guilds": {"1": {"users": ["1"], "channels": {"2": {"requireMention": false}}}}}},
"commands": {"ownerAllowFrom": ["telegram:1"]}, "session": {"resetTriggers": ["new"]}, "cron": {"enabled": false},
"mcp": {"servers": {"s": {"command": "npx", "args": ["-y", "p"], "env": {"A": "b"}}}},
"models": {"providers": {"x": {"api": "ollama", "apiKey": {"source": "env", "id": "K"}, "models": [{"id": "b"}]}}},
"plugins": {"allow": ["p"], "load": {"paths": ["/p"]}, "entries": {"p": {"config": {}}}}}`

// compareConfigs prepares the check of two configs, and returns why it is refused.
func compareConfigs(t *testing.T, before, after []byte) error {
	var spec v1alpha1.QASuiteSpec
	if err := yaml.UnmarshalStrict([]byte(`{gateway: {configFrom: {secret: {name: new}}}, compareWith: {gateway: {configFrom: {secret: {name: old}}}},
		select: {packs: [my-bot], exclude: [cron-callback*]}}`), &spec); err != nil {
		t.Fatal(err)
	}
	read := func(reference prepare.Reference) (map[string][]byte, error) {
		return map[string][]byte{"c": map[string][]byte{"old": before, "new": after}[reference.Name]}, nil
	}
	// The built-in files would take most of the time.
	run, err := prepare.Load(&spec, []catalog.Source{{Builtin: true}}, read, prepare.AnyLane)
	if err == nil {
		_, err = run.WithInputs(&spec, read)
	}
	if _, hasReason := errors.AsType[*verdict.Failure](err); err != nil && !hasReason {
		t.Errorf("%s is refused with no reason: %v", after, err)
	}
	return err
}

func FuzzAConfigIsPreparedOrRefused(f *testing.F) {
	commented, err := os.ReadFile("../../openclaw/userconfig/testdata/bot/openclaw.json")
	if err != nil {
		f.Fatal(err)
	}
	f.Add([]byte(richConfig))
	f.Add(commented)
	f.Fuzz(func(t *testing.T, config []byte) { _ = compareConfigs(t, []byte(richConfig), config) })
}

// replaceEach calls visit while one value below a node is the odd one, for each value in turn.
func replaceEach(node, odd any, visit func()) {
	switch node := node.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(node)) {
			kept := node[key]
			node[key] = odd
			visit()
			node[key] = kept
			replaceEach(kept, odd, visit)
		}
	case []any:
		for i, kept := range node {
			node[i] = odd
			visit()
			node[i] = kept
			replaceEach(kept, odd, visit)
		}
	}
}

// It is for the Gateway to say what is wrong with a setting, so a wrong type must get as far as a lab.
func TestASettingOfAnyTypeIsPrepared(t *testing.T) {
	var config any
	if err := json.Unmarshal([]byte(richConfig), &config); err != nil {
		t.Fatal(err)
	}
	for _, odd := range []any{nil, "", 1.5, []any{nil, []any{}, map[string]any{}}, map[string]any{"": nil}} {
		replaceEach(config, odd, func() {
			changed, _ := json.Marshal(config)
			if err := compareConfigs(t, []byte(richConfig), changed); err != nil {
				t.Errorf("%s: %v", changed, err)
			}
		})
	}
}
