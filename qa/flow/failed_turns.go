package flow

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/clawqa/clawqa/qa/transport/bus"
)

// failedTurn is a turn that the Gateway could not finish, or a message in which it reports an error.
type failedTurn struct {
	at time.Time
	// runID is empty unless the log names the run.
	runID string
	// notice is what the chat was told, if anything.
	notice *bus.Message
	// seen is true once the flow has looked at the failure.
	seen bool
}

// failedTurns collects them from the Gateway's own account, so that no lane depends on the wording of a notice.
type failedTurns struct {
	mu        sync.Mutex
	list      []*failedTurn
	logLength int
	// searched has the short texts, in lower case, in which the flow has found a phrase that it looked for.
	searched map[string]bool
	// waitedRuns has the ids of the runs whose outcome the flow was given, or the engine has noted.
	waitedRuns map[string]bool
	// askedRuns are those that the flow itself asked about, to judge how they ended.
	askedRuns []string
}

const (
	maxNoticeBytes = 1 << 10
	maxSearched    = 5000
	// sameTurn is how far apart two accounts of one failure may be dated.
	sameTurn = 3 * time.Second
)

func (f *failedTurns) searchedIn(text string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if len(text) <= maxNoticeBytes && len(f.searched) < maxSearched {
		f.searched[fold(text)] = true
	}
}

func (f *failedTurns) waitedFor(runID string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.waitedRuns[runID] = true
}

func (f *failedTurns) askedAbout(runID string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.askedRuns = append(f.askedRuns, runID)
}

// add notes a failure that another account may have given already.
func (f *failedTurns) add(at time.Time) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if !slices.ContainsFunc(f.list, func(known *failedTurn) bool { return known.at.Sub(at).Abs() < sameTurn }) {
		f.list = append(f.list, &failedTurn{at: at})
	}
}

// readFailedTurns takes in what the log and the chat have gained, and returns the failures that the flow has not looked at.
func (s *session) readFailedTurns() (unseen []*failedTurn) {
	f, logs, messages := &s.failedTurns, s.logs(), s.snapshot().Messages
	log := s.profile().Log
	f.mu.Lock()
	defer f.mu.Unlock()
	fresh := logs[min(f.logLength, len(logs)):]
	fresh = fresh[:strings.LastIndexByte(fresh, '\n')+1]
	f.logLength += len(fresh)
	for line := range strings.Lines(fresh) {
		if log.FailedTurn.MatchString(line) {
			at, err := time.Parse(time.RFC3339, log.Time.FindString(line))
			if err != nil {
				at = time.Now()
			}
			turn := &failedTurn{at: at}
			if match := log.RunID.FindStringSubmatch(line); match != nil {
				turn.runID = match[1]
			}
			f.list = append(f.list, turn)
		}
	}
	for _, message := range messages {
		if message.IsError && !message.Deleted && f.about(message.ID) == nil {
			f.list = append(f.list, &failedTurn{at: time.UnixMilli(message.Timestamp), notice: &message})
		}
	}
	f.list = slices.DeleteFunc(f.list, func(turn *failedTurn) bool { return turn.notice == nil && f.findNotice(turn, messages) })
	for _, turn := range f.list {
		if !turn.seen && (turn.notice == nil || !f.searched[fold(turn.notice.Text)]) {
			unseen = append(unseen, turn)
		}
	}
	return unseen
}

func (f *failedTurns) about(messageID string) *failedTurn {
	for _, turn := range f.list {
		if turn != nil && turn.notice != nil && turn.notice.ID == messageID {
			return turn
		}
	}
	return nil
}

// findNotice gives a failure the bot's message that is nearest to it in time, and reports whether that message
// is another entry's, which makes the two one failure.
func (f *failedTurns) findNotice(turn *failedTurn, messages []bus.Message) (known bool) {
	var nearest *bus.Message
	distance := func(m *bus.Message) time.Duration { return time.UnixMilli(m.Timestamp).Sub(turn.at).Abs() }
search:
	for _, message := range messages {
		switch {
		case message.Direction == bus.DirectionInbound && message.Timestamp <= turn.at.UnixMilli():
			nearest = nil
		case message.Direction == bus.DirectionInbound && turn.runID != "":
			// An excuse is posted at once, so what follows the next message is no excuse for this turn.
			break search
		case turn.runID != "" && message.Timestamp < turn.at.UnixMilli():
			// The Gateway logs an excuse before it posts it.
		case message.Direction == bus.DirectionOutbound && distance(&message) < sameTurn && (nearest == nil || distance(&message) < distance(nearest)):
			nearest = &message
		}
	}
	if nearest == nil {
		return false
	}
	if known = f.about(nearest.ID) != nil; !known {
		turn.notice = nearest
	}
	return known
}

func (s *session) markSeen(turn *failedTurn) {
	s.failedTurns.mu.Lock()
	defer s.failedTurns.mu.Unlock()
	turn.seen = true
}

// noticeOf takes the lock, since a later reading may set the notice.
func (s *session) noticeOf(turn *failedTurn) *bus.Message {
	s.failedTurns.mu.Lock()
	defer s.failedTurns.mu.Unlock()
	return turn.notice
}

// waitForFailedTurn gives the notice, or nil if the chat got none.
func (s *session) waitForFailedTurn(ctx context.Context, limit millis) (notice *bus.Message, err error) {
	err = poll(ctx, s.turnTimeout(cmp.Or(limit, replyTimeout)), 5*pollInterval, "a turn to fail", func(ctx context.Context) error {
		if err := s.askForFailedTurns(ctx); err != nil {
			return err
		}
		if len(s.readFailedTurns()) == 0 {
			return notYet("")
		}
		// The notice may trail the Gateway's account.
		_ = within(ctx, sameTurn, "the turn to end", s.Transport.WaitFinished)
		if unseen := s.readFailedTurns(); len(unseen) > 0 {
			s.markSeen(unseen[0])
			notice = s.noticeOf(unseen[0])
		}
		return nil
	})
	return notice, err
}

// askForFailedTurns adds the failures in the Gateway's own records, which hold what a config keeps out of the log,
// and the runs that no chat message began.
func (s *session) askForFailedTurns(ctx context.Context) error {
	s.readFailedTurns()
	failures, err := s.client(rpcTimeout).FailedTurns(ctx)
	if err != nil {
		return err
	}
	for _, at := range failures {
		if at.UnixMilli() >= s.startedAt.UnixMilli() {
			s.failedTurns.add(at)
		}
	}
	// An attempt that failed may have been followed by one that worked, so the run's own status decides.
	logs, asked := s.logs(), map[string]bool{}
	for _, match := range s.profile().Log.FailedAttempt.FindAllStringSubmatch(logs[min(s.logAtStart, len(logs)):], -1) {
		if runID := cmp.Or(match[1], match[2]); !asked[runID] && !s.failedTurns.isKnown(runID) {
			asked[runID] = true
			if err := s.waitUnseen(ctx, runID, sameTurn); err != nil {
				return err
			}
		}
	}
	return nil
}

// waitUnseen waits for a run on the engine's own behalf, and notes it if it failed.
func (s *session) waitUnseen(ctx context.Context, runID string, limit time.Duration) error {
	waited, err := s.waitForRun(ctx, required(runID), millis(limit.Milliseconds()))
	if at, failed := waited.FailedAt(); err == nil && failed {
		s.failedTurns.add(at)
	}
	return err
}

func (f *failedTurns) isKnown(runID string) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.waitedRuns[runID]
}

// refuseUnseenFailure returns the first failed turn that the flow did not look at.
func (s *session) refuseUnseenFailure(ctx context.Context) error {
	if err := s.askForFailedTurns(ctx); err != nil {
		return err
	}
	unseen, messages := s.readFailedTurns(), s.snapshot().Messages
	postsNoText := s.profile().Log.OnlyToolPosts.MatchString(s.logs())
	s.failedTurns.mu.Lock()
	unseen = slices.DeleteFunc(unseen, func(turn *failedTurn) bool {
		answered := postsNoText && turn.notice == nil && botSpokeLast(messages, turn.at)
		return turn.runID != "" && (answered || slices.Contains(s.failedTurns.askedRuns, turn.runID))
	})
	s.failedTurns.mu.Unlock()
	if len(unseen) > 0 {
		return fmt.Errorf("%w; the flow did not look at that. If it is meant, call waitForFailedTurn", s.describeFailure(unseen[0]))
	}
	return nil
}

// botSpokeLast reports whether the chat's last message before a time is the bot's. Where only the message tool posts,
// a turn that has used it needs no final text, and the Gateway posts no excuse.
func botSpokeLast(messages []bus.Message, before time.Time) (spoke bool) {
	for _, message := range messages {
		if message.Timestamp <= before.UnixMilli() {
			spoke = message.Direction == bus.DirectionOutbound && !message.Deleted
		}
	}
	return spoke
}
