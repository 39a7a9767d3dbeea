package gateway

import (
	"context"
	"time"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/internal/safefs"
	"github.com/clawqa/clawqa/qa/openclaw/store"
	"github.com/clawqa/clawqa/qa/openclaw/transcript"
)

// ModelSide reads from the transcripts what the models were told and said from a time on, and what that used.
func (g *Gateway) ModelSide(ctx context.Context, since time.Time) (all []v1alpha1.Moment, usage v1alpha1.Usage, err error) {
	keys, err := g.sessionKeys(ctx, false)
	if err != nil {
		return nil, usage, err
	}
	stored := store.Store{Programs: g.programs(), Client: g.Client(), Files: safefs.Roots{Dirs: []string{g.options.StateDir}}}
	for _, key := range keys {
		rows, err := stored.Transcript(ctx, key)
		if err != nil {
			return all, usage, err
		}
		events, err := transcript.Decode(rows)
		if err != nil {
			return all, usage, err
		}
		moments, used := transcript.ModelSide(events, since)
		all = append(all, moments...)
		usage.Add(used)
	}
	return all, usage, nil
}
