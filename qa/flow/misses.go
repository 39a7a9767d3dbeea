package flow

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/clawqa/clawqa/qa/provider"
	"github.com/clawqa/clawqa/qa/transport"
	"github.com/clawqa/clawqa/qa/transport/bus"
	"github.com/clawqa/clawqa/qa/verdict"
)

const mockTimeout = 30 * time.Second

// misses are the requests that the mock had no rule for, sorted by what led to them.
type misses struct {
	provider.Misses
	stimuli []stimulus
	// byStimulus has the misses of each stimulus's own turn.
	byStimulus [][]provider.Miss
}

func (s *session) readMisses(ctx context.Context) (m misses, err error) {
	if s.Mock == nil || ctx.Err() != nil {
		return m, context.Cause(ctx)
	}
	m.stimuli = s.stimuli.all()
	said := make([]string, len(m.stimuli))
	for i, sent := range m.stimuli {
		said[i] = sent.text
	}
	limited, cancel := context.WithTimeout(ctx, mockTimeout)
	defer cancel()
	if m.Misses, err = s.Mock.Misses(limited, said); err != nil {
		return m, verdict.WithReason(ctx, verdict.ReasonProviderUnavailable, fmt.Errorf("ask the mock what it had no rule for: %w", err))
	}
	// One of OpenClaw's later files that judges what the model was sent waits for any reply, only to learn that the turn is over.
	if s.ofLaterCatalog && strings.Contains(s.scenario.Text, "/debug/requests") {
		m.Requests = nil
	}
	m.byStimulus = make([][]provider.Miss, len(m.stimuli))
	var unplaced []provider.Miss
	for _, miss := range m.Requests {
		if i := lastIndex(m.stimuli, func(sent stimulus) bool { return sent.ledTo(miss.Task) }); i >= 0 {
			m.byStimulus[i] = append(m.byStimulus[i], miss)
		} else {
			unplaced = append(unplaced, miss)
		}
	}
	// A request with none of the flow's text, such as a reminder's, looks like background work. It counts as the flow's
	// once its fallback reply appears in the chat.
	for _, event := range s.snapshot().Events {
		if len(unplaced) > 0 && event.Kind == bus.OutboundMessage && m.isFallback(event.Message.Text) {
			if i := lastIndex(m.stimuli, func(sent stimulus) bool { return sent.cursor < event.Cursor }); i >= 0 && m.byStimulus[i] == nil {
				m.byStimulus[i] = unplaced
			}
		}
	}
	return m, nil
}

func lastIndex[T any](list []T, matches func(T) bool) int {
	for i, item := range slices.Backward(list) {
		if matches(item) {
			return i
		}
	}
	return -1
}

func (m misses) isFallback(text string) bool {
	return len(m.Requests) > 0 && strings.Contains(text, provider.Fallback)
}

func (m misses) ofLastStimulus() []provider.Miss {
	if len(m.byStimulus) == 0 {
		return nil
	}
	return m.byStimulus[len(m.byStimulus)-1]
}

// gap returns the first miss that the scenario or the mock caused, as opposed to the Gateway.
func gap(candidates []provider.Miss) (provider.Miss, bool) {
	i := slices.IndexFunc(candidates, func(miss provider.Miss) bool { return !miss.ByGateway })
	if i < 0 {
		return provider.Miss{}, false
	}
	return candidates[i], true
}

// ruleMissing returns the Error for a check whose request the mock had no rule for.
func (s *session) ruleMissing(m misses, miss provider.Miss) error {
	message := "a check rested on a request that the mock model has no rule for (" + miss.Why + ")"
	if task := strings.TrimSpace(miss.Task); task != "" && !transport.HidesContent(s.Transport) {
		message += fmt.Sprintf(": %q", s.excerpt(task[strings.LastIndexByte(task, '\n')+1:]))
	}
	return &verdict.Failure{Reason: verdict.ReasonMockRuleMissing, Message: strings.Join(
		slices.Concat([]string{message}, m.UnusedRules, []string{"Add a rule for it to scenario.mock"}), ". ")}
}

// refuseFallback returns an Error if a text that a wait is about to return is the fallback for a gap in the rules.
// If the Gateway caused it, the flow goes on to say what it expected.
func (s *session) refuseFallback(ctx context.Context, text string) error {
	if s.Mock == nil || !strings.Contains(text, provider.Fallback) {
		return nil
	}
	m, err := s.readMisses(ctx)
	if err != nil || !m.isFallback(text) {
		return err
	}
	if miss := m.Requests[len(m.Requests)-1]; !miss.ByGateway {
		return s.ruleMissing(m, miss)
	}
	return nil
}

// refuseMissesInPass returns an error if a check followed a stimulus that the mock had no rule for.
// The last stimulus counts anyway, since a run that merely ended well is a check too.
func (s *session) refuseMissesInPass(ctx context.Context) error {
	m, err := s.readMisses(ctx)
	if err != nil {
		return err
	}
	for i, missed := range m.byStimulus {
		if len(missed) > 0 && (m.stimuli[i].checked || i == len(m.stimuli)-1) {
			s.record.reach(m.stimuli[i].line)
			if miss, found := gap(missed); found {
				return s.ruleMissing(m, miss)
			}
			return errors.New("the checks held only for the mock's fallback, since no rule of the scenario's could answer what the Gateway sent")
		}
	}
	if len(m.Requests) > 0 {
		s.record.note(fmt.Sprintf("The mock model had no rule for %d of its requests, and no check rested on those.", len(m.Requests)))
	}
	return nil
}

// gapBehind returns the miss that may have caused a failure.
func (m misses) gapBehind(failure error) (provider.Miss, bool) {
	// A bot that should have kept out of a conversation has failed whatever it said.
	if isBrokenSilence(failure) && !m.UnusedSilence {
		return provider.Miss{}, false
	}
	candidates := slices.Concat(m.ofLastStimulus(), slices.DeleteFunc(slices.Clone(m.Requests), func(miss provider.Miss) bool { return !miss.Spread }))
	for i, missed := range m.byStimulus {
		// An earlier turn counts if it is of the same round, or if the scenario may have meant a rule for it.
		if len(m.UnusedRules) > 0 || !slices.ContainsFunc(m.stimuli[i:len(m.stimuli)-1], func(sent stimulus) bool { return sent.checked }) {
			candidates = append(candidates, missed...)
		}
	}
	return gap(candidates)
}
