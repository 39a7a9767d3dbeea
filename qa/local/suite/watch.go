package suite

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/clawqa/clawqa/internal/pause"
	"github.com/clawqa/clawqa/internal/text"
	"github.com/clawqa/clawqa/qa/run/prepare"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
)

// Polling sees an editor that saves by renaming, and a directory on a network or a container's mount, like any other.
const watchInterval = 100 * time.Millisecond

// Watch runs the suite, and then each file under paths whenever it is saved, until ctx ends. load reads the suite
// anew, and finished gets each run's outcome. Watch returns nil only if the last run passed.
func (s *Session) Watch(ctx context.Context, paths []string, load func() (prepare.Run, error), finished func(Outcome) error) (err error) {
	defer func() { err = errors.Join(err, s.dropSpare()) }()
	err = errors.New("interrupted before the first run")
	var ran stamps
	for now := stampsOf(paths); ctx.Err() == nil; now = awaitSave(ctx, paths, now) {
		prepared, loadErr := load()
		if err = loadErr; err == nil {
			if saved := prepared.Only(func(e prepare.Entry) bool { return now[e.Scenario.Source] != ran[e.Scenario.Source] }); ran != nil && saved.Selected > 0 {
				prepared = saved
			}
			ran = now
			err = s.rerun(ctx, prepared, finished)
		}
		if ctx.Err() != nil {
			break
		}
		if err != nil {
			_, _ = fmt.Fprintln(s.Progress, text.Safe(err.Error()))
		}
		_, _ = fmt.Fprintln(s.Progress, "Watching for saves. Ctrl-C ends.")
	}
	return err
}

// rerun leaves a lab ready for the first entry.
func (s *Session) rerun(ctx context.Context, prepared prepare.Run, finished func(Outcome) error) error {
	lane, err := prepare.LaneOf(s.Spec.LabSettings)
	if err != nil {
		return err
	}
	var next *prepare.Entry
	// A run lets go of a channel that is not isolated, and of its credential, so no lab may stay on them.
	if i := slices.IndexFunc(prepared.Entries, func(e prepare.Entry) bool { return e.SkipReason == "" && !e.Rehearsal }); i >= 0 && lane.Transport.Isolated && s.Credentials == nil {
		next = &prepared.Entries[i]
		if !s.spare.serves(*next) {
			if err := s.dropSpare(); err != nil {
				return err
			}
		}
	}
	outcome, err := s.run(ctx, prepared, next)
	if err == nil {
		err = finished(outcome)
	}
	if next == nil || ctx.Err() != nil {
		return err
	}
	return errors.Join(err, s.readySpare(ctx, *next))
}

// readySpare resets the lab that the run has left, or else boots another. The author has the verdict by then.
func (s *Session) readySpare(ctx context.Context, next prepare.Entry) (err error) {
	if s.spare != nil && s.spare.resetDue {
		l, _ := s.spare.opened() // It has run a scenario.
		s.spare.spent, s.spare.resetDue = false, false
		if refusal := l.Reset(ctx); refusal != nil {
			if ctx.Err() != nil {
				return nil
			}
			_, _ = fmt.Fprintln(s.Progress, "The lab is replaced, because it could not be reset:", text.Safe(refusal.Error()))
			err = s.dropSpare()
		}
	}
	if s.spare == nil {
		s.spare = s.newSlot(ctx, next)
	}
	return err
}

// stamps has an entry for each file, which changes when the file is saved.
type stamps map[string]string

func stampsOf(paths []string) stamps {
	source, err := catalog.ReadPaths(paths...)
	if err != nil {
		return stamps{"": err.Error()}
	}
	found := stamps{}
	for _, file := range source.Files {
		if info, err := os.Stat(file.Origin); err == nil {
			found[file.Origin] = fmt.Sprintf("%d %s", info.ModTime().UnixNano(), file.Data)
		}
	}
	return found
}

// awaitSave returns once the files differ from before and have stopped changing, so that no run reads half a save.
func awaitSave(ctx context.Context, paths []string, before stamps) stamps {
	for last := before; pause.For(ctx, watchInterval) == nil; {
		now := stampsOf(paths)
		if !maps.Equal(now, before) && maps.Equal(now, last) {
			return now
		}
		last = now
	}
	return before
}
