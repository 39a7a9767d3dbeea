//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/internal/testing/credentialtest"
	"github.com/clawqa/clawqa/qa/credential"
	"github.com/clawqa/clawqa/qa/credential/leasestore"
	"github.com/clawqa/clawqa/qa/verdict"
)

// contest is a suite that holds a pool's only credential in the middle of a flow, and a second that waits for it.
type contest struct {
	*space
	waiter, operator *space
	credential       credential.Credential
	pod              string
	// containers has the runtime's ids of the pod's containers, by name.
	containers map[string]string
	leaks      *leakSearch
}

// spill has the flow put the secrets in a file, the conversation, the Gateway's log and its own result.
// They are spelt backwards, because the scenario's text is in the API.
const spill = `    - name: spills the secrets
      actions:
        - set: secrets
          value: {expr: %q}
        - call: fs.writeFile
          args: [{expr: "path.join(env.gateway.workspaceDir, 'spilt.txt')"}, {expr: secrets}]
        - call: injectOutboundMessage
          args: [{to: "dm:alice", text: {expr: secrets}}]
        - assert: "await env.gateway.call('spilt ' + secrets, {}).then(() => false, (error) => error.message.includes('unknown method'))"
        - assert: "await waitForCondition(() => readGatewayLogs().includes('spilt') || undefined, 60000)"
      detailsExpr: "'spilt ' + secrets"
`

func spillingScenario(secrets []string) string {
	backwards := []byte(strings.Join(secrets, " "))
	slices.Reverse(backwards)
	expression := fmt.Sprintf("(text => text + ' ' + Buffer.from(text).toString('base64'))([...%q].reverse().join(''))", backwards)
	return strings.Replace(gatedScenario, "  steps:\n", "  steps:\n"+fmt.Sprintf(spill, expression), 1)
}

// newContest takes more fields of the holder's spec. Its clean-up searches for leaks.
func newContest(s *space, kind, spec string) *contest {
	s.t.Helper()
	account := 1_000_000 + rand.IntN(8_000_000)
	l := &contest{
		space: s, waiter: newSerialSpace(s.t), operator: operatorSpace(s.t),
		credential: credentialtest.New(kind, account, account+1), containers: map[string]string{},
	}
	s.addPoolEntry(kind, l.credential, s.name+","+l.waiter.name)
	l.leaks = newLeakSearch(l)

	credentials := fmt.Sprintf("credentials: {source: pool, kind: %s}\n", kind)
	s.apply(suiteOf(credentials+spec, spillingScenario(l.credential.SecretValues())))
	s.await("the holder to get its lease", s.holdsLease)
	// Its lab ends without the cost of a boot, yet only after it was handed the credential.
	l.waiter.apply(suiteOf(credentials + "select: {ids: [dm-chat-baseline]}\ngateway: {installDir: /opt/absent}"))
	l.pod = s.awaitGate()
	var pod corev1.Pod
	s.get(&pod, "pod", l.pod)
	for _, status := range pod.Status.ContainerStatuses {
		l.containers[status.Name] = status.ContainerID
	}
	if !l.runs("gateway") {
		s.t.Fatal("the container runtime does not know the Gateway's container")
	}
	l.leaks.followLab()
	l.expectWaiting()
	return l
}

// addPoolEntry puts a credential in the pool, under the space's name, for as long as the test runs.
func (s *space) addPoolEntry(kind string, account credential.Credential, namespaces string) {
	s.t.Helper()
	operator := operatorSpace(s.t)
	entry, _ := json.Marshal(corev1.Secret{
		TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Secret"}, Data: account.Fields(),
		ObjectMeta: metav1.ObjectMeta{
			Name: s.name, Labels: map[string]string{leasestore.LabelKind: kind},
			Annotations: map[string]string{leasestore.AnnotationNamespaces: namespaces},
		},
	})
	operator.run(string(entry), "kubectl", "create", "-f", "-")
	s.t.Cleanup(func() { _, _ = operator.try("", "kubectl", "delete", "secret", s.name) })
}

func (s *space) holdsLease() bool {
	return s.kubectl("get", "qalabs", "-o", "jsonpath={.items[*].status.credential.name}") != ""
}

func (l *contest) awaitLab(phase v1alpha1.LabPhase) (lab v1alpha1.QALab) {
	l.t.Helper()
	l.await("the lab to be "+string(phase), func() bool {
		labs := l.labs()
		if len(labs) == 0 {
			l.t.Fatalf("the lab has gone before it was %s", phase)
		}
		lab = labs[0]
		return lab.Status.Phase == phase
	})
	return lab
}

func (l *contest) expectWaiting() {
	l.t.Helper()
	labs := l.waiter.labs()
	if len(labs) != 1 || labs[0].Status.Reason != verdict.ReasonWaitingForCredential || !strings.Contains(labs[0].Status.Message, l.name) {
		l.t.Fatalf("the second suite does not wait for the first: %+v", labs)
	}
}

// expectPassedOn waits for the second suite to get the lease, at which time nothing of the first may have it.
func (l *contest) expectPassedOn() {
	l.t.Helper()
	l.await("the waiter to get the lease", func() bool { return len(l.waiter.labs()) == 0 || l.waiter.holdsLease() })
	for _, name := range []string{"gateway", "runner"} {
		if l.runs(name) {
			l.t.Errorf("the credential has a second holder while container %s of the first runs", name)
		}
	}
	l.waiter.expect(l.waiter.finished("suite").RunStatus, v1alpha1.PhaseError, verdict.ReasonInstallDirInvalid)
	l.waiter.expectNothingLeft()
	l.awaitReleased(l.credential)
}

func (s *space) awaitReleased(held credential.Credential) {
	s.t.Helper()
	for _, account := range held.Accounts() {
		s.await("the lease to go", func() bool {
			return operatorSpace(s.t).kubectl("get", "secret", leasestore.LockName(held.Kind(), account), "--ignore-not-found") == ""
		})
	}
}

// awaitNothingLeft is for a lab that may still be there after its suite's verdict, or after its suite.
func (l *contest) awaitNothingLeft() {
	l.t.Helper()
	l.await("the lab's objects to go", func() bool {
		return l.kubectl("get", "qalabs,pods,secrets,networkpolicies", "-l", v1alpha1.LabelOwner, "-o", "name") == ""
	})
}

// runs asks the container runtime, with a signal that does nothing.
func (l *contest) runs(container string) bool { return signal("CONT", l.containers[container]) == nil }

func signal(name, target string) error {
	if output, err := exec.Command("../cluster", "signal", name, target).CombinedOutput(); err != nil {
		return fmt.Errorf("send %s to %s: %w\n%s", name, target, err, output)
	}
	return nil
}

func mustSignal(t *testing.T, name, target string) {
	t.Helper()
	if err := signal(name, target); err != nil {
		t.Fatal(err)
	}
}
