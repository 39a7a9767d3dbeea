//go:build e2e && full

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/report"
	"github.com/clawqa/clawqa/qa/verdict/compare"
)

func TestAConfigThatBreaksRequireMentionFailsTheUpgradeCheck(t *testing.T) {
	s := newSpace(t)
	dir := t.TempDir()
	output, err := s.try("", "clawqa", "run", "-f", "config/samples/upgrade-config.yaml", "--output-dir", dir)
	if err == nil {
		t.Error("the check passed")
	}
	s.expectWords("the output", output, "Regressed channel-chat-baseline: Passed on the baseline, Failed on the candidate", "${TELEGRAM_BOT_TOKEN} is unresolved")
	status := s.finished("upgrade-config")
	s.expect(status.RunStatus, v1alpha1.PhaseFailed, compare.ReasonRegressed, "1 regressed, 0 still failing, 0 fixed, 1 unchanged", "ignores a message with no mention")
	s.expectWords("status.untested", strings.Join(status.Untested, "\n"), "channels.telegram.botToken")
	s.expectFile(dir, report.MarkdownFile, "| regressed | channel-chat-baseline | Passed | Failed |")
	s.expectNothingLeft()
}

func TestAUsersOwnGatewayRunsFromASecret(t *testing.T) {
	const bot = "qa/openclaw/userconfig/testdata/"
	s := newSpace(t)
	s.kubectl("create", "secret", "generic", "bot", "--from-file="+bot+"bot/openclaw.json", "--from-file=parts__agents.json5="+bot+"bot/parts/agents.json5")
	s.kubectl("create", "configmap", "workspace", "--from-file="+bot+"workspace/AGENTS.md",
		"--from-file=skills__tide-tables__SKILL.md="+bot+"workspace/skills/tide-tables/SKILL.md")
	s.kubectl("create", "configmap", "plugin", "--from-file="+bot+"plugin")
	definition, err := os.ReadFile("../../" + bot + "own-setup.yaml")
	if err != nil {
		t.Fatal(err)
	}
	s.apply(suiteOf("gateway: {configFrom: {secret: {name: bot}}, workspaceFrom: [{configMap: {name: workspace}}], plugins: [{configMap: {name: plugin}}]}", string(definition)))
	s.expect(s.finished("suite").RunStatus, v1alpha1.PhasePassed, "Passed")
	if all := s.kubectl("get", "qasuites,qascenarios,events", "-o", "yaml"); strings.Contains(all, "MARKER-") {
		t.Errorf("a secret is in:\n%s", all)
	}
}

// deployedBot has the shape of OpenClaw's own manifests.
const deployedBot = `
apiVersion: v1
kind: ConfigMap
metadata: {name: openclaw-config}
data:
  AGENTS.md: PRIVATE-RULE
  openclaw.json: '{gateway: {mode: "local"}, channels: {telegram: {dmPolicy: "allowlist", allowFrom: ["15550001", "15550002"]}}}'
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: openclaw}
spec:
  strategy: {type: Recreate}
  selector: {matchLabels: {app: openclaw}}
  template:
    metadata: {labels: {app: openclaw}}
    spec:
      securityContext: {runAsNonRoot: true, runAsUser: 1000, seccompProfile: {type: RuntimeDefault}}
      containers:
        - name: gateway
          image: clawqa.local/openclaw:` + openclaw.DefaultVersion + `
          args: [sleep, infinity]
          securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
          volumeMounts: [{name: openclaw-home, mountPath: /home/node/.openclaw}]
      volumes: [{name: openclaw-home, emptyDir: {}}, {name: config, configMap: {name: openclaw-config}}]
`

func TestCheckFindsADeployedBotAndKeepsItsTextOutOfStatus(t *testing.T) {
	s, dir := newSpace(t), t.TempDir()
	s.apply(deployedBot)
	s.kubectl("rollout", "status", "deploy/openclaw", "--timeout=2m")
	next := filepath.Join(dir, "next.json")
	if err := os.WriteFile(next, []byte(`{gateway: {mode: "local"}, channels: {telegram: {dmPolicy: "allowlist", allowFrom: ["15550001"]}}}`), 0o600); err != nil {
		t.Fatal(err)
	}
	output, err := s.try("", "clawqa", "check", "deploy/openclaw", "--config", next, "--output-dir", dir)
	if err == nil {
		t.Error("the check passed")
	}
	s.expectWords("the output", output, "Found Deployment", "Not safe", "a DM from 15550002 on telegram", compare.ReasonBreaks)
	s.expectFile(dir, report.HTMLFile, "a DM from 15550002 on telegram")
	all := s.kubectl("get", "qasuites,qascenarios,events", "-o", "yaml")
	s.expectWords("the status", all, "id: access-changed-", "- AGENTS.md")
	if strings.Contains(all, "1555000") || strings.Contains(all, "PRIVATE-RULE") || strings.Contains(all, "system prompt: ") {
		t.Errorf("the user's text, or a finding that is not real, is in:\n%s", all)
	}
}
