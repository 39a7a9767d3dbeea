package lint

import (
	"encoding/json"
	"time"

	"github.com/clawqa/clawqa/qa/provider"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
)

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
	for _, source := range turn.Expect.Matches {
		if compiled, err := c.patterns.Compile(source); err != nil {
			c.reportf(Error, at, "matches: %v", err)
		} else if compiled.MatchString("") && compiled.MatchString("\x00") {
			c.reportf(Error, at, "matches: %.80q needs no text to match, so it checks nothing", source)
		}
	}
}
