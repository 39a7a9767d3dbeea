//go:build gateway && full

package runner_test

import (
	"os"
	"testing"

	"github.com/clawqa/clawqa/internal/testing/labtest"
	"github.com/clawqa/clawqa/qa/local"
)

func TestTwoHundredTurnsPass(t *testing.T) {
	definition, err := os.ReadFile("testdata/200-turns.yaml")
	if err != nil {
		t.Fatal(err)
	}
	outcome := labtest.Open(t, local.Options{}).MustPass(t, string(definition))
	t.Logf("reusable: %t; notes: %q", outcome.Reusable, outcome.Result.Notes)
}
