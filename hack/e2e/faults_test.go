//go:build e2e

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/report"
	"github.com/clawqa/clawqa/qa/verdict"
)

func TestAnEvictedLabIsReplacedAndKeepsItsBoundaries(t *testing.T) {
	s := newSpace(t)
	// The manager's two open ports stand for a destination that the suite allows and one that it does not.
	s.apply(suiteOf("egress: [{to: [{namespaceSelector: {}}], ports: [{port: 8081}]}]", gatedScenario))
	first := s.awaitGate()
	s.checkBoundaries(first)
	s.run(fmt.Sprintf(`{"apiVersion":"policy/v1","kind":"Eviction","metadata":{"name":%q}}`, first),
		"kubectl", "create", "--raw", fmt.Sprintf("/api/v1/namespaces/%s/pods/%s/eviction", s.name, first), "-f", "-")
	s.openGate(s.awaitGate(first))

	s.expect(s.finished("suite").RunStatus, v1alpha1.PhasePassed, "Passed", "1 flaky")
	var scenarios v1alpha1.QAScenarioList
	s.get(&scenarios, "qascenarios")
	if lost := scenarios.Items[0].Status.Attempts[0]; lost.Phase != v1alpha1.PhaseError || lost.Reason != verdict.ReasonEvicted || lost.Step != "waits at the gate" {
		t.Errorf("the first attempt is %+v", lost)
	}
	s.expectNothingLeft()
}

func (s *space) checkBoundaries(pod string) {
	s.t.Helper()
	manager := s.kubectl("get", "pods", "-n", "clawqa-system", "--field-selector=status.phase=Running", "-o", "jsonpath={.items[0].status.podIP}")
	provider := s.kubectl("get", "pod", strings.TrimSuffix(pod, "gateway")+"provider", "-o", "jsonpath={.status.podIP}")
	const curl = "curl --silent --fail --insecure --max-time 5 "
	if output, err := s.shell(pod, curl+"--max-time 60 http://"+manager+":8081/healthz"); err != nil {
		s.t.Errorf("spec.egress did not open its port: %v\n%s", err, output)
	}
	for what, script := range map[string]string{
		"an API token":                        "test -e /var/run/secrets/kubernetes.io",
		"the lab's key":                       "test -e /lab/identity",
		"the runner's files":                  "test -e /lab/private",
		"the runner's process":                "pgrep -f '^/clawqa-lab runner'",
		"the supervisor's memory":             "cat /proc/1/environ",
		"its own plugin, to write":            "touch /app/dist/extensions/qa-channel/x",
		"the runner's port":                   curl + "https://127.0.0.1:8443/v1/state?after=0",
		"the provider, without the forwarder": curl + "https://" + provider + ":8443/debug/requests",
		"a port outside the lab":              curl + "http://" + manager + ":8080/metrics",
	} {
		if output, _ := s.shell(pod, "if "+script+" >/dev/null 2>&1; then echo reached; else echo refused; fi"); output != "refused\n" {
			s.t.Errorf("the agent's shell tried %s: %s", what, output)
		}
	}
}

func TestAScenarioOnItsOwnFinishesWhileTheManagerIsDown(t *testing.T) {
	s := newSerialSpace(t)
	s.apply(fmt.Sprintf("{apiVersion: clawqa.dev/v1alpha1, kind: QAScenario, metadata: {name: alone}, spec: {definition: %q}}", gatedScenario))
	pod := s.awaitGate()
	scale := func(replicas string) {
		s.kubectl("scale", "-n", "clawqa-system", "deployment/clawqa-manager", "--replicas="+replicas)
	}
	t.Cleanup(func() { scale("1") })
	scale("0")
	s.kubectl("wait", "-n", "clawqa-system", "--for=delete", "pods", "--all", "--timeout="+patience.String())
	s.openGate(pod)
	scale("1")

	s.kubectl("wait", "--for=condition=Finished", "--timeout="+patience.String(), "qascenario/alone")
	var scenario v1alpha1.QAScenario
	s.get(&scenario, "qascenario/alone")
	s.expect(scenario.Status.RunStatus, v1alpha1.PhasePassed, "Passed", "every step passed")
	s.expectNothingLeft()
	s.expectFile(s.artifacts("qascenario/alone"), report.MarkdownFile, "- Passed: 1")
}

const endlessLoop = `
title: Loops for ever
scenario: {id: loops, surface: dm, execution: {timeoutMs: 1000}}
flow:
  steps:
    - name: never returns
      actions:
        - assert: "(() => { for (;;) {} })()"
`

func TestATimeoutLeavesTheStepAndTheLog(t *testing.T) {
	s := newSpace(t)
	s.apply(suiteOf("", endlessLoop))
	s.expect(s.finished("suite").RunStatus, v1alpha1.PhaseError, verdict.ReasonScriptError, `step "never returns"`, "timed out")
	s.expectNothingLeft()
	s.expectFile(s.artifacts("suite"), "scenarios/loops/attempt-1/gateway.log", "ready")
}
