//go:build envtest

package cli

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"github.com/clawqa/clawqa/internal/testing/credentialtest"
	"github.com/clawqa/clawqa/qa/credential"
	"github.com/clawqa/clawqa/qa/credential/convex"
	"github.com/clawqa/clawqa/qa/credential/leasestore"
)

// poolWorld is an operator's namespace on a real API server, where the test plays the manager.
type poolWorld struct {
	credentialPool
	t          *testing.T
	kubeconfig string
	positions  int64
}

func TestCredentialsOnACluster(t *testing.T) {
	t.Setenv(convex.EnvSiteURL, "")
	env := &envtest.Environment{CRDDirectoryPaths: []string{"../../config/crd/bases"}, ErrorIfCRDPathMissing: true}
	config, err := env.Start()
	if err != nil {
		t.Fatalf("start the API server (run `make test-envtest`): %v", err)
	}
	t.Cleanup(func() { _ = env.Stop() })
	config.QPS = -1
	admin, err := client.New(config, client.Options{})
	mustWork(t, err)
	user, err := env.AddUser(envtest.User{Name: "alice@example.com"}, nil)
	mustWork(t, err)
	data, err := user.KubeConfig()
	mustWork(t, err)
	kubeconfig := filepath.Join(t.TempDir(), "kubeconfig")
	mustWork(t, os.WriteFile(kubeconfig, data, 0o600))

	// Alice has only the rights that docs/credentials.md asks for.
	alice := []rbacv1.Subject{{Kind: rbacv1.UserKind, Name: "alice@example.com"}}
	named := func(namespace, name string) metav1.ObjectMeta {
		return metav1.ObjectMeta{Namespace: namespace, Name: name}
	}
	(&poolWorld{credentialPool: credentialPool{client: admin}, t: t}).create(
		&corev1.Namespace{ObjectMeta: named("", "qa")},
		&rbacv1.ClusterRole{ObjectMeta: named("", "pool"), Rules: []rbacv1.PolicyRule{
			{APIGroups: []string{""}, Resources: []string{"secrets"}, Verbs: []string{"list", "create", "delete"}}}},
		&rbacv1.ClusterRole{ObjectMeta: named("", "namespaces"), Rules: []rbacv1.PolicyRule{
			{APIGroups: []string{""}, Resources: []string{"namespaces"}, Verbs: []string{"get"}}}},
		&rbacv1.ClusterRoleBinding{ObjectMeta: named("", "alice"), Subjects: alice, RoleRef: rbacv1.RoleRef{Kind: "ClusterRole", Name: "namespaces"}})
	alicesClient, err := client.New(user.Config(), client.Options{})
	mustWork(t, err)

	for name, test := range map[string]func(*poolWorld){
		"add": testAdd, "list": testList, "remove": testRemove, "release": testRelease, "doctor": testDoctor,
	} {
		t.Run(name, func(t *testing.T) {
			w := &poolWorld{credentialPool: credentialPool{admin, strings.ToLower(name)}, t: t, kubeconfig: kubeconfig}
			w.create(&corev1.Namespace{ObjectMeta: named("", w.namespace)},
				&rbacv1.RoleBinding{ObjectMeta: named(w.namespace, "alice"), Subjects: alice, RoleRef: rbacv1.RoleRef{Kind: "ClusterRole", Name: "pool"}})
			mustWork(t, wait.PollUntilContextTimeout(t.Context(), 20*time.Millisecond, time.Minute, true, func(ctx context.Context) (bool, error) {
				return alicesClient.List(ctx, &corev1.SecretList{}, client.InNamespace(w.namespace)) == nil, nil
			}))
			test(w)
		})
	}
}

func mustWork(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (w *poolWorld) create(objects ...client.Object) {
	w.t.Helper()
	for _, object := range objects {
		mustWork(w.t, w.client.Create(w.t.Context(), object))
	}
}

func (w *poolWorld) run(stdin string, args ...string) credentialsRun {
	w.t.Helper()
	return runCredentials(w.t, stdin, append([]string{args[0], "--kubeconfig", w.kubeconfig, "--operator-namespace", w.namespace}, args[1:]...)...)
}

func (w *poolWorld) add(name string, driver, sut int, namespaces string) credentialsRun {
	w.t.Helper()
	return w.run(telegramJSON(driver, sut), "add", name, "--kind", "telegram", "--namespaces", namespaces)
}

func (w *poolWorld) store(record leasestore.Record) *corev1.Secret {
	w.t.Helper()
	secret, err := leasestore.Encode(w.namespace, record)
	mustWork(w.t, err)
	w.create(secret)
	return secret
}

func (w *poolWorld) request(lab, source string) *leasestore.Request {
	w.positions++
	return &leasestore.Request{
		Holder: leasestore.Holder{Namespace: "qa", Lab: lab, UID: types.UID("uid-" + lab), Owner: "QASuite/nightly"},
		Kind:   "telegram", Source: source, Position: w.positions, Since: time.Now().Add(-3 * time.Hour), Phase: leasestore.Waiting,
	}
}

// hold records that a lab has had the accounts driver and driver+1 for five hours, and returns the records.
func (w *poolWorld) hold(lab, source, name string, driver int, quarantined bool) (records []*corev1.Secret) {
	request := w.request(lab, source)
	request.Phase, request.Credential, request.Broker = leasestore.Held, name, &leasestore.BrokerLease{Token: "canary"}
	request.HandOver = &leasestore.HandOver{Pod: lab + "-gateway", PodUID: "pod-uid", Node: "node-7"}
	if quarantined {
		request.Quarantine = &leasestore.Quarantine{Since: time.Now().Add(-4 * time.Hour), Reason: "the node is unreachable"}
	}
	for _, account := range credentialtest.New("telegram", driver, driver+1).Accounts() {
		request.LockNames = append(request.LockNames, leasestore.LockName("telegram", account))
		records = append(records, w.store(&leasestore.Lock{
			Stored: leasestore.Stored{Name: leasestore.LockName("telegram", account)}, Holder: request.Holder, Kind: "telegram", Source: source,
			Credential: name, Since: time.Now().Add(-5 * time.Hour), HeartbeatAt: time.Now(), HandOverState: request.HandOverState,
		}))
	}
	return append(records, w.store(request))
}

func testAdd(w *poolWorld) {
	want := credentialtest.New("telegram", 1, 2)
	text := "\uFEFF# bots\r\n"
	for key, value := range credentialtest.Env(want) {
		text += "export " + key + "=" + string(value) + "\r\n"
	}
	file := filepath.Join(w.t.TempDir(), ".env")
	mustWork(w.t, os.WriteFile(file, []byte(text), 0o600))
	w.run("", "add", "bots", "--kind", "telegram", "-f", file, "--namespaces", "qa, ci", "--namespaces", "dev").succeeds("Added bots").without("warning")
	w.add("bots", 3, 4, "qa").fails("already has a Secret bots")

	entries, err := w.entries(w.t.Context())
	if err != nil || len(entries) != 1 {
		w.t.Fatalf("got %d entries, %v", len(entries), err)
	}
	got, err := credential.FromFields(entries[0].Labels["clawqa.dev/credential-kind"], entries[0].Data)
	if namespaces := entries[0].Annotations["clawqa.dev/namespaces"]; err != nil || !got.Equal(want) || namespaces != "qa,ci,dev" {
		w.t.Errorf("stored another credential, for %q: %v", namespaces, err)
	}
	w.add("swapped", 2, 3, "qa").succeeds("warning: it shares an account with pool/bots")
	w.run("", "list", "--operator-namespace", "typo").fails("no namespace typo")
	w.run("", "list", "--operator-namespace", "qa").fails("forbidden")
}

func testList(w *poolWorld) {
	w.run("", "list").succeeds("The pool is empty")
	w.add("busy", 1, 2, "qa").succeeds()
	w.add("copy", 2, 11, "qa").succeeds()
	w.add("free", 3, 4, "other").succeeds()
	w.add("stuck", 5, 6, "*").succeeds()
	w.create(leasestore.Entry{Name: "broken", Kind: "slack", Fields: map[string]string{"channelId": "canary"}}.Secret(w.namespace))
	w.hold("lab-a", "pool", "busy", 1, false)
	w.hold("lab-b", "pool", "stuck", 5, true)
	w.hold("lab-c", "secret", "own-bots", 7, false)
	w.store(w.request("lab-z", "pool"))
	w.store(w.request("lab-y", "pool"))
	w.run("", "list").succeeds(
		"^broken slack pool Invalid ",
		"^busy telegram pool Leased qa/lab-a 5h 2 qa ",
		"^copy telegram pool Leased qa/lab-a 5h 2 qa ",
		"^free telegram pool Free - - 0 other ",
		`^stuck telegram pool Quarantined qa/lab-b 5h 2 \* `,
		"^own-bots telegram secret Leased qa/lab-c 5h 0 ",
		"^qa/lab-z QASuite/nightly telegram pool 3h\nqa/lab-y ",
		"^stuck qa/lab-b lab-b-gateway node-7 4h the node is unreachable$")
}

func testRemove(w *poolWorld) {
	for i, name := range []string{"busy", "stuck", "edited", "free", "blocked"} {
		w.add(name, 2*i+1, 2*i+2, "qa").succeeds()
	}
	for _, lease := range w.hold("lab-a", "secret", "a-copy", 1, false)[:2] {
		mustWork(w.t, w.client.Delete(w.t.Context(), lease)) // The claim alone still withholds the accounts.
	}
	w.hold("lab-b", "pool", "stuck", 3, true)
	w.hold("lab-c", "pool", "edited", 11, false)
	w.create(&corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: w.namespace, Name: "root-key"}}, &corev1.Secret{ObjectMeta: metav1.ObjectMeta{
		Namespace: w.namespace, Labels: map[string]string{leasestore.LabelRecord: "lease"},
		Name: leasestore.LockName("telegram", credentialtest.New("telegram", 9, 10).Accounts()[0]),
	}})
	w.run("", "remove", "busy").fails("leased by qa/lab-a")
	w.run("", "remove", "stuck").fails("quarantined")
	w.run("", "remove", "edited").fails("leased by qa/lab-c")
	w.run("", "remove", "blocked").fails("cannot be read")
	w.run("", "remove", "root-key").fails("no entry")
	w.run("", "remove", "free").succeeds("Removed free")
	w.run("", "list").succeeds("^busy ", "^stuck ", "^edited ", "^blocked telegram pool Blocked").without("free ")
}

func testRelease(w *poolWorld) {
	overrides := func() map[types.UID]*leasestore.Override {
		snapshot, err := w.snapshot(w.t.Context())
		mustWork(w.t, err)
		return snapshot.Overrides
	}
	w.hold("lab-a", "pool", "busy", 1, false)
	records := w.hold("lab-b", "secret", "bots", 3, true)
	w.hold("lab-c", "pool", "bots", 5, true)
	w.hold("lab-d", "convex", credential.Fingerprint("row0001"), 7, true)
	w.run("", "release", "busy", "--yes", "--reason", "r").fails("not quarantined")
	w.run("", "release", "nothing", "--yes", "--reason", "r").fails("no lease")
	w.run("", "release", "bots", "--yes", "--reason", "r").fails("several", "qa/lab-b", "qa/lab-c")
	w.run("", "release", "row0001", "--yes").fails("lab-d-gateway", "--reason")
	for _, answer := range []string{"", "\n", "y\n", "no\nyes\n"} {
		w.run(answer, "release", "qa/lab-b", "--reason", "r").fails("you vouch", "qa/lab-b-gateway", "node-7", "not confirmed")
	}
	if len(overrides()) != 0 {
		w.t.Fatalf("a refused release was recorded: %v", overrides())
	}

	before := time.Now()
	w.run("yes\r\n", "release", "qa/lab-b", "--reason", "node-7 is off", "--timeout", "10ms").fails("Recorded", "has not freed").without("Released.")
	got := overrides()["uid-lab-b"]
	if got == nil || len(overrides()) != 1 || got.By != "alice@example.com" || got.Reason != "node-7 is off" || got.At.Before(before) || got.HandOver.PodUID != "pod-uid" {
		w.t.Fatalf("recorded %+v", got)
	}
	w.run("", "release", "secret/bots", "--yes", "--reason", "again", "--timeout", "10ms").fails("recorded already")
	for _, record := range records {
		mustWork(w.t, w.client.Delete(w.t.Context(), record)) // They must all still be there: only the manager frees.
	}
	w.run("", "list").succeeds(`^bots qa/lab-b alice@example.com \d{4}-\S+Z node-7 is off$`)

	records = w.hold("lab-e", "pool", "last", 9, true)
	managed := make(chan error, 1)
	go func() {
		err := wait.PollUntilContextCancel(w.t.Context(), 20*time.Millisecond, true, func(ctx context.Context) (bool, error) {
			snapshot, err := w.snapshot(ctx)
			return err == nil && snapshot.Overrides["uid-lab-e"] != nil, err
		})
		for i := 0; err == nil && i < len(records); i++ {
			err = w.client.Delete(w.t.Context(), records[i])
		}
		managed <- err
	}()
	if !w.run("", "release", "last", "--yes", "--reason", "checked").succeeds(`Released\.`).failed {
		mustWork(w.t, <-managed)
	}
}

func testDoctor(w *poolWorld) {
	w.run("", "doctor").succeeds("^warning .*empty")
	w.add("good", 1, 2, "qa,later").succeeds()
	w.hold("lab-a", "pool", "good", 1, false)
	w.run("", "doctor").succeeds("^ok pool/good", `^warning pool/good .*\[later\]`)

	startBroker(w.t).Add(credentialtest.New("telegram", 2, 11))
	w.run("", "doctor").fails("^problem convex/row0001 shares an account with pool/good", "found: 1$")

	w.add("nowhere", 3, 4, "typo").succeeds()
	w.add("twin", 1, 11, "qa").succeeds()
	w.create(leasestore.Entry{Name: "broken", Kind: "slack", Fields: map[string]string{"channelId": "canary"}}.Secret(w.namespace),
		leasestore.Entry{Name: "odd", Kind: "irc", Namespaces: leasestore.Namespaces{"*"}}.Secret(w.namespace),
		&corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: w.namespace, Name: "junk", Labels: map[string]string{leasestore.LabelRecord: "lease"}}})
	w.hold("lab-b", "secret", "stuck", 5, true)
	w.store(&leasestore.Lock{Stored: leasestore.Stored{Name: "old"}, Kind: "slack", Source: "pool", Credential: "silent", Since: time.Now().Add(-time.Hour)})
	w.run("", "doctor", "--source", "pool").fails(
		"^problem pool/broken: .*channelId must be", "^problem pool/broken: .*no namespace", "^problem pool/nowhere: none of its namespaces",
		"^problem pool/odd: unknown kind", "^warning pool/odd .*every namespace", "^problem pool/twin shares an account with pool/good",
		"^problem the Secret junk", "^problem secret/stuck is quarantined", "^problem pool/silent has had no heartbeat", "found: 8$")
}
