//go:build e2e && full

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/internal/testing/credentialtest"
	"github.com/clawqa/clawqa/qa/cli/release"
	"github.com/clawqa/clawqa/qa/credential/leasestore"
)

const (
	localGateway = "clawqa.local/openclaw:2026.9.6"
	// clone has the dist/ and the bin/clawqa of a fresh clone, from `make clone-build`.
	clone = "../../.artifacts/clone"
)

// user has downloaded a release to a directory outside the checkout, and has a cluster with no operator.
type user struct {
	*space
	dir string
}

func newUser(t *testing.T) *user {
	u := &user{space: newSerialSpace(t), dir: t.TempDir()}
	if err := os.CopyFS(u.dir, os.DirFS(clone+"/dist")); err != nil {
		t.Fatalf("run `make clone-build`: %v", err)
	}
	t.Cleanup(func() {
		_, _ = u.try("", "helm", "uninstall", "clawqa", "--no-hooks", "--ignore-not-found", "--wait")
		if output, err := exec.Command("../cluster", "deploy").CombinedOutput(); err != nil {
			t.Errorf("put the operator back: %v\n%s", err, output)
		}
	})
	u.sh("sha256sum --check SHA256SUMS && tar xf clawqa-*-linux-*.tar.gz")
	if output, err := exec.Command("../cluster", "load", filepath.Join(u.dir, "image-clawqa-"+release.Version+".tar")).CombinedOutput(); err != nil {
		t.Fatalf("load the image: %v\n%s", err, output)
	}
	u.sh("./clawqa uninstall --delete-suites")
	u.expectNoOperator()
	return u
}

// attempt runs a command line in the user's directory, with $NS as the test's namespace.
func (u *user) attempt(script string) (string, error) {
	cmd := exec.CommandContext(u.t.Context(), "sh", "-ec", script)
	cmd.Dir, cmd.Env = u.dir, append(os.Environ(), "PATH="+u.dir+":"+os.Getenv("PATH"), "NS="+u.name)
	output, err := cmd.CombinedOutput()
	return string(output), err
}

func (u *user) sh(script string, words ...string) {
	u.t.Helper()
	output, err := u.attempt(script)
	if err != nil {
		u.t.Fatalf("%s: %v\n%s", script, err, output)
	}
	u.expectWords(script, output, words...)
}

func (u *user) refused(script string, words ...string) {
	u.t.Helper()
	output, err := u.attempt(script)
	if err == nil {
		u.t.Fatalf("%s was not refused:\n%s", script, output)
	}
	u.expectWords(script, output, words...)
}

func (u *user) expectNoOperator() {
	u.t.Helper()
	if left := u.kubectl("get", "crds,clusterroles,clusterrolebindings,deployments", "--all-namespaces", "-o", "name"); strings.Contains(left, "clawqa") {
		u.t.Fatalf("some of the operator is left:\n%s", left)
	}
}

func TestTheReleasedBinaryInstallsAndRunsAsAKubectlPlugin(t *testing.T) {
	u := newUser(t)
	u.refused("kubectl clawqa run -n $NS", "clawqa install")
	u.sh("kubectl clawqa version", "clawqa "+release.Version)
	u.sh("kubectl clawqa install --gateway-image "+localGateway, "ready")
	u.refused("kubectl clawqa install -n $NS", "is in namespace clawqa-system")
	u.sh("kubectl clawqa run -n $NS --request-timeout 0 --scenario dm-chat-baseline", "1 of 1 passed")
	u.sh("kubectl __complete clawqa artifacts -n $NS ''", "run-")
	u.refused("kubectl clawqa run -n $NS --as nobody", "forbidden")

	u.refused("kubectl clawqa uninstall", "QASuite "+u.name+"/run-", "--delete-suites")
	u.sh("kubectl clawqa uninstall --delete-suites")
	u.sh("kubectl apply --server-side -f install.yaml && kubectl -n clawqa-system rollout status deployment/clawqa-manager")
}

func TestAClonesBinaryInstallsAndLeavesNothingOfARunInFlight(t *testing.T) {
	u := newUser(t)
	binary, err := os.ReadFile(clone + "/bin/clawqa")
	if err == nil {
		err = os.WriteFile(filepath.Join(u.dir, "clawqa"), binary, 0o700)
	}
	if err != nil {
		t.Fatal(err)
	}
	u.refused("./clawqa install", "--registry")
	u.sh("./clawqa install --registry clawqa.local --gateway-image " + localGateway)
	u.sh("./clawqa run -n $NS --scenario dm-chat-baseline", "1 of 1 passed")

	operator := operatorSpace(t)
	u.addPoolEntry("slack", credentialtest.New("slack", 7_654_321, 7_654_322), u.name)
	u.apply(suiteOf("credentials: {source: pool, kind: slack}", gatedScenario))
	u.awaitGate()
	u.sh("./clawqa uninstall --delete-suites", "the lease of lab "+u.name)
	u.expectNoOperator()
	if left := operator.kubectl("get", "secrets", "-l", leasestore.LabelLock, "-o", "name") + u.kubectl("get", "pods", "-o", "name"); left != "" {
		t.Errorf("stranded:\n%s", left)
	}
	operator.kubectl("get", "secret", u.name)
}

func TestThePackagedChartServesOneNamespaceAndIsUpgradedInMidRun(t *testing.T) {
	u := newUser(t)
	const upgrade = "helm upgrade --install clawqa clawqa-*.tgz -n $NS --wait --set gatewayImage=" + localGateway + ",watchNamespace=$NS,uninstallTimeout=1s"
	u.refused(upgrade+",replica=2", "replica")
	u.sh(upgrade, "helm test")
	if roles := u.kubectl("get", "clusterroles,clusterrolebindings", "-o", "name"); strings.Contains(roles, "clawqa") {
		t.Errorf("the chart has made cluster-wide roles:\n%s", roles)
	}
	u.refused("./clawqa uninstall -n $NS", "Helm release")

	u.apply(suiteOf("", gatedScenario))
	pod := u.awaitGate()
	manager := func() string {
		return u.kubectl("get", "pods", "-l", "app.kubernetes.io/component=manager", "-o", "name")
	}
	before := manager()
	u.sh(upgrade + ",extraArgs={--start-deadline=4m}")
	u.await("the old manager to go", func() bool { return !strings.Contains(manager(), before) })
	u.openGate(pod)
	status := u.finished("suite")
	u.expect(status.RunStatus, v1alpha1.PhasePassed, "Passed", "1 of 1")
	var scenarios v1alpha1.QAScenarioList
	if u.get(&scenarios, "qascenarios"); status.Run.Number != 1 || len(scenarios.Items[0].Status.Attempts) != 1 {
		t.Errorf("run %d took the attempts %+v", status.Run.Number, scenarios.Items[0].Status.Attempts)
	}
	u.expectFile(u.artifacts("suite"), "qa-suite-report.md", "Waits at a gate")
}

func TestHelmTestsTheChartAndUninstallsItOnlyWhenIdle(t *testing.T) {
	u := newUser(t)
	u.sh("helm install clawqa clawqa-*.tgz -n $NS --wait --set uninstallTimeout=1s,gatewayImage=" + localGateway)
	u.sh("helm test clawqa -n $NS --logs --timeout 12m", "1 of 1 passed")

	u.apply(suiteOf("select: {ids: [dm-chat-baseline]}\npod: {nodeSelector: {absent: node}}"))
	u.await("a lab", func() bool { return len(u.labs()) > 0 })
	u.refused("helm uninstall clawqa -n $NS", "QALab "+u.name)
	u.sh("kubectl delete qasuites,qascenarios --all -n $NS && kubectl wait --for=delete qalabs --all -n $NS --timeout 10m")
	u.sh("helm uninstall clawqa -n $NS --wait && ./clawqa uninstall")
	u.expectNoOperator()
}
