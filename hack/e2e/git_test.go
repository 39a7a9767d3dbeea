//go:build e2e

package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/lab/checkout"
	"github.com/clawqa/clawqa/qa/lab/testrun"
	"github.com/clawqa/clawqa/qa/report"
	"github.com/clawqa/clawqa/qa/report/artifact"
	"github.com/clawqa/clawqa/qa/verdict"
)

const gitPassword = "sesame-for-the-e2e-server"

const gitServer = `
apiVersion: v1
kind: Pod
metadata: {name: git, labels: {app: git}}
spec:
  terminationGracePeriodSeconds: 0
  securityContext: {runAsNonRoot: true, runAsUser: 1000, seccompProfile: {type: RuntimeDefault}}
  volumes: [{name: files, configMap: {name: git}}]
  containers:
    - name: git
      image: clawqa.local/openclaw:2026.9.6
      env: [{name: PASSWORD, valueFrom: {secretKeyRef: {name: git-login, key: password}}}]
      command:
        - sh
        - -ec
        - |
          mkdir -p /tmp/git/project && cd /tmp/git/project
          tar xf /files/project.tar
          git init -qb main && git add . && git -c user.name=qa -c user.email=qa@example.test commit -qm project
          exec node /files/git-server.mjs
      readinessProbe: {tcpSocket: {port: 8080}, periodSeconds: 1}
      volumeMounts: [{name: files, mountPath: /files}]
      securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
---
apiVersion: v1
kind: Service
metadata: {name: git}
spec: {selector: {app: git}, ports: [{port: 80, targetPort: 8080}]}
`

// serveProject puts testdata/project on a git server in the namespace, for the holder of the Secret git-login.
func (s *space) serveProject() (url, commit string) {
	s.t.Helper()
	var project bytes.Buffer
	if err := checkout.Pack("testdata/project", &project); err != nil {
		s.t.Fatal(err)
	}
	s.run(project.String(), "kubectl", "create", "configmap", "git", "--from-file=project.tar=/dev/stdin", "--from-file=hack/e2e/testdata/git-server.mjs")
	s.kubectl("create", "secret", "generic", "git-login", "--from-literal=username=qa", "--from-literal=password="+gitPassword)
	s.apply(gitServer)
	s.kubectl("wait", "--for=condition=Ready", "--timeout="+patience.String(), "pod/git")
	// The local cluster has no DNS.
	url = "http://" + s.kubectl("get", "service/git", "-o", "jsonpath={.spec.clusterIP}") + "/project"
	return url, strings.TrimSpace(s.kubectl("exec", "git", "--", "git", "-C", "/tmp/git/project", "rev-parse", "HEAD"))
}

func projectSuite(url, secret, more string) string {
	return suiteOf(fmt.Sprintf("sources: [{git: {url: %q, ref: main, path: qa/scenarios, secretRef: {name: %s}}}]\n%s", url, secret, more))
}

func TestAProjectsOwnTestsRunFromAGitServer(t *testing.T) {
	s := newSpace(t)
	url, commit := s.serveProject()
	s.apply(projectSuite(url, "git-login", `tests: {image: "clawqa.local/tests:dev", install: "node --version"}`))
	status := s.finished("suite")
	s.expect(status.RunStatus, v1alpha1.PhaseFailed, verdict.ReasonScenariosFailed, "4 of 10 passed, 3 failed, 3 errored")
	if diff := cmp.Diff([]v1alpha1.Checkout{{URL: url, Ref: "main", Commit: commit}}, status.Checkouts); diff != "" {
		t.Errorf("checkouts (-want +got):\n%s", diff)
	}
	s.expectNothingLeft()

	dir := s.artifacts("suite")
	want := map[string]string{
		"reads-checkout": "qa-scenario pass ", "script-pass.total": "script-test pass ", "script-fail.total": "script-test fail ",
	}
	for _, kind := range []string{"vitest", "playwright", "script"} {
		want[kind+"-pass"] = kind + "-test pass "
		want[kind+"-fail"] = kind + "-test fail " + verdict.ReasonTestFailed
		want[kind+"-none"] = kind + "-test blocked " + verdict.ReasonNoTests
	}
	if diff := cmp.Diff(want, evidenceIn(t, dir)); diff != "" {
		t.Errorf("evidence (-want +got):\n%s", diff)
	}
	s.expectFile(dir, report.MarkdownFile, "adds up a basket", "counts a click", "expected 1000 to be 900", "offers a reset", "expected 450 cents, got 500")
	s.expectFile(dir, filepath.Join(artifact.AttemptDir("vitest-pass", false, 1), testrun.LogFile), "\nv24.", "1 passed")
	if shots, _ := filepath.Glob(filepath.Join(dir, artifact.AttemptDir("playwright-fail", false, 1), "output/playwright/*/*.png")); len(shots) != 1 {
		t.Errorf("the failed browser test left the screenshots %v", shots)
	}
}

// evidenceIn gives the kind, the status and the class of failure of each entry, by id.
func evidenceIn(t *testing.T, dir string) map[string]string {
	t.Helper()
	var evidence struct {
		Entries []struct {
			Test   struct{ Kind, ID string }
			Result struct {
				Status  string
				Failure struct{ Class string }
			}
		}
	}
	data, err := os.ReadFile(filepath.Join(dir, report.EvidenceFile))
	if err == nil {
		err = json.Unmarshal(data, &evidence)
	}
	if err != nil {
		t.Fatal(err)
	}
	found := map[string]string{}
	for _, entry := range evidence.Entries {
		found[entry.Test.ID] = entry.Test.Kind + " " + entry.Result.Status + " " + entry.Result.Failure.Class
	}
	return found
}

func TestAFetchWithoutTheRightSecretIsAnError(t *testing.T) {
	s := newSpace(t)
	url, _ := s.serveProject()
	s.apply(projectSuite(url, "absent", ""))
	s.expect(s.finished("suite").RunStatus, v1alpha1.PhaseError, verdict.ReasonCheckoutFailed, `Secret "absent": it does not exist`)

	const wrong = "not-the-right-password"
	s.kubectl("create", "secret", "generic", "stale", "--from-literal=username=qa", "--from-literal=password="+wrong)
	s.apply(projectSuite(url, "stale", ""))
	s.expect(s.finished("suite").RunStatus, v1alpha1.PhaseError, verdict.ReasonCheckoutFailed, `refused the credentials of Secret "stale"`)
	if shown := s.kubectl("get", "qasuites,events", "-o", "yaml"); strings.Contains(shown, wrong) {
		t.Errorf("the password is shown:\n%s", shown)
	}
	s.expectNothingLeft()
}
