package flow

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/clawqa/clawqa/internal/pause"
	"github.com/clawqa/clawqa/qa/scenario/sabotage"
	"github.com/clawqa/clawqa/qa/transport/bus"
	"github.com/clawqa/clawqa/qa/verdict"
)

const (
	// chatterDelay is about what a real reply takes with a mock model.
	chatterDelay = 300 * time.Millisecond
	// extraPatience is what a sabotaged run's wait gets beyond the passing run's.
	extraPatience = 1500 * time.Millisecond
)

// Saboteur carries out a plan in one run of a flow. Make one with NewSaboteur.
type Saboteur struct {
	plan     sabotage.Plan
	chatting sync.WaitGroup

	mu    sync.Mutex
	trial sabotage.Trial
	// looked records, by line, whether each conditional check ever had something to check.
	looked map[int]bool
	// emptyReads has the line of each session's last read, if that found nothing.
	emptyReads map[string]int
}

// NewSaboteur returns nil for no plan.
func NewSaboteur(plan *sabotage.Plan) *Saboteur {
	if plan == nil {
		return nil
	}
	return &Saboteur{
		plan: *plan, trial: sabotage.Trial{Rounds: make([]sabotage.Round, 1), WaitsMs: map[int]int64{}}, looked: map[int]bool{}, emptyReads: map[string]int{},
	}
}

// Trial returns the record of the sabotage so far.
func (b *Saboteur) Trial() sabotage.Trial {
	if b == nil {
		return sabotage.Trial{}
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	idle := slices.DeleteFunc(slices.Sorted(maps.Keys(b.looked)), func(line int) bool { return b.looked[line] })
	idle = slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(idle, maps.Values(b.emptyReads)))))
	return sabotage.Trial{Rounds: slices.Clone(b.trial.Rounds), WaitsMs: maps.Clone(b.trial.WaitsMs), Idle: idle}
}

func (b *Saboteur) cameTo(line int, looked bool) {
	if b != nil {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.looked[line] = b.looked[line] || looked
	}
}

func (b *Saboteur) readSession(key string, line int, found bool) {
	if b != nil {
		b.mu.Lock()
		defer b.mu.Unlock()
		if b.emptyReads[key] = line; found {
			delete(b.emptyReads, key)
		}
	}
}

// inRound changes the present round, and returns the sabotage that is due in it.
func (b *Saboteur) inRound(change func(*sabotage.Round)) sabotage.Kind {
	b.mu.Lock()
	defer b.mu.Unlock()
	now := len(b.trial.Rounds) - 1
	change(&b.trial.Rounds[now])
	if now != b.plan.Round {
		return ""
	}
	return b.plan.Kind
}

func (b *Saboteur) tamper(kind bus.EventKind, text *string, attachments *[]bus.Attachment) bool {
	due := b.inRound(func(round *sabotage.Round) { round.Posts, round.Quiet = round.Posts+1, false })
	if due == sabotage.WrongReply {
		if *text, *attachments = sabotage.WrongText, []bus.Attachment{}; kind == bus.ReactionAdded {
			*text = sabotage.WrongEmoji
		}
	}
	return due != sabotage.Silence
}

// armMock counts what the mock has done in the present round, and tells it what is due next.
func (s *session) armMock(ctx context.Context, round int) error {
	if s.Mock == nil {
		return nil
	}
	var due sabotage.Kind
	if round == s.Saboteur.plan.Round {
		due = s.Saboteur.plan.Kind
	}
	done, err := s.Mock.Sabotage(ctx, due)
	s.Saboteur.inRound(func(round *sabotage.Round) { round.Model = done })
	return verdict.WithReason(ctx, verdict.ReasonProviderUnavailable, err)
}

// beginSabotage returns the function that ends it.
func (s *session) beginSabotage(ctx context.Context) (end func() error, err error) {
	if s.Saboteur == nil {
		return func() error { return nil }, nil
	}
	s.Transport.State().SetTamper(s.Saboteur.tamper)
	return func() error {
		s.Saboteur.chatting.Wait()
		s.Transport.State().SetTamper(nil)
		return s.armMock(ctx, -1)
	}, s.armMock(ctx, 0)
}

func (s *session) sabotageAt(ctx context.Context, sent stimulus, newRound bool) error {
	b := s.Saboteur
	if b == nil {
		return nil
	}
	if newRound {
		if err := s.armMock(ctx, len(b.Trial().Rounds)); err != nil {
			return err
		}
		b.mu.Lock()
		b.trial.Rounds = append(b.trial.Rounds, sabotage.Round{})
		b.mu.Unlock()
	}
	if b.inRound(func(round *sabotage.Round) { round.Line, round.Quiet = sent.line, sent.to != "" }) == sabotage.Chatter && sent.to != "" {
		b.chatting.Go(func() {
			time.Sleep(chatterDelay)
			// A bus that refuses it leaves the round untouched, which the trial shows.
			_, _ = s.Transport.State().AddOutbound(bus.Outbound{To: sent.to, Text: sabotage.WrongText})
		})
	}
	return nil
}

// finishChatter stands in for the turn that a real reply would have kept open.
func (b *Saboteur) finishChatter() {
	if b != nil {
		b.chatting.Wait()
	}
}

func (b *Saboteur) waited(line int, took time.Duration) {
	if b != nil {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.trial.WaitsMs[line] = max(b.trial.WaitsMs[line], took.Milliseconds())
	}
}

// giveUpEarly returns an error once a sabotaged run's wait has outlasted the passing run's, and the Gateway has
// nothing left to do. Sitting out its timeout would show no more.
func (s *session) giveUpEarly(ctx context.Context, line int, took time.Duration) error {
	b := s.Saboteur
	if b == nil || b.plan.Kind == "" || len(b.Trial().Rounds) <= b.plan.Round ||
		took < time.Duration(b.plan.WaitsMs[line])*time.Millisecond*3/2+extraPatience || s.isBusy(ctx) {
		return nil
	}
	if pause.For(ctx, 5*pollInterval) != nil || s.isBusy(ctx) {
		return nil
	}
	return errors.New("the wait gave up, since the sabotaged bot has finished")
}
