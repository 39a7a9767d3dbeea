//go:build e2e

package e2e

import (
	"strings"
	"testing"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/verdict"
)

func TestALeaseOutlivesAKilledManagerAndAKeptRuntimeHoldsNone(t *testing.T) {
	l := newContest(newSerialSpace(t), "slack", "keep: {when: Always}")
	manager := func() string {
		return l.operator.kubectl("get", "pods", "-o", "jsonpath={.items[0].status.containerStatuses[0].containerID}")
	}
	killed := manager()
	mustSignal(t, "KILL", killed)
	l.await("the manager's restart", func() bool { return manager() != killed })
	l.expectWaiting()
	l.openGate(l.pod)

	l.expectPassedOn()
	l.expect(l.finished("suite").RunStatus, v1alpha1.PhasePassed, "Passed", "1 of 1")
	lab := l.awaitLab(v1alpha1.LabKept)
	keeper := func(script string) string { return l.kubectl("exec", l.pod, "-c", "keeper", "--", "sh", "-c", script) }
	l.expectWords("the kept runtime", keeper("cat runtime/gateway/workspace/spilt.txt runtime/gateway/openclaw.json left-out.txt"),
		"<redacted>", "qa-channel", "openclaw.sqlite: it is not text")
	l.expectWords("the kept log", keeper("cat captured/gateway.log"), "spilt <redacted>")
	l.leaks.place("the kept runtime").WriteString(keeper("find /lab/kept /tmp -print -type f -exec cat {} +; cat /proc/self/environ"))
	if reached := keeper("ls /lab"); strings.Contains(reached, "state") || strings.Contains(reached, "private") {
		t.Errorf("the keeper has these directories:\n%s", reached)
	}
	l.expectWords("the artifacts", l.leaks.addArtifacts(), "labs/"+lab.Name+"/gateway.log", "spilt <redacted>")

	l.kubectl("annotate", "qalab", lab.Name, v1alpha1.AnnotationRetryTeardown+"=1")
	l.awaitNothingLeft()
}

func TestAKilledRunnerTakesItsGatewayAlongAndFreesTheLease(t *testing.T) {
	l := newContest(newSpace(t), "whatsapp", "retries: 1")
	mustSignal(t, "KILL", l.containers["runner"])
	l.expectPassedOn()
	status := l.finished("suite")
	l.expect(status.RunStatus, v1alpha1.PhaseError, verdict.ReasonContainerExited, "container runner")
	l.expectWords("the teardown's errors", strings.Join(status.TeardownErrors, "\n"), "pending writes is unknown")
	l.expectNothingLeft()
	l.leaks.addArtifacts()
}
