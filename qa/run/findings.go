package run

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/run/runstatus"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/verdict"
	"github.com/clawqa/clawqa/qa/verdict/compare"
)

// maxObservationBytes is how much of a scenario's status its observations may take.
const maxObservationBytes = 256 << 10

// observations returns what a status holds of a result's. To leave some out could hide a finding, so it fails if they are too many.
func observations(result verdict.Result) (seen []v1alpha1.Observation, err error) {
	for _, one := range result.Observations {
		seen = append(seen, one.Observation)
	}
	if data, _ := json.Marshal(seen); len(data) > maxObservationBytes { // They hold only data.
		return nil, fmt.Errorf("the scenario's observations are past the limit of %d KiB: split it", maxObservationBytes>>10)
	}
	return seen, nil
}

// comparedSide is the scenario's side, with the id by which a check of the pack my-bot may be allowed to regress.
func (s State) comparedSide(scenario *Scenario) compare.Side {
	side := scenario.side()
	side.Observations = scenario.Status.Observations
	generated := s.Status.Coverage != nil && catalog.IsBuiltin(scenario.Source)
	if generated && !scenario.Baseline && s.Spec.CompareWith != nil && (side.Phase == verdict.Failed || side.Phase == verdict.Skipped) {
		side.FindingID = compare.RegressionID(scenario.ID, side.Try)
		side.Accepted = slices.Contains(s.Spec.CompareWith.Accept, side.FindingID)
	}
	return side
}

func (s State) oneRelease() bool { return s.Status.Gateway.Version == s.Status.BaselineGateway.Version }

// botCaveats says what a verdict on a user's own bot does not cover.
func (s State) botCaveats() (caveats string) {
	with, coverage := s.Spec.CompareWith, s.Status.Coverage
	if with == nil || s.Spec.Gateway.ConfigFrom == nil {
		return ""
	}
	own := with.Gateway
	own.Image, own.PluginsImage, own.InstallDir = "", "", ""
	switch {
	case reflect.ValueOf(own).IsZero() && s.Status.Gateway.Version != "" && s.oneRelease() && s.Status.Gateway.Digest == s.Status.BaselineGateway.Digest:
		caveats = "; the two sides are identical"
	case own.ConfigFrom == nil && own.ConfigPatch == nil:
		caveats = "; both sides have one config, so it was not compared"
	}
	if coverage != nil && len(coverage.ChangedUnexercised) > 0 {
		caveats += "; these settings differ, and no check exercises them: " + runstatus.Cut(strings.Join(coverage.ChangedUnexercised, ", "), runstatus.LineBytes)
	}
	return caveats
}
