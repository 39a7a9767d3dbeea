package gateway

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/clawqa/clawqa/qa/openclaw/store"
	"github.com/clawqa/clawqa/qa/verdict"
)

// checkSupport refuses a Gateway that lacks something which every verdict rests on, before any scenario waits for it.
// Other errors are left to whoever needs the answer.
func (g *Gateway) checkSupport(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, baselineLimit)
	defer cancel()
	stored := store.Store{Programs: g.programs()}
	_, workErr := g.ActiveWork(ctx)
	// ActiveWork does not get as far as this while the Gateway is still busy with its boot.
	_, sessionsErr := g.sessionKeys(ctx, true)
	_, turnsErr := g.Client().FailedTurns(ctx)
	for _, err := range []error{workErr, sessionsErr, turnsErr, stored.CheckTables(ctx, g.baseline.databases)} {
		if failure, is := errors.AsType[*verdict.Failure](err); is && failure.Reason == verdict.ReasonGatewayUnsupported {
			return failure
		}
	}
	return nil
}

// unknownKeys matches a line of the Gateway's refusal of a config. Its groups are the place, and the quoted keys.
var unknownKeys = regexp.MustCompile(`(?m)(\S+): (?:Unrecognized keys?|invalid config: must not have additional properties): (".*")`)

// blameOwnKeys turns the refusal of a config for a key that only the lab has set into a gap of ours.
func (g *Gateway) blameOwnKeys(failure *verdict.Failure, output string) *verdict.Failure {
	if failure.Reason != verdict.ReasonConfigRejected {
		return failure
	}
	layers := g.options.Layers
	for _, line := range unknownKeys.FindAllStringSubmatch(output, -1) {
		for key := range strings.SplitSeq(line[2], ", ") {
			key = strings.Trim(key, `"`)
			if !hasKey([]any{layers.Own.Settings, layers.User, layers.Setup.ConfigPatch, g.inherited}, key) {
				return &verdict.Failure{Reason: verdict.ReasonGatewayUnsupported, Message: fmt.Sprintf(
					"this Gateway does not know the key %q in %s, which clawqa sets in every lab's config", key, line[1])}
			}
		}
	}
	return failure
}

// hasKey says whether a key occurs at any depth.
func hasKey(value any, key string) bool {
	has := func(member any) bool { return hasKey(member, key) }
	switch value := value.(type) {
	case []any:
		return slices.ContainsFunc(value, has)
	case object:
		_, here := value[key]
		return here || slices.ContainsFunc(slices.Collect(maps.Values(value)), has)
	}
	return false
}
