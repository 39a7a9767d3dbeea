package flow

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/clawqa/clawqa/internal/text"
	"github.com/clawqa/clawqa/qa/transport"
	"github.com/clawqa/clawqa/qa/transport/bus"
	"github.com/clawqa/clawqa/qa/verdict"
)

// endingStep names what follows a flow's last step, in the result of a flow that does not get through it.
const endingStep = "after the last step"

const (
	// backgroundLimit is what work other than the flow's own turns gets, such as a subagent or a command.
	backgroundLimit = 20 * time.Second
	approvalDelay   = time.Second
	maxAccountLines = 5
	// tooShortForATurn covers the numbers that an author may have meant as seconds.
	tooShortForATurn = 300 * time.Millisecond
)

// refuseLooseEnds returns why a flow that ran to its end has proved nothing, or nil.
func (s *session) refuseLooseEnds() error {
	if err := s.proof.bypassed(s.Lane); err != nil {
		return err
	}
	err := s.unawaited(0, isCheck)
	if err == nil && s.proof.none() {
		s.record.reach(0)
		err = &verdict.Failure{Reason: verdict.ReasonNoCheck, Message: "the flow made no check that could have failed: add a wait or an assert"}
	}
	if err != nil {
		s.record.reopen(endingStep)
	}
	return err
}

// confirmPass returns what went wrong that a flow whose checks have held did not look at, or nil.
func (s *session) confirmPass(ctx context.Context) error {
	if err := s.Transport.State().Err(); err != nil {
		return verdict.WithReason(ctx, verdict.ReasonTransportUnavailable, err)
	}
	s.record.reach(s.stimuli.last().line)
	for _, step := range []func(context.Context) error{s.letGatewayFinish, s.refuseMissesInPass, s.refuseUnseenFailure} {
		if err := step(ctx); err != nil {
			s.record.reopen(endingStep)
			return err
		}
	}
	return nil
}

// letGatewayFinish waits for the turns that the flow began, but for one that waits for a person's approval.
func (s *session) letGatewayFinish(ctx context.Context) error {
	held, err := s.finishOrHold(ctx, "after the last step")
	if held {
		s.record.note("A turn was still waiting for an approval when the flow ended.")
	}
	return verdict.WithReason(ctx, verdict.ReasonTurnUnfinished, err)
}

var errHeld = errors.New("a turn waits for an approval")

// finishOrHold returns once the Gateway has finished the flow's turns, or one of them is held for an approval.
func (s *session) finishOrHold(flowCtx context.Context, when string) (held bool, err error) {
	ctx, stop := context.WithCancelCause(flowCtx)
	defer stop(nil)
	watch := time.AfterFunc(approvalDelay, func() {
		if poll(ctx, time.Hour, approvalDelay, "an approval", s.approvalPending) == nil {
			stop(errHeld)
		}
	})
	defer watch.Stop()

	if err = s.finishTurns(ctx, s.turnTimeout(replyTimeout), when); err == nil {
		if err = s.awaitIdle(ctx, backgroundLimit); isTimeout(err) {
			s.record.note("The Gateway was still at work in the background " + when + ": " + err.Error())
			return false, nil
		}
	}
	if errors.Is(context.Cause(ctx), errHeld) {
		return true, nil
	}
	return false, err
}

func (s *session) approvalPending(ctx context.Context) error {
	if pending, _ := s.client(rpcTimeout).ApprovalPending(ctx); pending {
		return nil
	}
	return notYet("")
}

// explain makes an Error of a failure that a gap in the mock may have caused, and adds to any other what the
// Gateway and the mock have said about it.
func (s *session) explain(ctx context.Context, failure error) error {
	if phase, _ := classify(failure); phase != verdict.Failed {
		return failure
	}
	if expired, is := errors.AsType[*timeout](failure); is && expired.limit <= tooShortForATurn && s.wasAtWork(ctx) {
		return mistake("%v. The bot was still at work, and no turn is that fast: a timeout is in milliseconds", failure)
	}
	if err := s.refuseStarvedTurn(); err != nil && !isBrokenSilence(failure) {
		s.record.note("The flow ended with: " + failure.Error())
		return err
	}
	if err := s.misspeltPathInRules(); err != nil {
		return err
	}
	m, err := s.readMisses(ctx)
	if err != nil {
		return err
	}
	if miss, found := m.gapBehind(failure); found {
		s.record.note("The flow ended with: " + failure.Error())
		return s.ruleMissing(m, miss)
	}
	if m.Malformed != "" && !isBrokenSilence(failure) {
		s.record.note("The flow ended with: " + failure.Error())
		return ifUncaught(verdict.ReasonCallRefused, errors.New("the script of the mock model "+m.Malformed))
	}
	account := s.recentMessageLog()
	if !transport.HidesContent(s.Transport) {
		for _, miss := range m.ofLastStimulus() {
			account = append(account, "The mock had no answer: "+miss.Why)
		}
		for _, why := range m.UnusedRules {
			if strings.Contains(why, " fits ") && !slices.ContainsFunc(account, func(line string) bool { return strings.HasSuffix(line, why) }) {
				account = append(account, "The mock's "+why)
			}
		}
	}
	if len(account) == 0 {
		return failure
	}
	return fmt.Errorf("%w\n%s%s", failure, verdict.AccountOpening, strings.Join(slices.Compact(account), "\n"))
}

// refuseStarvedTurn returns an Error if the Gateway has lost the turn of the flow's last message for want of CPU time.
func (s *session) refuseStarvedTurn() error {
	if problem := s.loggedInsteadOfAnswer(s.profile().Log.StarvedTurn); problem != "" && s.stimuli.last().text != "" {
		return verdict.Failuref(verdict.ReasonGatewayStarved, "the Gateway lost a turn, as it does on a machine that is too busy: it logged %q", problem)
	}
	return nil
}

// loggedInsteadOfAnswer returns what the Gateway has logged of a problem since the flow's last message, unless it answered that message.
func (s *session) loggedInsteadOfAnswer(problem *regexp.Regexp) string {
	sent, logs := s.stimuli.last(), s.logs()
	found := problem.FindString(logs[min(sent.logLength, len(logs)):])
	if found == "" || slices.ContainsFunc(sentAfter(s.snapshot(), sent.cursor), func(m bus.Message) bool { return !s.isNotice(m) }) {
		return ""
	}
	return found
}

// recentMessageLog returns the last lines of the log that say what became of the flow's latest messages.
func (s *session) recentMessageLog() (lines []string) {
	sent, logs, log := s.stimuli.all(), s.logs(), s.profile().Log
	if len(sent) == 0 {
		return nil
	}
	first := lastIndex(sent[:len(sent)-1], func(earlier stimulus) bool { return earlier.checked }) + 1
	for line := range strings.Lines(logs[min(sent[first].logLength, len(logs)):]) {
		mayQuote := log.ToolError.MatchString(line) || log.LostMessage.MatchString(line)
		if log.Unanswered.MatchString(line) || mayQuote && !transport.HidesContent(s.Transport) {
			lines = append(lines, "The Gateway logged: "+text.Ends(s.Redact(strings.Join(strings.Fields(log.Clutter.ReplaceAllString(line, "")), " ")), maxTranscriptLine))
		}
	}
	return lines[max(0, len(lines)-maxAccountLines):]
}
