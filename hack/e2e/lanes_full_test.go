//go:build e2e && full

package e2e

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/clawqa/clawqa/api/v1alpha1"
	_ "github.com/clawqa/clawqa/qa/lanes"
	"github.com/clawqa/clawqa/qa/report"
	"github.com/clawqa/clawqa/qa/transport"
	"github.com/clawqa/clawqa/qa/transport/crabline"
	"github.com/clawqa/clawqa/qa/verdict"
)

// The Gateway's tier runs the whole contract pack on every channel. What a cluster adds is each channel's pods and
// its plugin's image, which one scenario shows, and a restart between pods, which one channel shows.
func TestEachChannelAnswersInPodsAndOnePassesTheContractPack(t *testing.T) {
	for _, factory := range transport.All() {
		if factory.Driver != transport.DefaultDriver && factory.Driver != crabline.Driver {
			continue
		}
		t.Run(factory.Channel, func(t *testing.T) {
			s := newSpace(t)
			selection, mustPass := "ids: [channel-canary]", []string{"channel-canary"}
			if factory.Channel == "slack" {
				selection, mustPass = "packs: [channel-contract]", append(mustPass, "channel-restart-resume")
			}
			s.apply(suiteOf(fmt.Sprintf("select: {%s}\nconcurrency: 1\nfailFast: true\ntransport: {driver: %s, channel: %s}", selection, factory.Driver, factory.Channel)))
			status := s.finished("suite")
			s.expect(status.RunStatus, v1alpha1.PhasePassed, "Passed")
			t.Logf("%d passed and %d skipped in %s, with plugins %v", status.Passed, status.Skipped, status.CompletionTime.Sub(status.StartTime.Time), status.Gateway.Plugins)

			var scenarios v1alpha1.QAScenarioList
			s.get(&scenarios, "qascenarios")
			for _, id := range mustPass {
				if !slices.ContainsFunc(scenarios.Items, func(scenario v1alpha1.QAScenario) bool {
					return scenario.Annotations[v1alpha1.AnnotationID] == id && scenario.Status.Phase == v1alpha1.PhasePassed
				}) {
					t.Errorf("%s did not pass", id)
				}
			}
			receipts, _ := filepath.Glob(filepath.Join(s.expectLocalLane(factory, status), "labs", "*", crabline.ReceiptsFile))
			if factory.Driver == crabline.Driver && len(receipts) == 0 {
				t.Error("the server's final receipts were not stored")
			}
		})
	}
}

func TestAWhatsAppScenarioPassesOnTheRelay(t *testing.T) {
	s := newSerialSpace(t)
	factory, err := transport.Lookup("relay", "whatsapp")
	if err != nil {
		t.Fatal(err)
	}
	s.apply(suiteOf("select: {ids: [whatsapp-canary]}\ntransport: {driver: relay, channel: whatsapp}"))
	status := s.finished("suite")
	s.expect(status.RunStatus, v1alpha1.PhasePassed, "Passed")
	s.expectLocalLane(factory, status)

	scenario := s.kubectl("get", "qascenarios", "-o", "jsonpath={.items[0].status}")
	s.expectWords("the scenario's status", scenario, `"posture":"user-path"`, `"roundTripMs":`, " characters")
	if strings.Contains(scenario, "exact marker") {
		t.Errorf("the status shows a message: %s", scenario)
	}
}

// expectLocalLane checks what every run on a lane without a real service leaves behind, and returns its artifacts.
func (s *space) expectLocalLane(factory transport.Factory, status v1alpha1.QASuiteStatus) (dir string) {
	s.t.Helper()
	for _, plugin := range factory.Published {
		if got, want := status.Gateway.Plugins[plugin.ID], plugin.For(status.Gateway.Version).Version; got != want {
			s.t.Errorf("status has version %q of plugin %s, want %q", got, plugin.ID, want)
		}
	}
	dir = s.artifacts("suite")
	s.expectFile(dir, report.EvidenceFile, `"live": false`, `"`+factory.Channel+`"`)
	s.expectNothingLeft()
	return dir
}

func TestAPluginThatNoImageHasIsAnErrorThatNamesIt(t *testing.T) {
	for name, test := range map[string]struct {
		gateway, reason string
		words           []string
	}{
		"an image without it":       {"{pluginsImage: clawqa.local/servers:dev}", verdict.ReasonPluginMissing, []string{"@openclaw/whatsapp@2026.9.6", "pluginsImage"}},
		"an image that is absent":   {`{pluginsImage: "127.0.0.1:1/plugins:1"}`, verdict.ReasonImageUnavailable, []string{"127.0.0.1:1/plugins:1"}},
		"a wrong install directory": {"{installDir: /opt/openclaw}", verdict.ReasonInstallDirInvalid, []string{"/opt/openclaw"}},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSpace(t)
			s.apply(suiteOf("select: {ids: [whatsapp-canary]}\ntransport: {driver: relay, channel: whatsapp}\ngateway: " + test.gateway))
			s.expect(s.finished("suite").RunStatus, v1alpha1.PhaseError, test.reason, test.words...)
			s.expectNothingLeft()
		})
	}
}
