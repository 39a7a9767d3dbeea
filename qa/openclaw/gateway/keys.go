package gateway

import (
	"context"
	"fmt"

	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/verdict"
)

// saveKeysByCommand comes before the first boot, in a release that has no call for it. It costs a process for each key.
func (g *Gateway) saveKeysByCommand(ctx context.Context) error {
	if !g.info.Profile.TakesKeysByCommand {
		return nil
	}
	return g.saveKeys(func(vendor, key string) error {
		exit, err := g.Exec(ctx, openclaw.Command{Argv: g.info.Argv("models", "auth", "paste-api-key", "--provider", vendor), Stdin: []byte(key + "\n")})
		if err == nil && exit.Code != 0 {
			err = fmt.Errorf("its command exited with code %d: %s", exit.Code, g.excerpt(exit.Stderr))
		}
		return verdict.WithReason(ctx, verdict.ReasonRunnerFault, err)
	})
}

// saveKeys makes an auth profile, which outlasts a restart, of each model key that has none yet.
func (g *Gateway) saveKeys(save func(vendor, key string) error) error {
	for vendor, key := range g.unsavedKeys {
		if err := save(vendor, key); err != nil {
			return fmt.Errorf("the Gateway did not take the key of %s as an auth profile: %w", vendor, err)
		}
		delete(g.unsavedKeys, vendor)
	}
	return nil
}
