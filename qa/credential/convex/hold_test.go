package convex_test

import (
	"context"
	"testing"
	"time"

	"github.com/clawqa/clawqa/qa/credential/convex"
)

func TestOnlyAnUnansweredCallIsRetriedAndOnlyAFewTimes(t *testing.T) {
	silent, refused := &convex.Error{Transient: true}, &convex.Error{Code: "LEASE_EXPIRED"}
	for name, test := range map[string]struct {
		answers []error
		calls   int
	}{
		"success":              {[]error{nil, silent}, 1},
		"a refusal":            {[]error{refused, nil}, 1},
		"a short outage":       {[]error{silent, silent, nil, silent}, 3},
		"an outage that lasts": {[]error{silent, silent, silent, silent, nil}, 4},
	} {
		calls, sleeps := 0, 0
		err := convex.Hold{Sleep: func(time.Duration) { sleeps++ }}.Retry(t.Context(), func(context.Context) error {
			calls++
			return test.answers[calls-1]
		})
		if calls != test.calls || sleeps != calls-1 || (err == nil) != (test.answers[calls-1] == nil) {
			t.Errorf("%s: %d calls and %d sleeps gave %v", name, calls, sleeps, err)
		}
	}
}

func TestATTLMustLeaveTimeForThreeHeartbeatsAndAStop(t *testing.T) {
	for ttl, accepted := range map[time.Duration]bool{time.Minute: false, 89 * time.Second: false, 90 * time.Second: true} {
		if err := convex.CheckTTL(ttl, 10*time.Second); (err == nil) != accepted {
			t.Errorf("a TTL of %s gave %v", ttl, err)
		}
	}
}
