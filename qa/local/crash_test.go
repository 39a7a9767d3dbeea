package local_test

import (
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/clawqa/clawqa/internal/testing/credentialtest"
	"github.com/clawqa/clawqa/internal/testing/labtest"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/local"
	"github.com/clawqa/clawqa/qa/verdict"
)

func TestARunawayFlowEndsOnlyItsOwnLab(t *testing.T) {
	install := fakeInstall(t)
	other := labtest.Open(t, local.Options{Install: install})
	for name, expression := range map[string]string{
		"cyclic array": "(() => { const a=[1]; a.push(a); return a.flat(Infinity).length > 0 })()",
		"slow leak":    "(async () => { const a=[]; for(;;) { a.push(new ArrayBuffer(40e6)); await sleep(20) } })()",
	} {
		t.Run(name, func(t *testing.T) {
			lab := labtest.Open(t, local.Options{Install: install})
			outcome := lab.Run(t, `{title: t, scenario: {id: t, surface: dm}, flow: {steps: [{name: s, actions: [{assert: "`+expression+`"}]}]}}`)
			if r := outcome.Result; r.Phase != verdict.Error || outcome.Reusable {
				t.Errorf("got %+v", outcome)
			}
			t.Log(outcome.Result.Message)
		})
	}
	other.MustPass(t, tellsItsPID)
}

func TestADeadRunnerLeavesNothingAndFreesItsCredential(t *testing.T) {
	lab, broker, _ := leasedLab(t, local.Options{Install: fakeInstall(t)}, credentialtest.New("slack", 1, 2))
	var family []int
	outcome, err := lab.ProcessLab.Run(t.Context(), labapi.Attempt{
		Definition: "{title: t, scenario: {id: t, surface: dm}, flow: {steps: [{name: waits, actions: [{call: sleep, args: [100000]}]}]}}",
	}, func(string) {
		family = processesBelow(t, outerSupervisor(t, lab))
		for _, pid := range family {
			command, _ := exec.Command("ps", "-ww", "-o", "args=", "-p", strconv.Itoa(pid)).Output()
			if words := strings.Fields(string(command)); len(words) == 3 && words[1] == "clawqa-local-runner" {
				must(t, syscall.Kill(pid, syscall.SIGKILL))
			}
		}
	})
	if r := outcome.Result; err != nil || r.Phase != verdict.Error || r.Reason != verdict.ReasonContainerExited || r.Step != "waits" || !lab.Failed() {
		t.Errorf("got %v, %+v", err, r)
	}
	must(t, lab.Close())
	live := liveProcesses(t)
	family = slices.DeleteFunc(family, func(pid int) bool { _, alive := live[pid]; return !alive })
	if _, err := os.Stat(lab.Dir); err == nil || len(family) > 0 || len(broker.Holders()) > 0 {
		t.Errorf("left are the processes %v and the holders %v, and the directory gives %v", family, broker.Holders(), err)
	}
}
