package flow

import (
	"context"
	"regexp"
	"slices"
	"time"

	"github.com/clawqa/clawqa/qa/openclaw/store"
)

func init() {
	register("Stored state",
		helper{name: "listSessionKeys", signature: "()", fn: (*session).listSessionKeys,
			doc: "The keys of all agents' conversations, the latest first, without those of jobs and subagents."},
		helper{name: "sampleSessions", signature: "(count)", fn: (*session).sampleSessions,
			doc: "`{key, piece}` of up to `count` of those sessions, from the latest to the oldest. `piece` is a part of the user's last message there."},
		helper{name: "listPairedSenders", signature: "()", fn: (*session).listPairedSenders,
			doc: "`{channel, account, id}` of each sender whose pairing the Gateway has stored."},
		helper{name: "approvePairing", signature: "(code)", fn: (*session).approvePairing, doc: "Approves a pairing request on the lab's channel."},
		helper{name: "listOwnPluginTools", signature: "()", fn: (*session).listOwnPluginTools, doc: "The names of the tools of the suite's `gateway.plugins`."},
	)
}

// largeStateTimeout is for a call that reads all of a real bot's state.
const largeStateTimeout = 3 * time.Minute

func (s *session) listSessionKeys(ctx context.Context) ([]string, error) {
	return s.client(largeStateTimeout).Conversations(ctx, s.profile())
}

type sessionSample struct {
	Key   string `json:"key"`
	Piece string `json:"piece"`
}

// plainRun matches text that a Gateway passes on as it is.
var plainRun = regexp.MustCompile(`[\pL\pN][\pL\pN _-]{2,58}[\pL\pN]`)

func (s *session) sampleSessions(ctx context.Context, count int) ([]sessionSample, error) {
	samples := []sessionSample{}
	keys, err := s.listSessionKeys(ctx)
	count = min(count, len(keys))
	for i := 0; i < count && err == nil; i++ {
		key := keys[i*(len(keys)-1)/max(count-1, 1)]
		var said string
		said, err = s.client(largeStateTimeout).LastUserText(ctx, key)
		if runs := plainRun.FindAllString(said, -1); len(runs) > 0 {
			samples = append(samples, sessionSample{key, slices.MaxFunc(runs, func(a, b string) int { return len(a) - len(b) })})
		}
	}
	return samples, err
}

func (s *session) listPairedSenders(ctx context.Context) ([]store.PairedSender, error) {
	return s.stored().PairedSenders(ctx)
}

func (s *session) approvePairing(ctx context.Context, code required) error {
	return s.stored().Programs.ApprovePairing(ctx, s.channel(), string(code))
}

func (s *session) listOwnPluginTools(ctx context.Context) ([]string, error) {
	return s.client(rpcTimeout).PluginTools(ctx, s.agentID(), s.Gateway.Info().OwnPlugins)
}
