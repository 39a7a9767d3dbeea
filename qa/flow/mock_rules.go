package flow

import (
	"context"
	"encoding/json"

	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/verdict"
)

// ownRules returns those of scenario.mock.
func (s *session) ownRules() []any {
	var own struct{ Rules []any }
	_ = json.Unmarshal(s.scenario.Mock, &own) // The runner has loaded them once.
	return own.Rules
}

// loadRules replaces the mock's rules with ones that are written for any bot, so their replies go by the message tool where they must.
func (s *session) loadRules(ctx context.Context, rules ...any) error {
	script, _ := json.Marshal(map[string]any{"rules": append([]any{}, rules...), "postByTool": true}) // It holds only data.
	return verdict.WithReason(ctx, verdict.ReasonProviderUnavailable, s.Mock.LoadRules(ctx, script))
}

// fitRulesToBot has the rules of a built-in scenario serve a user's bot.
func (s *session) fitRulesToBot(ctx context.Context) error {
	if s.Bot == nil || s.Mock == nil || !s.scenario.Builtin && !catalog.IsBuiltin(s.scenario.Source) {
		return nil
	}
	return s.loadRules(ctx, s.ownRules()...)
}
