package catalog

import (
	"encoding/json"
	"regexp"
	"strings"
	"time"

	"github.com/clawqa/clawqa/internal/text"
)

// Turn is the one action of each step of a chat scenario: a message, what the model makes of it, and what must follow.
type Turn struct {
	At
	// Files are written to the workspace before the message, by their paths.
	Files  map[string]string
	From   string
	In     Place
	Say    string
	Attach []Attachment
	// Calls and Reply script the model. With no Reply it answers with AnswerPlaceholder.
	Calls  []ModelCall
	Reply  *string
	Expect Expectation
}

// Place is a room and a thread in it. The zero value is the sender's DM.
type Place struct{ Room, Thread string }

// Attachment is a file that a user sends.
type Attachment struct {
	Name string
	Data []byte
}

// ModelCall is a call of a tool by the mock model.
type ModelCall struct {
	Tool string          `json:"tool"`
	Args json.RawMessage `json:"args,omitempty"`
}

// Expectation is what a turn must lead to. The zero value asks for a reply.
type Expectation struct {
	Silence bool
	// Text is the whole of the replies, with a line end between two.
	Text                        string
	Includes, Excludes, Matches []string
	// NoMatches are patterns that no message of the turn may match.
	NoMatches []string
	Replies   *int
	// In is where the replies go, if not to the turn's own place. Its Room may be the id of a person.
	In Place
	// Attachments are file names, or the starts of MIME types.
	Attachments           []string
	Reaction, Agent       string
	Tools, NoTools        []string
	Approval              *bool
	Files                 []FileExpectation
	NoFiles               []string
	ModelGets, ModelLacks []string
	Later                 *Later
}

// FileExpectation is a file of the workspace, and a text that it must hold unless that is empty.
type FileExpectation struct{ Path, Includes string }

// Later is a message that the bot sends by itself after the turn.
type Later struct {
	Includes string
	Within   time.Duration
}

// ChecksText says whether the expectation asks for any text in the replies.
func (e Expectation) ChecksText() bool { return e.Text != "" || len(e.Includes)+len(e.Matches) > 0 }

// AnswerPlaceholder stands for the fresh word with which the mock answers a turn that scripts no reply.
const AnswerPlaceholder = "{{answer}}"

// ResultPlaceholder is the mock's word for the last tool's result, which a filled turn has for {{result}}.
const ResultPlaceholder = "{{toolOutput}}"

// turnPlaceholder has a word or a duration as its groups. The mock fills in any other.
var turnPlaceholder = regexp.MustCompile(`\{\{\s*(?:(token|answer|result)|in (\w+))\s*\}\}`)

// Filled returns the turn with values for its placeholders. Both words must be safe in JSON and in a pattern.
func (t *Turn) Filled(token, answer string, now time.Time) *Turn {
	template := *t
	if t.Reply == nil {
		template.Reply = new(AnswerPlaceholder)
	}
	fill := func(text []byte) []byte {
		return turnPlaceholder.ReplaceAllFunc(text, func(found []byte) []byte {
			groups := turnPlaceholder.FindSubmatch(found)
			if delay, err := time.ParseDuration(string(groups[2])); err == nil {
				return now.Add(delay).UTC().AppendFormat(nil, time.RFC3339)
			}
			return []byte(map[string]string{"token": token, "answer": answer, "result": ResultPlaceholder}[string(groups[1])])
		})
	}
	encoded, _ := json.Marshal(template) // It holds only data.
	filled := &Turn{}
	_ = json.Unmarshal(fill(encoded), filled)
	// JSON has a file's bytes in base64.
	for i := range filled.Attach {
		filled.Attach[i].Data = fill(filled.Attach[i].Data)
	}
	return filled
}

// Rule returns the mock's rule for a filled turn.
func (t *Turn) Rule() map[string]any {
	rule := map[string]any{"name": "the turn", "match": map[string]any{"task": WordsPattern(t.Say)}, "reply": map[string]any{"text": t.Reply}}
	if t.Calls != nil {
		rule["calls"] = t.Calls
	}
	return rule
}

// Rule returns the mock's rule that says the message, once the Gateway has handed it to the model.
func (l *Later) Rule() map[string]any {
	words := WordsPattern(l.Includes)
	return map[string]any{
		"name": "later", "match": map[string]any{"any": []map[string]any{{"prompt": words}, {"context": words}}}, "reply": l.Includes,
	}
}

var (
	mention = regexp.MustCompile(`(^|\s)@\S+`)
	word    = regexp.MustCompile(`[\pL\pN]+`)
)

// WordsPattern matches a text that has the first words of this one in order. It leaves out mentions and markup, which a
// channel may rewrite.
func WordsPattern(said string) string {
	const words, wordBytes = 16, 64
	found := word.FindAllString(mention.ReplaceAllString(said, " "), words)
	for i := range found {
		found[i] = text.First(found[i], wordBytes)
	}
	return "(?is)" + strings.Join(found, ".*")
}
