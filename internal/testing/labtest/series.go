package labtest

import (
	"testing"

	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/local"
	"github.com/clawqa/clawqa/qa/scenario/sabotage"
)

// Series runs scenarios in one lab, and boots another only once that lab is retired. Subtests may share it.
type Series struct {
	options local.Options
	lab     Fixture
}

// NewSeries boots nothing yet. Its last lab ends with the test.
func NewSeries(t testing.TB, options local.Options) *Series {
	s := &Series{options: options}
	t.Cleanup(func() { s.Retire(t) })
	return s
}

// MustPass is that of Fixture.
func (s *Series) MustPass(t testing.TB, definition string) labapi.Outcome {
	t.Helper()
	return s.use(t, func(lab Fixture) labapi.Outcome { return lab.MustPass(t, definition) })
}

// Run runs a scenario file's text that may fail, which then does not cost the lab.
func (s *Series) Run(t testing.TB, definition string) labapi.Outcome {
	t.Helper()
	return s.use(t, func(lab Fixture) labapi.Outcome {
		// A plan that spoils nothing has the lab reset after a failure too.
		return lab.attempt(t, labapi.Attempt{Definition: definition, Sabotage: &sabotage.Plan{}})
	})
}

func (s *Series) use(t testing.TB, run func(Fixture) labapi.Outcome) (outcome labapi.Outcome) {
	t.Helper()
	if s.lab.ProcessLab == nil {
		s.lab = open(t, s.options)
	}
	// Deferred, so that a subtest that ends early leaves no spent lab to the next.
	defer func() {
		if !outcome.Reusable {
			t.Logf("the lab is spent: %q", outcome.Result.Notes)
			s.Retire(t)
		}
	}()
	return run(s.lab)
}

// Retire closes the present lab, if there is one, so that the next scenario gets a new Gateway.
func (s *Series) Retire(t testing.TB) {
	t.Helper()
	if s.lab.ProcessLab != nil {
		s.lab.mustClose(t)
		s.lab = Fixture{}
	}
}
