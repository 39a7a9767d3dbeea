//go:build gateway

package qachannel_test

import (
	"os"
	"testing"

	"github.com/clawqa/clawqa/internal/testing/labtest"
	"github.com/clawqa/clawqa/qa/local"
	"github.com/clawqa/clawqa/qa/openclaw/needs"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
)

func TestThePluginInARealGateway(t *testing.T) {
	const path = "testdata/plugin.yaml"
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	scenario, err := catalog.Parse(path, text)
	if err != nil {
		t.Fatal(err)
	}
	labtest.Open(t, local.Options{Setup: needs.Setup(scenario)}).MustPass(t, scenario.Text)
}
