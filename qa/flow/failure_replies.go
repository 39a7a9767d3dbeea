package flow

import (
	"errors"
	"slices"

	"github.com/clawqa/clawqa/qa/transport/bus"
)

// turnFailed is the error of a flow that met a failed turn.
type turnFailed string

func (t turnFailed) Error() string { return string(t) }

func (s *session) describeFailure(turn *failedTurn) error {
	if notice := s.noticeOf(turn); notice != nil {
		return turnFailed("the bot replied with a failure: " + s.quote(*notice))
	}
	return turnFailed("the Gateway reports that a turn failed, and the chat was told nothing")
}

// refuseFailureReply returns as an error the first of the messages in which the bot reports a failure or leaks its
// planning. A flow that catches the error has looked at that failure.
func (s *session) refuseFailureReply(messages []bus.Message) error {
	unseen := s.readFailedTurns()
	for _, message := range messages {
		if message.Direction != bus.DirectionOutbound || message.Deleted {
			continue
		}
		if i := slices.IndexFunc(unseen, func(turn *failedTurn) bool { n := s.noticeOf(turn); return n != nil && n.ID == message.ID }); i >= 0 {
			s.markSeen(unseen[i])
			return s.describeFailure(unseen[i])
		}
		if !s.isNotice(message) && s.profile().Replies.Failure.MatchString(message.Text) {
			return errors.New("the bot replied with a failure: " + s.quote(message))
		}
	}
	return nil
}

// isNotice reports whether a message tells of a failed turn, and so is no answer.
func (s *session) isNotice(message bus.Message) bool {
	s.failedTurns.mu.Lock()
	defer s.failedTurns.mu.Unlock()
	return s.failedTurns.about(message.ID) != nil
}
