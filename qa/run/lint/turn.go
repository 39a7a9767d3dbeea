package lint

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/clawqa/clawqa/qa/provider"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
)

var (
	patternSigns = regexp.MustCompile(`\\[dwsS]([+*{\\]|$)|\.[*+]|\[(0-9|a-z|A-Z)|^\\b|\(\?i\)|^/.+/i$|^\w+(\|\w+)+$`)
	// bareDollar is the sign of a price, which in a pattern means the text's end.
	bareDollar = regexp.MustCompile(`(^|[^\\\[])\$ ?\d`)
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
	for _, text := range slices.Concat(turn.Expect.Includes, turn.Expect.Excludes, turn.Expect.ModelGets, turn.Expect.ModelLacks) {
		if patternSigns.MatchString(text) {
			c.reportf(Warning, at, "%.80q is looked for as it is written; only matches and noMatch take a pattern", text)
		}
	}
	c.checkPatterns(at, "noMatch", turn.Expect.NoMatches)
	c.checkPatterns(at, "matches", turn.Expect.Matches)
	c.checkSources(at, written)
}

func (c *checker) checkPatterns(at place, key string, sources []string) {
	for _, source := range sources {
		switch compiled, err := c.patterns.Compile(source); {
		case err != nil:
			c.reportf(Error, at, "%s: %v", key, err)
		case compiled.MatchString("") && compiled.MatchString("\x00"):
			c.reportf(Error, at, "%s: %.80q needs no text to match, so it checks nothing", key, source)
		case bareDollar.MatchString(source):
			c.reportf(Warning, at, `%s: in %.80q, $ means the end of the text; write \$ for the sign`, key, source)
		}
	}
}

// checkSources warns of an expected text that the turn supplies itself, where it seems meant to come from a file or from memory.
func (c *checker) checkSources(at place, turn *catalog.Turn) {
	x := turn.Expect
	c.told = slices.AppendSeq(c.told, maps.Values(turn.Files))
	wasTold := func(text string) bool {
		return slices.ContainsFunc(c.told, func(told string) bool { return strings.Contains(told, text) })
	}
	for _, text := range x.ModelGets {
		if strings.Contains(turn.Say, text) && wasTold(text) {
			c.reportf(Warning, at, "modelGets: %.80q is in the turn's own message, so the model gets it even if it gets no file and no history", text)
		}
	}
	if turn.Reply != nil && len(x.ModelGets)+len(x.Tools) == 0 {
		for _, text := range append([]string{x.Text}, x.Includes...) {
			if len(text) > 2 && strings.Contains(*turn.Reply, text) && !strings.Contains(turn.Say, text) && wasTold(text) {
				c.reportf(Warning, at, "the scripted reply has %.80q whether or not the bot remembers or reads it; expect that with modelGets", text)
			}
		}
	}
	c.told = append(c.told, turn.Say)
}
