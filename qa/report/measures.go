package report

import (
	"fmt"
	"slices"
	"time"

	"github.com/clawqa/clawqa/api/v1alpha1"
)

// Measures are a scenario's figures, over all of its attempts.
type Measures struct {
	// Repeats is nil unless the scenario was repeated.
	Repeats *v1alpha1.Repeats `json:"repeats,omitempty"`
	Usage   v1alpha1.Usage    `json:"usage,omitzero"`
	// ReplyMs has the time from a message in the chat to the bot's next one.
	ReplyMs []int32 `json:"replyMs,omitempty"`
}

// fact is one named line of a report.
type fact struct{ Name, Text string }

func (m Measures) facts() (facts []fact) {
	if m.Repeats != nil {
		facts = append(facts, fact{"Pass rate", m.Repeats.String()})
	}
	if m.Usage.InputTokens > 0 {
		line := fmt.Sprintf("%d in and %d out, in %d of the model's answers", m.Usage.InputTokens, m.Usage.OutputTokens, m.Usage.Requests)
		if m.Usage.Estimated {
			line += " (estimated from their size)"
		}
		facts = append(facts, fact{"Tokens", line})
	}
	if times := slices.Sorted(slices.Values(m.ReplyMs)); len(times) > 0 {
		at := func(i int) string { return brief(time.Duration(times[i]) * time.Millisecond) }
		facts = append(facts, fact{"Reply time", fmt.Sprintf("median %s, slowest %s, of %d", at(len(times)/2), at(len(times)-1), len(times))})
	}
	return facts
}
