package local_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/clawqa/clawqa/internal/filecache"
	"github.com/clawqa/clawqa/internal/testing/brokertest"
	"github.com/clawqa/clawqa/internal/testing/credentialtest"
	"github.com/clawqa/clawqa/internal/testing/labtest"
	"github.com/clawqa/clawqa/qa/credential"
	"github.com/clawqa/clawqa/qa/credential/convex"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/local"
	"github.com/clawqa/clawqa/qa/local/locallease"
	"github.com/clawqa/clawqa/qa/supervisor"
	"github.com/clawqa/clawqa/qa/transport/whatsapp/archive"
	"github.com/clawqa/clawqa/qa/verdict"
)

const tellsItsPID = "{title: t, scenario: {id: t, surface: dm}, flow: {steps: [{name: s, actions: [{assert: env.gateway.pid > 1}], detailsExpr: String(env.gateway.pid)}]}}"

// leasedLab opens a lab that leases a broker's only credential.
func leasedLab(t *testing.T, options local.Options, leased credential.Credential) (lab labtest.Fixture, broker *brokertest.Broker, id string) {
	t.Helper()
	broker = brokertest.New(time.Now)
	id = broker.Add(leased)
	options.Credentials = &locallease.Source{Kind: leased.Kind(), Broker: broker.Client(func(s *convex.Settings) { s.HeartbeatInterval = 5 * time.Second })}
	opened, err := local.Open(t.Context(), options)
	must(t, err)
	t.Cleanup(func() { _ = opened.Close() })
	return labtest.Fixture{ProcessLab: opened}, broker, id
}

// gatewayPID returns the Gateway's PID as this process sees it. In a sandbox the Gateway knows itself by another.
func gatewayPID(t *testing.T, lab labtest.Fixture) int {
	t.Helper()
	own := lab.MustPass(t, tellsItsPID).Result.Steps[0].Details
	for _, pid := range processesBelow(t, outerSupervisor(t, lab)) {
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
		if strconv.Itoa(pid) == own && len(status) == 0 || regexp.MustCompile(`(?m)^NSpid:.*\t`+own+`$`).Match(status) {
			return pid
		}
	}
	t.Fatalf("no process of the lab has the PID %s", own)
	return 0
}

// outerSupervisor returns the child of this process that all of a lab's processes descend from.
func outerSupervisor(t *testing.T, lab labtest.Fixture) int {
	t.Helper()
	for pid, parent := range liveProcesses(t) {
		if parent != os.Getpid() {
			continue
		}
		if command, _ := exec.Command("ps", "-ww", "-o", "args=", "-p", strconv.Itoa(pid)).Output(); strings.Contains(string(command), lab.Dir+" "+lab.Dir) {
			return pid
		}
	}
	t.Fatal("the lab has no supervisor")
	return 0
}

func isLocked(t *testing.T, name string) bool {
	t.Helper()
	noWait, cancel := context.WithCancel(t.Context())
	cancel()
	lock, err := filecache.Lock(noWait, name, syscall.LOCK_EX)
	if err == nil {
		must(t, lock.Close())
	}
	return errors.Is(err, syscall.EWOULDBLOCK)
}

func TestALostLeaseStopsTheLab(t *testing.T) {
	lab, broker, id := leasedLab(t, local.Options{Install: fakeInstall(t)}, credentialtest.New("slack", 1, 2))
	outcome, err := lab.ProcessLab.Run(t.Context(), labapi.Attempt{
		Definition: "{title: t, scenario: {id: t, surface: dm}, flow: {steps: [{name: s, actions: [{call: sleep, args: [100000]}]}]}}",
	}, func(string) { broker.Expire(id) })
	if result := outcome.Result; err != nil || result.Phase != verdict.Error || result.Reason != verdict.ReasonLeaseLost {
		t.Errorf("got %v, %+v", err, result)
	}
}

func TestACredentialIsReleasedAfterItsGatewayHasStopped(t *testing.T) {
	install, leased := fakeInstall(t), credentialtest.New("slack", 1, 2)
	lab, broker, _ := leasedLab(t, local.Options{Install: install}, leased)
	pid, lock := gatewayPID(t, lab), filepath.Join(install.Cache, "accounts", leased.Accounts()[0]+".lock")
	if !isLocked(t, lock) || len(broker.Holders()) != 1 {
		t.Error("the lab holds no lock, or no lease")
	}
	broker.Chaos(func(call string) brokertest.Effect {
		if call == "release" && syscall.Kill(pid, 0) == nil {
			t.Error("the Gateway still runs at the release")
		}
		return brokertest.None
	})
	if must(t, lab.Close()); isLocked(t, lock) || len(broker.Holders()) != 0 {
		t.Error("the closed lab still holds its lock or its lease")
	}
}

func TestAnUnconfirmedStopKeepsTheCredential(t *testing.T) {
	lab, broker, _ := leasedLab(t, local.Options{Install: fakeInstall(t)}, credentialtest.New("slack", 1, 2))
	lab.MustPass(t, tellsItsPID)
	must(t, syscall.Kill(outerSupervisor(t, lab), syscall.SIGKILL))
	if err := lab.Close(); err == nil || !strings.Contains(err.Error(), "credential is not released") || len(broker.Holders()) != 1 {
		t.Errorf("got %v, and the holders are %v", err, broker.Holders())
	}
}

// When clawqa is killed its own locks go at once, and its supervisors have yet to stop their Gateways.
func TestASupervisorKeepsTheAccountsLocked(t *testing.T) {
	name := filepath.Join(t.TempDir(), "account.lock")
	lock, err := filecache.Lock(t.Context(), name, syscall.LOCK_EX)
	state, stateErr := os.MkdirTemp("", "state-")
	must(t, err, stateErr)
	owner, err := supervisor.Spawn(fakeInstall(t).Dir, state, nil, lock)
	must(t, err, lock.Close())
	before := isLocked(t, name)
	if must(t, owner.Close()); !before || isLocked(t, name) {
		t.Errorf("locked is %t while the supervisor runs, and %t afterwards", before, isLocked(t, name))
	}
}

func TestAHostileArchiveIsRefusedAndItsLeaseReleased(t *testing.T) {
	install, outside := fakeInstall(t), t.TempDir()
	must(t, os.MkdirAll(filepath.Join(install.Dir, "dist", "extensions", "whatsapp"), 0o700))
	linked := []byte(`{"me":{"id":"1"}}`)
	sound, soundErr := archive.Pack(map[string][]byte{"creds.json": linked})
	hostile, err := archive.Pack(map[string][]byte{"creds.json": linked, strings.Repeat("../", 20) + outside + "/escaped": nil})
	must(t, soundErr, err)
	fields := credentialtest.New("whatsapp", 1, 2).Fields()
	fields["driverAuthArchiveBase64"], fields["sutAuthArchiveBase64"] = []byte(sound), []byte(hostile)
	leased, err := credential.FromFields("whatsapp", fields)
	must(t, err)

	lab, broker, _ := leasedLab(t, local.Options{Install: install, Driver: "live", Channel: "whatsapp", Endpoint: "http://127.0.0.1:1"}, leased)
	result := lab.Run(t, tellsItsPID).Result
	if result.Reason != verdict.ReasonCredentialInvalid || !strings.Contains(result.Message, "sutAuthArchiveBase64") || !strings.Contains(result.Message, `".."`) {
		t.Errorf("got %+v", result)
	}
	must(t, lab.Close())
	if written, _ := os.ReadDir(outside); len(written) != 0 || len(broker.Holders()) != 0 {
		t.Errorf("it wrote %v, and the holders are %v", written, broker.Holders())
	}
}
