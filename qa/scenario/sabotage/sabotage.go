// Package sabotage holds the ways in which a bot is made to misbehave on purpose, and the rules that say from
// those runs whether a scenario can fail.
package sabotage

// Kind is a way to misbehave. The zero value changes nothing, and only counts what there is to sabotage.
type Kind string

// The kinds of sabotage.
const (
	WrongReply   Kind = "a wrong reply"
	Silence      Kind = "no reply"
	Chatter      Kind = "a reply where none is due"
	FailingTools Kind = "tools that fail"
)

// What a sabotaged bot says, and how it reacts. The text has no word, but meets a pattern as loose as [a-z] or \d+.
const (
	WrongText  = "Zzxq: z y x w v u t s r q p o n m l k j i h g f e d c b a Z Y X W V U T S R Q P O N M L K J I H G F E D C B A 9 8 7 6 5 4 3 2 1 0."
	WrongEmoji = "🦆"
)

// Plan is one kind of sabotage in one round of a flow. A round is what the flow sends, and the checks that it
// makes before it sends again.
type Plan struct {
	Kind  Kind `json:"kind,omitempty"`
	Round int  `json:"round,omitempty"`
	// WaitsMs is the passing run's Trial.WaitsMs. A wait that takes clearly longer while the Gateway is idle gives up.
	WaitsMs map[int]int64 `json:"waitsMs,omitempty"`
}

// Trial is what happened in a run with a Plan.
type Trial struct {
	Rounds []Round `json:"rounds"`
	// WaitsMs has the longest wait on each line of the file.
	WaitsMs map[int]int64 `json:"waitsMs,omitempty"`
	// Idle has the lines whose checks had nothing to look at, however often the flow came to them: a branch with no
	// check in its place, a loop over no items, or every on an empty list.
	Idle []int `json:"idle,omitempty"`
}

// Round counts what the bot did in one round, which is also what the round's sabotage has spoilt.
type Round struct {
	// Line is where the flow last sent something, or zero if it sent nothing.
	Line int `json:"line,omitempty"`
	// Posts are the bot's messages and reactions in the chat.
	Posts int `json:"posts,omitempty"`
	// Quiet is true if nothing was posted after the round's last message.
	Quiet bool `json:"quiet,omitempty"`
	Model
}

// Model counts what a mock model did.
type Model struct {
	Answers     int `json:"answers,omitempty"`
	ToolCalls   int `json:"toolCalls,omitempty"`
	ToolsWorked int `json:"toolsWorked,omitempty"`
}
