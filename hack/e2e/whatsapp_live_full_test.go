//go:build e2e && full

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/internal/testing/credentialtest"
	"github.com/clawqa/clawqa/qa/credential"
	"github.com/clawqa/clawqa/qa/report"
	"github.com/clawqa/clawqa/qa/transport/whatsapp/archive"
	"github.com/clawqa/clawqa/qa/transport/whatsapp/relay"
	"github.com/clawqa/clawqa/qa/verdict"
)

const whatsAppServer = `
apiVersion: v1
kind: Pod
metadata: {name: whatsapp, labels: {app: whatsapp}}
spec:
  terminationGracePeriodSeconds: 0
  securityContext: {runAsNonRoot: true, runAsUser: 1000, seccompProfile: {type: RuntimeDefault}}
  containers:
    - name: whatsapp
      image: clawqa.local/openclaw:2026.9.6
      command: [sh, -ec, "cd /tmp; until [ -x server ]; do sleep 1; done; exec ./server"]
      readinessProbe: {tcpSocket: {port: 8080}, periodSeconds: 1}
      securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
`

// serveWhatsApp runs a relay that belongs to no lab. It returns its accounts, and the fields of a suite that uses it.
func (s *space) serveWhatsApp() (accounts credential.Credential, spec string) {
	s.t.Helper()
	s.apply(whatsAppServer)
	program := filepath.Join(s.t.TempDir(), "server")
	if output, err := exec.CommandContext(s.t.Context(), "go", "build", "-o", program, "./testdata/whatsapp").CombinedOutput(); err != nil {
		s.t.Fatalf("%v\n%s", err, output)
	}
	content, err := os.ReadFile(program)
	if err != nil {
		s.t.Fatal(err)
	}
	s.kubectl("wait", "--for=jsonpath={.status.phase}=Running", "--timeout="+patience.String(), "pod/whatsapp")
	s.run(string(content), "kubectl", "exec", "-i", "whatsapp", "--", "sh", "-ec", "cd /tmp; cat >part; chmod +x part; mv part server")
	s.kubectl("wait", "--for=condition=Ready", "--timeout="+patience.String(), "pod/whatsapp")
	if accounts, err = credential.FromJSON(relay.CredentialKind, []byte(s.kubectl("exec", "whatsapp", "--", "cat", "/tmp/credential.json"))); err != nil {
		s.t.Fatal(err)
	}
	return accounts, fmt.Sprintf(`transport: {driver: live, channel: whatsapp, endpoint: "http://%s:8080"}
egress: [{to: [{podSelector: {matchLabels: {app: whatsapp}}}]}]
select: {ids: [whatsapp-canary, whatsapp-group-outbound-media]}
`, s.kubectl("get", "pod/whatsapp", "-o", "jsonpath={.status.podIP}"))
}

// provide puts a credential where a source finds it, and returns the suite's field.
func (s *space) provide(source string, accounts credential.Credential) string {
	s.t.Helper()
	if source == "pool" {
		s.addPoolEntry(accounts.Kind(), accounts, s.name)
		return "credentials: {source: pool}"
	}
	secret, _ := json.Marshal(corev1.Secret{
		TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Secret"}, ObjectMeta: metav1.ObjectMeta{Name: "accounts"}, Data: credentialtest.Env(accounts),
	})
	s.run(string(secret), "kubectl", "create", "-f", "-")
	return "credentials: {source: secret, secretRef: {name: accounts}}"
}

func TestTheLiveWhatsAppDriverRunsWithEachClusterSource(t *testing.T) {
	for _, source := range []string{"secret", "pool"} {
		t.Run(source, func(t *testing.T) {
			s := newSerialSpace(t)
			accounts, spec := s.serveWhatsApp()
			s.apply(suiteOf(spec + s.provide(source, accounts)))
			s.expect(s.finished("suite").RunStatus, v1alpha1.PhasePassed, "Passed", "2 of 2")
			s.expectFile(s.artifacts("suite"), report.EvidenceFile, `"driver": "live"`, `"live": false`)
			s.expectNothingLeft()
			s.awaitReleased(accounts)
		})
	}
}

func TestAHostileArchiveIsAnErrorThatFreesItsLease(t *testing.T) {
	s := newSpace(t)
	hostile, err := archive.Pack(map[string][]byte{"../escaped": nil})
	if err != nil {
		t.Fatal(err)
	}
	fields := credentialtest.New(relay.CredentialKind, 901, 902).Fields()
	fields["driverAuthArchiveBase64"] = []byte(hostile)
	accounts, err := credential.FromFields(relay.CredentialKind, fields)
	if err != nil {
		t.Fatal(err)
	}
	s.apply(suiteOf(`transport: {driver: live, channel: whatsapp, endpoint: "http://127.0.0.1:1"}
select: {ids: [whatsapp-canary]}
` + s.provide("pool", accounts)))
	s.expect(s.finished("suite").RunStatus, v1alpha1.PhaseError, verdict.ReasonCredentialInvalid, "driverAuthArchiveBase64", `has ".." in its name`)
	s.expectNothingLeft()
	s.awaitReleased(accounts)
}
