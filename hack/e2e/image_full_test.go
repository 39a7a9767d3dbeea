//go:build e2e && full

package e2e

import (
	"fmt"
	"testing"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/openclaw"
)

func TestALabRunsDoctorFirstUnlessTheEntrypointIsReplaced(t *testing.T) {
	const scenario = `title: Doctor
scenario:
  id: doctor
  surface: dm
  mock: {rules: [{match: {prompt: ping}, reply: pong}]}
flow:
  steps:
    - name: answers after its start-up steps
      actions:
        - assert: "env.gateway.logs().includes('Doctor complete') === %t"
        - sendInbound: {conversation: {id: alice, kind: direct}, senderId: alice, text: ping}
        - waitForOutbound: {textIncludes: pong}
`
	for entrypoint, runsDoctor := range map[string]bool{"null": true, "Replaced": false} {
		t.Run(entrypoint, func(t *testing.T) {
			s := newSpace(t)
			s.apply(suiteOf(fmt.Sprintf("gateway: {image: 'clawqa.local/openclaw:%s-doctor', entrypoint: %s}", openclaw.DefaultVersion, entrypoint),
				fmt.Sprintf(scenario, runsDoctor)))
			s.expect(s.finished("suite").RunStatus, v1alpha1.PhasePassed, "Passed")
		})
	}
}

func TestTheOldestReleaseRunsInAPod(t *testing.T) {
	s := newSpace(t)
	s.apply(suiteOf("gateway: {image: 'clawqa.local/openclaw:" + openclaw.OldestVersion + "'}\nselect: {ids: [dm-chat-baseline, thread-follow-up]}"))
	status := s.finished("suite")
	if s.expect(status.RunStatus, v1alpha1.PhasePassed, "Passed", "2 of 2"); status.Gateway.Version != openclaw.OldestVersion {
		t.Errorf("the Gateway was %s", status.Gateway.Version)
	}
}
