package runner

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/clawqa/clawqa/internal/testing/fakegateway"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/verdict"
)

func TestBootFailuresNameTheirCause(t *testing.T) {
	empty := t.TempDir()
	for name, c := range map[string]struct {
		installDir      string
		config          labapi.Config
		reason, message string
	}{
		"wrong install dir":  {installDir: empty, reason: verdict.ReasonInstallDirInvalid, message: empty},
		"rejected config":    {config: labapi.Config{ConfigPatch: "fake: reject"}, reason: verdict.ReasonConfigRejected, message: "Unrecognized key: fake"},
		"malformed patch":    {config: labapi.Config{ConfigPatch: "a: ["}, reason: verdict.ReasonConfigRejected, message: "configPatch"},
		"unknown driver":     {config: labapi.Config{Driver: "pigeon"}, reason: verdict.ReasonConfigRejected, message: "pigeon"},
		"failed migration":   {config: labapi.Config{ConfigPatch: "fake: starve"}, reason: verdict.ReasonGatewayStartFailed, message: "maintenance_required"},
		"crash":              {config: labapi.Config{ConfigPatch: "fake: crash"}, reason: verdict.ReasonGatewayStartFailed, message: "out of luck"},
		"plugin not bundled": {config: labapi.Config{Setup: json.RawMessage(`{"plugins":["abacus"]}`)}, reason: verdict.ReasonPluginMissing, message: "abacus"},
		"no browser to give": {config: labapi.Config{Setup: json.RawMessage(`{"browser":true}`)}, reason: verdict.ReasonRunnerFault, message: "browser"},
	} {
		t.Run(name, func(t *testing.T) {
			l := newLab(t, c.installDir)
			early := l.start(scenario(holds))
			l.configure(c.config)
			expect(t, l.outcome(early), verdict.Error, c.reason, c.message)
			if state, _ := l.State(t.Context(), 0); state.Phase != labapi.Failed || state.Failure.Reason != c.reason {
				t.Errorf("state = %+v", state)
			}
			expect(t, l.run(holds), verdict.Error, c.reason, c.message)
			must(t, l.Close())
		})
	}
}

func TestStarvedGatewayIsStartedOnceMore(t *testing.T) {
	l := newLab(t, "").configure(labapi.Config{ConfigPatch: "fake: starve-once"})
	expect(t, l.run("readGatewayLogs().split('booting').length === 3"), verdict.Passed, "", "")
}

func TestAttemptsRunOnceAndOneAtATime(t *testing.T) {
	l := bootedLab(t)
	first := l.start(scenario(holds))
	expect(t, l.outcome(first), verdict.Passed, "", "")
	must(t, l.Forget(t.Context(), first), l.Start(t.Context(), labapi.Attempt{ID: first, Definition: scenario(holds)}))
	state, _ := l.State(t.Context(), 0)
	if _, err := l.Outcome(t.Context(), first); !errors.Is(err, labapi.ErrNoOutcome) || len(state.Attempts) > 0 || state.OpenClawVersion != fakegateway.Version {
		t.Errorf("after Forget and a repeated Start: %v, %+v", err, state)
	}

	waiting := l.startSilence()
	expect(t, l.run(holds), verdict.Error, verdict.ReasonRunnerFault, "busy")
	must(t, l.Teardown(t.Context(), labapi.Drain))
	expect(t, l.outcome(waiting), verdict.Cancelled, verdict.ReasonCancelled, "")
	expect(t, l.run(holds), verdict.Cancelled, verdict.ReasonCancelled, "")
}

func TestLabIsSpentUnlessItWasReset(t *testing.T) {
	for name, c := range map[string]struct {
		attempt labapi.Attempt
		phase   verdict.Phase
		note    string
	}{
		"failure":        {labapi.Attempt{Definition: scenario("false")}, verdict.Failed, ""},
		"invalid":        {labapi.Attempt{Definition: "title: ["}, verdict.Error, ""},
		"last":           {labapi.Attempt{Definition: scenario(holds), Last: true}, verdict.Passed, ""},
		"config changed": {labapi.Attempt{Definition: scenario("(await fs.writeFile(env.gateway.configPath, '{}'), true)")}, verdict.Passed, "config has changed"},
		"memory written": {labapi.Attempt{Definition: scenario("(await fs.writeFile(env.gateway.workspaceDir + '/MEMORY.md', 'x'), true)")}, verdict.Passed, "memory index"},
	} {
		t.Run(name, func(t *testing.T) {
			l := bootedLab(t)
			c.attempt.ID = "one"
			must(t, l.Start(t.Context(), c.attempt))
			outcome := l.outcome("one")
			if r := outcome.Result; r.Phase != c.phase || outcome.Reusable || !strings.Contains(strings.Join(r.Notes, ""), c.note) {
				t.Errorf("got %s: %s, notes %q, reusable %t", r.Phase, r.Message, r.Notes, outcome.Reusable)
			}
			expect(t, l.run(holds), verdict.Error, verdict.ReasonRunnerFault, "not reset")
		})
	}
}

func TestASparedResetCanBeMadeLater(t *testing.T) {
	for name, c := range map[string]struct{ expression, refusal string }{
		"pass":           {"(await fs.writeFile(env.gateway.workspaceDir + '/left.txt', ''), true)", ""},
		"failure":        {"false", "no reset due"},
		"config changed": {"(await fs.writeFile(env.gateway.configPath, '{}'), true)", "config has changed"},
	} {
		t.Run(name, func(t *testing.T) {
			l := bootedLab(t)
			must(t, l.Start(t.Context(), labapi.Attempt{ID: "one", Definition: scenario(c.expression), Last: true}))
			l.outcome("one")
			err := l.Reset()
			next := l.run("!(await fs.readdir(env.gateway.workspaceDir)).includes('left.txt')")
			if c.refusal == "" {
				must(t, err)
				expect(t, next, verdict.Passed, "", "")
			} else {
				expectWords(t, err, c.refusal)
				expect(t, next, verdict.Error, verdict.ReasonRunnerFault, "not reset")
			}
		})
	}
}

func TestResetClearsTheBusTheJournalTheLogAndTheFiles(t *testing.T) {
	l := bootedLab(t)
	traces := []string{
		"state.getSnapshot().messages.length > 0",
		"(await fetchJson(env.mock.baseUrl + '/debug/requests')).length > 0",
		"readGatewayLogs().includes('ZEBRA')",
		"(await fs.readdir(env.gateway.workspaceDir)).includes('left.txt')",
		"(await fs.readdir(env.repoRoot)).includes('left.txt')",
	}
	expect(t, l.run(append([]string{
		"await injectOutboundMessage({to: 'dm:alice', text: 'hello'})",
		`(await fetch(env.mock.baseUrl + '/v1/responses', {method: 'POST', body: '{"model":"m","input":"hi"}'})).ok`,
		`(await env.gateway.call('fake.do', {print: 'ZEBRA\n'}), await waitForCondition(() => readGatewayLogs().includes('ZEBRA') || undefined))`,
		"(await fs.writeFile(env.gateway.workspaceDir + '/left.txt', ''), await fs.writeFile(env.repoRoot + '/left.txt', ''), true)",
	}, traces...)...), verdict.Passed, "", "")
	for i := range traces {
		traces[i] = "!(" + traces[i] + ")"
	}
	expect(t, l.run(append(traces, "readGatewayLogs().includes('booting')")...), verdict.Passed, "", "")
}

func TestRestartIsNoCrash(t *testing.T) {
	l := bootedLab(t)
	before := l.gateway().Info().PID
	expect(t, l.run("(await env.gateway.restartAfterStateMutation(async () => {}), true)"), verdict.Passed, "", "")
	if l.gateway().Info().PID == before || syscall.Kill(before, 0) == nil {
		t.Error("the first Gateway is still there")
	}
}

func TestLossDuringANoReplyWaitIsAnError(t *testing.T) {
	for name, c := range map[string]struct {
		lose            func(*testLab)
		reason, message string
	}{
		"Gateway":    {func(l *testLab) { _ = syscall.Kill(l.gateway().Info().PID, syscall.SIGKILL) }, verdict.ReasonGatewayExited, "signal 9"},
		"supervisor": {func(l *testLab) { _ = l.control.Close() }, verdict.ReasonGatewayExited, "supervisor is gone"},
		"provider":   {func(l *testLab) { l.model.Close() }, verdict.ReasonProviderUnavailable, "does not answer"},
	} {
		t.Run(name, func(t *testing.T) {
			l := bootedLab(t)
			id := l.startSilence()
			c.lose(l)
			outcome := l.outcome(id)
			expect(t, outcome, verdict.Error, c.reason, c.message)
			if outcome.Result.Step != "step 1" || !strings.Contains(string(outcome.Result.Files[LogFile]), "booting") {
				t.Errorf("step %q, log %q", outcome.Result.Step, outcome.Result.Files[LogFile])
			}
		})
	}
}

func TestLossInTheLastMomentIsAnError(t *testing.T) {
	for _, verdictOfFlow := range []string{"true", "false"} {
		outcome := bootedLab(t).run("(await env.gateway.call('fake.do', {exit: true}).catch(() => {}), await sleep(20), " + verdictOfFlow + ")")
		expect(t, outcome, verdict.Error, verdict.ReasonGatewayExited, "signal 9")
	}
}

func TestNoSecretLeavesTheRunner(t *testing.T) {
	const patchSecret = "canary-from-the-patch"
	l := newLab(t, "").configure(labapi.Config{ConfigPatch: "x: {apiKey: " + patchSecret + "}"}).ready()
	secrets := []string{envSecret, patchSecret, l.gateway().Info().Token, l.lab.token, base64.StdEncoding.EncodeToString([]byte(envSecret))}
	all := strings.Join(secrets, " ")
	outcome := l.run(
		fmt.Sprintf("(await env.gateway.call('fake.do', {print: %q}), await env.gateway.call('fake.do', {print: %q}), true)", all[:9], all[9:]+" END\n"),
		"await waitForCondition(() => readGatewayLogs().includes('END') || undefined)",
		fmt.Sprintf("(await fs.writeFile(env.outputDir + '/kept.txt', %q), await injectOutboundMessage({to: 'dm:a', text: %[1]q}))", all),
		fmt.Sprintf("%q === ''", all),
	)
	expect(t, outcome, verdict.Failed, verdict.ReasonStepFailed, "<redacted>")
	must(t, l.Close())
	captured, _ := l.Captured(t.Context())
	files := outcome.Result.Files
	outcome.Result.Files = nil
	for name, text := range map[string]string{
		"result": fmt.Sprint(outcome), "log": string(files[LogFile]), "output": string(files["output/kept.txt"]), "capture": string(captured[LogFile]),
	} {
		for _, secret := range append(secrets, envSecret[9:]) {
			if strings.Contains(text, secret) || !strings.Contains(text, "<redacted>") {
				t.Errorf("the %s is not masked of %s: %s", name, secret, text)
			}
		}
	}
}

func TestGatewayReachesOnlyTheModelEndpoints(t *testing.T) {
	l := bootedLab(t)
	info := l.gateway().Info()
	if strings.Contains(fmt.Sprint(string(info.Config), info.Env), l.lab.token) {
		t.Error("the Gateway is given the runner's token")
	}
	for path, want := range map[string]int{
		"/v1/models":                      http.StatusOK,
		"/debug/requests":                 http.StatusForbidden,
		"/v1/models/../../debug/requests": http.StatusForbidden,
		"/v1/%2e%2e/debug/requests":       http.StatusForbidden,
	} {
		response, err := http.Get(l.lab.model.url + path)
		must(t, err)
		must(t, response.Body.Close())
		if response.StatusCode != want {
			t.Errorf("%s: %s, want %d", path, response.Status, want)
		}
	}
}

func TestFlowsSendTheTokenToTheLabsServersOnly(t *testing.T) {
	l := bootedLab(t)
	sent := make(chan string, 1)
	other := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { sent <- r.Header.Get("Authorization") }))
	defer other.Close()
	expect(t, l.run(
		"(await fetch(env.cfg.channels['qa-channel'].baseUrl + '/v1/state')).ok",
		fmt.Sprintf("(await fetch(%q)).ok", other.URL),
	), verdict.Passed, "", "")
	if header := <-sent; header != "" {
		t.Errorf("another server got %q", header)
	}
}

func TestAScenarioIsSkippedOnAReleaseBeforeItsFeature(t *testing.T) {
	install, _ := fakegateway.Install(t)
	must(t, os.WriteFile(filepath.Join(install, "package.json"), []byte(`{"version": "2026.9.6"}`), 0o600))
	l := newLab(t, install).configure(labapi.Config{Setup: []byte(`{"since": "2026.10.1", "configPatch": {"fake": "reject"}}`)}).ready()
	needing := func(release string) labapi.Outcome {
		return l.outcome(l.start(strings.Replace(scenario(holds), "surface: dm", "surface: dm, execution: {since: {release: "+release+", feature: polls}}", 1)))
	}
	expect(t, needing("2026.10.1"), verdict.Skipped, verdict.ReasonNotApplicable, "needs polls, which came with OpenClaw 2026.10.1")
	expect(t, needing("2026.9.6"), verdict.Passed, "", "")
}
