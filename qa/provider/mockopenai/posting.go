package mockopenai

import (
	"regexp"
	"slices"
	"strings"

	"github.com/clawqa/clawqa/qa/openclaw/wording"
)

// postMark is in the id of a call that posts a rule's reply. Some wire formats take the underscores out of an id.
const postMark = "post_"

var postID = regexp.MustCompile(`^call_?mock_?post`)

// takePost removes from this turn the result of the call that posted its reply, which no rule is to see.
func (r *request) takePost() (tried, worked bool) {
	tool, _ := wording.PostCall("")
	for i, it := range slices.Backward(r.items) {
		switch {
		case it.kind == toolResult && it.tool == tool && postID.MatchString(it.callID):
			r.items = slices.Delete(r.items, i, i+1)
			return true, !it.looksFailed()
		case it.kind == userMessage && !wording.FollowUp.MatchString(it.text):
			return false, false
		}
	}
	return false, false
}

// post turns a reply into a call of the message tool, if the Gateway has told the model that nothing else reaches the chat.
func (a *answer) post(r *request, body []byte) {
	if a.tool != "" || a.failure != "" || a.text == "" || wording.IsSilent(a.text) || !strings.Contains(r.instructions, wording.PrivateReplies) {
		return
	}
	a.tool, a.args = wording.PostCall(a.text)
	a.text, a.preview = "", ""
	a.address(r, body)
	a.callID = strings.Replace(a.callID, callPrefix, callPrefix+postMark, 1)
}
