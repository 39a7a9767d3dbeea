package flow

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// stimulus is one thing that the flow did to make the bot act.
type stimulus struct {
	// text is what the model gets to read, if anything, and to is where an answer would go.
	text, to string
	line     int
	// cursor and logLength are the ends of the bus and of the Gateway's log just before.
	cursor    int64
	logLength int
	// checked is true if a check was made between it and the next.
	checked bool
	// byCall is true if it was a call to the Gateway, and no message in the chat.
	byCall bool
}

type stimuli struct {
	mu   sync.Mutex
	list []stimulus
	// taken has the ids of the messages that a wait has returned, with the number of stimuli until then.
	taken map[string]int
}

// stimulate notes a stimulus that is about to be sent.
func (s *session) stimulate(ctx context.Context, next stimulus) error {
	next.line, next.cursor, next.logLength = s.record.at(), s.Transport.State().Cursor(), len(s.logs())
	s.stimuli.mu.Lock()
	newRound := len(s.stimuli.list) > 0 && s.stimuli.list[len(s.stimuli.list)-1].checked
	s.stimuli.list = append(s.stimuli.list, next)
	s.stimuli.mu.Unlock()
	return s.sabotageAt(ctx, next, newRound)
}

func (l *stimuli) all() []stimulus {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.list)
}

// last returns the zero value if there is none.
func (l *stimuli) last() (last stimulus) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.list) > 0 {
		last = l.list[len(l.list)-1]
	}
	return last
}

func (l *stimuli) markChecked() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.list) > 0 {
		l.list[len(l.list)-1].checked = true
	}
}

func (l *stimuli) take(messageID string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.taken[messageID] = len(l.list)
}

func (l *stimuli) wasTaken(messageID string) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	_, taken := l.taken[messageID]
	return taken
}

// answeredEarlier reports whether a wait returned the message before the flow last sent something.
func (l *stimuli) answeredEarlier(messageID string) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	count, taken := l.taken[messageID]
	return taken && count < len(l.list)
}

var mention = regexp.MustCompile(`@\S+`)

// ledTo reports whether this stimulus caused the task that the model got. The match is loose, because the Gateway adds
// lines around a user's text and a channel may rewrite a mention.
func (t stimulus) ledTo(task string) bool {
	plain := func(line string) string {
		return " " + strings.Join(strings.Fields(mention.ReplaceAllString(line, "")), " ")
	}
	text := strings.TrimSpace(t.text)
	ending := plain(text[strings.LastIndexByte(text, '\n')+1:])
	// The mock keeps only the end of a long task.
	ending = ending[max(0, len(ending)-1000):]
	return ending != " " && slices.ContainsFunc(strings.Split(task, "\n"), func(line string) bool { return strings.HasSuffix(plain(line), ending) })
}
