package lint

import (
	"encoding/json"
	"regexp"
	"slices"
	"time"

	"github.com/clawqa/clawqa/qa/provider"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
)

var patternSigns = regexp.MustCompile(`\\[dwsS]([+*{\\]|$)|\.[*+]|\[(0-9|a-z|A-Z)|^\\b|\(\?i\)|^/.+/i$|^\w+(\|\w+)+$`)

// checkTurn checks what the parser cannot: the model's script, as the rule that it becomes, and the patterns.
func (c *checker) checkTurn(at place, written *catalog.Turn) {
	turn := written.Filled("token", "answer", time.Time{})
	rules := []any{turn.Rule()}
	if later := turn.Expect.Later; later != nil {
		rules = append(rules, later.Rule())
	}
	mock, _ := json.Marshal(map[string]any{"rules": rules}) // It holds only data.
	for _, problem := range provider.CheckMock(mock, c.patterns) {
		c.reportf(Error, at, "model: %s", problem.Message)
	}
	for _, source := range turn.Expect.NoMatches {
		if _, err := c.patterns.Compile(source); err != nil {
			c.reportf(Error, at, "noMatch: %v", err)
		}
	}
	for _, text := range slices.Concat(turn.Expect.Includes, turn.Expect.Excludes, turn.Expect.ModelGets, turn.Expect.ModelLacks) {
		if patternSigns.MatchString(text) {
			c.reportf(Warning, at, "%.80q is looked for as it is written; only matches and noMatch take a pattern", text)
		}
	}
	for _, source := range turn.Expect.Matches {
		if compiled, err := c.patterns.Compile(source); err != nil {
			c.reportf(Error, at, "matches: %v", err)
		} else if compiled.MatchString("") && compiled.MatchString("\x00") {
			c.reportf(Error, at, "matches: %.80q needs no text to match, so it checks nothing", source)
		}
	}
}
