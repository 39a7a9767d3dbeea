package compare

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/verdict"
)

const baselineMark = "(baseline)"

// Label names a scenario on one side. No two scenarios or sides have the same.
func Label(id string, baseline bool) string {
	if strings.Contains(id, baselineMark) {
		id = strconv.Quote(id)
	}
	if baseline {
		return id + " " + baselineMark
	}
	return id
}

// Try is how an attempt or a diagnosis ended.
type Try struct {
	Phase verdict.Phase
	verdict.Failure
	Point v1alpha1.FailurePoint
}

func (t Try) String() string {
	if t.Phase == verdict.Error && t.Reason != "" {
		return fmt.Sprintf("%s (%s)", t.Phase, t.Reason)
	}
	return string(t.Phase)
}

func (t Try) broken() bool { return t.Phase == verdict.Error && t.IsGatewayFault() }

// misbehaved says whether the Gateway is to blame.
func (t Try) misbehaved() bool { return t.Phase == verdict.Failed || t.broken() }

// cutShort says whether the end of the run kept the try from its verdict.
func (t Try) cutShort() bool {
	return t.Phase == verdict.Cancelled || t.Reason == verdict.ReasonTimedOut
}

// Side is how a scenario ended on one Gateway. The zero value is one that has not.
type Side struct {
	// Try is the side's verdict.
	Try
	// Retried is true if the first attempt did not give that verdict.
	Retried bool
	// Observations are what the side saw the bot do.
	Observations []v1alpha1.Observation
	// FindingID is set on the candidate's side of a generated check that did not pass. Accepted is true if the suite lists it.
	FindingID string
	Accepted  bool
	// failures are those of all tries.
	failures []v1alpha1.FailurePoint
}

// SideOf adds up a scenario's attempts and its diagnosis, which is the zero Try if there was none.
// The last attempt is the verdict, except that a baseline which passed on any try has passed.
func SideOf(baseline bool, attempts []Try, diagnosis Try) (side Side) {
	if len(attempts) == 0 {
		return side
	}
	side.Try, side.Retried = attempts[len(attempts)-1], len(attempts) > 1
	for i, try := range append(slices.Clip(attempts), diagnosis) {
		switch {
		case try.Phase == verdict.Failed:
			side.failures = append(side.failures, try.Point)
		case try.Phase == verdict.Passed && baseline:
			return Side{Try: try, Retried: i > 0}
		}
	}
	return side
}

// alwaysFailsAt says whether each of the side's failures is that one.
func (s Side) alwaysFailsAt(point v1alpha1.FailurePoint) bool {
	return point.Fingerprint != "" && !slices.ContainsFunc(s.failures, func(other v1alpha1.FailurePoint) bool { return other.Fingerprint != point.Fingerprint })
}

// failsSoonerThan says whether the side's verdict comes before each failure of the other.
func (s Side) failsSoonerThan(other Side) bool {
	return !slices.ContainsFunc(other.failures, func(point v1alpha1.FailurePoint) bool { return order(s.Point, point) >= 0 })
}

// order is negative if a flow reaches a before b. The messages sent come before the line, since a loop repeats its lines.
func order(a, b v1alpha1.FailurePoint) int {
	ifKnown := func(a, b int32) int {
		if a == 0 || b == 0 {
			return 0
		}
		return cmp.Compare(a, b)
	}
	return cmp.Or(cmp.Compare(a.Step, b.Step), ifKnown(a.Sent, b.Sent), ifKnown(a.Line, b.Line))
}
