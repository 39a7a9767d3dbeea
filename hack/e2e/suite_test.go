//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/report"
	"github.com/clawqa/clawqa/qa/verdict"
)

const sample = "config/samples/qasuite.yaml"

// The namespace enforces the restricted Pod Security Standard, so this also shows that the pods meet it.
func TestTheSampleSuitePasses(t *testing.T) {
	s := newSpace(t)
	dir := t.TempDir()
	s.expectWords("the output", s.run("", "clawqa", "run", "-f", sample, "--output-dir", dir), "Passed dm-chat-baseline", "QA suite report: ", "3 of 3 passed")
	s.expectFile(dir, report.MarkdownFile, "- Passed: 3", "- Failed: 0")
	s.expectFile(dir, report.SummaryFile, `"status": "completed"`)
	s.expectFile(dir, report.EvidenceFile, `"id": "thread-follow-up"`)
	s.expectNothingLeft()
	if table := s.kubectl("get", "qas"); !regexp.MustCompile(`(?s)PHASE +TOTAL +PASSED +FAILED.*AGE\ndemo +Passed +3 +3 +0 `).MatchString(table) {
		t.Errorf("kubectl get:\n%s", table)
	}

	s.kubectl("apply", "-f", sample)
	status := s.finished("demo")
	if status.Run.Number != 1 || status.Gateway.Version != "2026.9.6" || !strings.HasPrefix(status.Gateway.Digest, "sha256:") {
		t.Errorf("after a second apply: run %+v of %+v", status.Run, status.Gateway)
	}
	s.expectFile(s.artifacts("demo"), report.MarkdownFile, "- Passed: 3")
}

const wrongReply = `
title: The bot says the wrong thing
scenario:
  id: wrong-reply
  surface: dm
  mock:
    rules:
      - {match: {prompt: capital of France}, reply: "It is Lyon."}
flow:
  steps:
    - name: names the capital
      actions:
        - sendInbound: {conversation: {id: alice, kind: direct}, senderId: alice, text: "What is the capital of France?"}
        - waitForOutbound: {timeoutMs: 240000}
        - waitForOutbound: {textIncludes: Paris, timeoutMs: 500}
`

// A sidecar that comes first and ignores SIGTERM stands for an injected one.
const stubbornSidecar = `patches:
  - target: {name: gateway}
    patch: |
      - op: add
        path: /spec/containers/0
        value:
          name: injected
          image: clawqa.local/openclaw:2026.9.6
          command: [sh, -c, "trap '' TERM; while :; do sleep 1; done"]
          securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}`

func TestDescribeExplainsAFailureDespiteASidecar(t *testing.T) {
	s := newSpace(t)
	dir := t.TempDir()
	file := filepath.Join(dir, "wrong reply.yml")
	if err := os.WriteFile(file, []byte("\ufeff"+strings.ReplaceAll(wrongReply, "\n", "\r\n")), 0o600); err != nil {
		t.Fatal(err)
	}
	if output, err := s.try(suiteOf(stubbornSidecar), "clawqa", "run", "-f", "-", file, "--output-dir", dir); err == nil || !strings.Contains(err.Error(), "exit status 1") {
		t.Errorf("clawqa run ended with %v:\n%s", err, output)
	}
	s.expect(s.finished("suite").RunStatus, v1alpha1.PhaseFailed, verdict.ReasonScenariosFailed)
	for _, kind := range []string{"qasuite", "qascenario"} {
		_, status, _ := strings.Cut(s.kubectl("describe", kind), "\nStatus:")
		s.expectWords("kubectl describe "+kind, status, "names the capital", "Paris", "It is Lyon.")
	}
	s.expectWords("the suite's events", s.kubectl("events", "--for", "qasuite/suite"), "wrong-reply")
	s.expectNothingLeft()
	s.expectFile(dir, report.MarkdownFile, "- Failed: 1", "It is Lyon.")
	s.expectFile(dir, "scenarios/wrong-reply/attempt-1/gateway.log", "ready")
}

func TestLabsThatCannotStartNameTheCause(t *testing.T) {
	for name, test := range map[string]struct {
		gateway, reason string
		words           []string
	}{
		"a config that the Gateway rejects": {`{configPatch: "noSuchKey: 1"}`, verdict.ReasonConfigRejected, []string{"noSuchKey"}},
		"a wrong install directory":         {`{installDir: /opt/openclaw}`, verdict.ReasonInstallDirInvalid, []string{"/opt/openclaw"}},
		"too little memory":                 {`{resources: {limits: {memory: 150Mi}}}`, verdict.ReasonOOMKilled, []string{"container gateway"}},
		"an image that is not there":        {`{image: "127.0.0.1:1/absent:1"}`, verdict.ReasonImageUnavailable, []string{"127.0.0.1:1/absent:1"}},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSpace(t)
			s.apply(suiteOf("select: {ids: [dm-chat-baseline, thread-follow-up]}\ngateway: " + test.gateway))
			status := s.finished("suite")
			s.expect(status.RunStatus, v1alpha1.PhaseError, test.reason, append(test.words, "2 errored")...)
			if len(status.TeardownErrors) > 0 {
				t.Errorf("teardown errors: %q", status.TeardownErrors)
			}
			s.expectNothingLeft()
		})
	}
}

func TestTheChartMakesObjectsThatTheServerAccepts(t *testing.T) {
	s := newSpace(t)
	manifest := s.run("", "helm", "template", "clawqa", "charts/clawqa", "--skip-tests", "--set", "image=clawqa.local/clawqa:dev")
	output := s.run(manifest, "kubectl", "apply", "--dry-run=server", "--server-side", "--force-conflicts", "-f", "-")
	s.expectWords("the apply", output, "deployment.apps/clawqa-manager", "clusterrole.rbac.authorization.k8s.io/clawqa-manager")
	if strings.Contains(output, "PodSecurity") {
		t.Errorf("the manager is not restricted:\n%s", output)
	}
}
