package verdict

import (
	"fmt"
	"slices"
	"strings"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/internal/text"
)

// Trace is what was said during an attempt, oldest first.
type Trace []v1alpha1.Moment

// InThread stands between a conversation and its thread in a moment's place.
const InThread = " › "

const earlierCut = " earlier entries cut]"

// LostItsStart says whether Bounded has dropped moments.
func (t Trace) LostItsStart() bool { return len(t) > 0 && strings.HasSuffix(t[0].Note, earlierCut) }

// Bounded returns the last moments, with each text cut to about the given bytes. Every cut leaves a mark.
func (t Trace) Bounded(moments, bytes int) Trace {
	cut := slices.Clone(t[max(0, len(t)-moments):])
	for i := range cut {
		for _, field := range []*string{&cut[i].Who, &cut[i].Where, &cut[i].Text, &cut[i].Note} {
			// The mark has no count, since a trace is cut more than once and then compared with another.
			if len(*field) > bytes {
				*field = text.First(*field, bytes) + "… [cut]"
			}
		}
	}
	if earlier := len(t) - len(cut); earlier > 0 && len(cut) > 0 {
		cut[0].Note = strings.TrimSpace(fmt.Sprintf("%s [%d%s", cut[0].Note, earlier, earlierCut))
	}
	return cut
}

// ReplyTimes returns, in milliseconds, how long after a user's message the bot next wrote in that conversation.
func (t Trace) ReplyTimes() (times []int32) {
	askedAt := map[string]int64{}
	for _, moment := range t {
		conversation, _, _ := strings.Cut(moment.Where, InThread)
		at, waits := askedAt[conversation]
		switch {
		case moment.Kind == v1alpha1.MomentUser:
			askedAt[conversation] = moment.AtMs
		case moment.Kind == v1alpha1.MomentBot && waits:
			times = append(times, int32(moment.AtMs-at))
			delete(askedAt, conversation)
		}
	}
	return times
}
