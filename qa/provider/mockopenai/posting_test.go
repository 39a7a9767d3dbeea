package mockopenai

import (
	"testing"

	"github.com/clawqa/clawqa/qa/openclaw/wording"
)

func TestAReplyGoesByTheMessageToolOnlyWhereNothingElsePosts(t *testing.T) {
	const read, posting, private = `read {"path":"a.md"}`, "\npostByTool: true", "Be brief. " + wording.PrivateReplies
	const post = `message {"action":"send","message":"The code is A."}`
	for name, test := range map[string]struct {
		option, instructions, posted, reply string
		calls                               []string
	}{
		"as it is told":        {posting, private, "sent", wording.Silence, []string{read, post}},
		"the tool fails":       {posting, private, toolError, "The code is A.", []string{read, post}},
		"replies are posted":   {posting, "Be brief.", "", "The code is A.", []string{read}},
		"the rules do not ask": {"", private, "", "The code is A.", []string{read}},
	} {
		c := newChat(t, noteRule+test.option)
		c.instructions, c.outputs = test.instructions, map[string]string{"a.md": "code: A", "message": test.posted}
		for range 2 {
			c.calls = nil
			equal(t, name, test.reply, c.say("the code in a.md").Reply)
			equal(t, name, test.calls, c.calls)
		}
	}
}

func TestAToolWhoseNameStartsWithPostIsNoPost(t *testing.T) {
	c := newChat(t, "rules: [{match: {prompt: count}, calls: [{tool: postgres__query}], reply: '{{toolOutput}}'}]")
	c.outputs = map[string]string{"postgres__query": "7 rows"}
	equal(t, "reply", "7 rows", c.say("count").Reply)
}
