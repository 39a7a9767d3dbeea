//go:build e2e && full

package e2e

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/verdict"
)

func TestAKilledGatewayIsAnErrorAndFreesTheLease(t *testing.T) {
	l := newContest(newSpace(t), "buzz", "")
	if output, err := l.shell(l.pod, "kill -KILL $(pgrep --parent 1 --oldest)"); err != nil {
		t.Fatalf("kill the Gateway: %v\n%s", err, output)
	}
	l.expectPassedOn()
	status := l.finished("suite")
	if l.expect(status.RunStatus, v1alpha1.PhaseError, verdict.ReasonGatewayExited, "signal 9"); len(status.TeardownErrors) > 0 {
		t.Errorf("teardown errors: %q", status.TeardownErrors)
	}
	l.expectNothingLeft()
	l.expectWords("the artifacts", l.leaks.addArtifacts(), "spilt <redacted>")
}

func TestAForceDeletedPodStillProvesItsStop(t *testing.T) {
	l := newContest(newSpace(t), "discord", "")
	l.kubectl("delete", "pod", l.pod, "--force", "--grace-period=0", "--wait=false")
	l.expectPassedOn()
	l.expect(l.finished("suite").RunStatus, v1alpha1.PhaseError, verdict.ReasonPodLost, l.pod)
	l.expectNothingLeft()
	l.leaks.addArtifacts()
}

func TestADeletedHolderGoesAndFreesTheLease(t *testing.T) {
	for _, policy := range []string{"background", "foreground", "orphan"} {
		t.Run(policy, func(t *testing.T) {
			l := newContest(newSpace(t), "telegram", "")
			l.kubectl("delete", "qasuite", "suite", "--cascade="+policy, "--wait=false")
			l.expectPassedOn()
			l.kubectl("wait", "--for=delete", "qasuite/suite", "--timeout="+patience.String())
			l.awaitNothingLeft()
			if stuck := l.kubectl("get", "qascenarios,configmaps", "-o", "jsonpath={.items[*].metadata.finalizers[*]}"); stuck != "" && policy != "orphan" {
				t.Errorf("finalizers are left: %s", stuck)
			}
		})
	}
	t.Run("namespace", func(t *testing.T) {
		l := newContest(newSpace(t), "telegram", "")
		l.kubectl("delete", "namespace", l.name, "--wait=false")
		l.expectPassedOn()
		l.kubectl("wait", "--for=delete", "namespace/"+l.name, "--timeout="+patience.String())
	})
}

// withManagerFlags shortens the manager's deadlines for one serial test.
func (s *space) withManagerFlags(flags ...string) *space {
	s.t.Helper()
	operator := operatorSpace(s.t)
	before := operator.kubectl("get", "deployment/clawqa-manager", "-o", "jsonpath={.spec.template.spec.containers[0].args}")
	set := func(args string) {
		operator.kubectl("patch", "deployment/clawqa-manager", "--type=json", "-p",
			fmt.Sprintf(`[{"op":"replace","path":"/spec/template/spec/containers/0/args","value":%s}]`, args))
		operator.kubectl("rollout", "status", "deployment/clawqa-manager", "--timeout="+patience.String())
	}
	s.t.Cleanup(func() { set(before) })
	set(strings.TrimSuffix(before, "]") + `,"` + strings.Join(flags, `","`) + `"]`)
	return s
}

// newQuarantine cancels a contest while the kubelet is stopped. resume lets the kubelet go on.
func newQuarantine(t *testing.T) (l *contest, lab v1alpha1.QALab, resume func()) {
	t.Helper()
	l = newContest(newSerialSpace(t).withManagerFlags("--teardown-deadline=15s", "--heartbeat-interval=2s"), "slack", "")
	resume = func() {
		mustSignal(t, "CONT", "kubelet")
		l.kubectl("wait", "nodes", "--all", "--for=condition=Ready", "--timeout="+patience.String())
	}
	t.Cleanup(resume)
	mustSignal(t, "STOP", "kubelet")
	l.kubectl("annotate", "qasuite", "suite", v1alpha1.AnnotationCancel+"=1")
	return l, l.awaitLab(v1alpha1.LabQuarantined), resume
}

func TestAnAdminsReleaseEndsAQuarantine(t *testing.T) {
	l, lab, resume := newQuarantine(t)
	credentials := func(args ...string) string {
		output, err := exec.CommandContext(t.Context(), "clawqa", append([]string{"credentials"}, args...)...).CombinedOutput()
		if err != nil {
			t.Fatalf("clawqa credentials %s: %v\n%s", args[0], err, output)
		}
		return string(output)
	}
	l.expectWords("the list", strings.ToLower(credentials("list")), lab.Name, "quarantine")
	mustSignal(t, "KILL", l.containers["runner"])
	l.await("the containers to end", func() bool { return !l.runs("gateway") && !l.runs("runner") })
	l.expectWaiting()

	l.expectWords("the release", credentials("release", l.name, "--reason", "the containers are dead", "--yes"), l.pod)
	l.await("the waiter to get the lease while the kubelet is still silent", l.waiter.holdsLease)
	resume()
	l.expectPassedOn()
	l.awaitNothingLeft()
}

func TestASilentKubeletQuarantinesTheLeaseUntilItReports(t *testing.T) {
	l, lab, resume := newQuarantine(t)
	l.expectWords("the lab's message", lab.Status.Message, "kubelet", l.pod, l.name)
	l.expectWords("the teardown's errors", strings.Join(l.finished("suite").TeardownErrors, "\n"), "unconfirmed")
	beat := func() string {
		return l.operator.kubectl("get", "secrets", "-l", "clawqa.dev/lease", "-o", "jsonpath={.items[*].metadata.resourceVersion}")
	}
	before := beat()
	l.await("a heartbeat of the quarantined lease", func() bool { return beat() != before })
	l.expectWaiting()

	resume()
	l.expectPassedOn()
	l.awaitNothingLeft()
	l.expectWords("the artifacts", l.leaks.addArtifacts(), "unconfirmed/gateway.log", "spilt <redacted>")
}

func TestAFrozenRunnersGatewayStopsAtTheFence(t *testing.T) {
	l := newContest(newSerialSpace(t).withManagerFlags("--fence-deadline=20s", "--heartbeat-interval=2s"), "telegram", "")
	t.Cleanup(func() { l.runs("runner") })
	mustSignal(t, "STOP", l.containers["runner"])
	l.await("the Gateway's container to end", func() bool { return !l.runs("gateway") })
	l.expectWaiting()
	mustSignal(t, "CONT", l.containers["runner"])
	l.expectPassedOn()
	if status := l.finished("suite"); status.Phase != v1alpha1.PhaseError {
		t.Errorf("the suite is %s", status.Phase)
	}
	l.expectNothingLeft()
	l.leaks.addArtifacts()
}
