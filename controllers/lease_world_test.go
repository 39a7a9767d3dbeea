//go:build envtest

package controllers_test

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/internal/testing/brokertest"
	"github.com/clawqa/clawqa/internal/testing/credentialtest"
	"github.com/clawqa/clawqa/qa/credential"
	"github.com/clawqa/clawqa/qa/credential/leasestore"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/report/artifact"
)

// canary is the one credential of these tests. Each of its secret values is a marker.
var canary = credentialtest.New("telegram", 1, 2)

// managerLog has what all the managers have logged.
var managerLog lockedBuffer

type lockedBuffer struct {
	sync.Mutex
	bytes.Buffer
}

func (b *lockedBuffer) Write(data []byte) (int, error) {
	b.Lock()
	defer b.Unlock()
	return b.Buffer.Write(data)
}

// withOwnOperatorNamespace moves the manager to a new namespace, with the rights of config/default.
func (w *world) withOwnOperatorNamespace() *world {
	w.t.Helper()
	w.node.name, w.options.Namespace = "node-1", w.namespace+"-operator"
	w.must(admin.Create(w.ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: w.options.Namespace}}))
	for _, right := range []client.Object{&rbacv1.Role{}, &rbacv1.RoleBinding{}} {
		w.must(admin.Get(w.ctx, client.ObjectKey{Namespace: "clawqa-system", Name: "clawqa-manager"}, right))
		right.SetNamespace(w.options.Namespace)
		right.SetResourceVersion("")
		w.must(admin.Create(w.ctx, right))
	}
	return w
}

// newLeaseWorld has a pool of one.
func newLeaseWorld(t *testing.T) *world {
	t.Helper()
	w := newWorld(t).withOwnOperatorNamespace()
	entry := leasestore.Entry{Name: "bots", Kind: canary.Kind(), Namespaces: leasestore.Namespaces{w.namespace}}.Secret(w.options.Namespace)
	entry.Data = canary.Fields()
	w.must(admin.Create(w.ctx, entry))
	return w
}

// hurry shortens the waits of a test in which something never comes.
func (w *world) hurry() *world {
	w.options.Limits.Silence, w.options.Limits.Stage, w.options.Leases.Heartbeat = time.Second, 3*time.Second, 500*time.Millisecond
	return w
}

func (w *world) useBroker() *brokertest.Broker {
	broker := brokertest.New(time.Now)
	w.options.Leases.Broker, w.options.Leases.BrokerNamespaces = broker.Client(), leasestore.Namespaces{w.namespace}
	return broker
}

func leased(source string, ids ...string) v1alpha1.QASuiteSpec {
	spec := specOf(ids...)
	spec.Credentials = &v1alpha1.Credentials{Source: source, Kind: canary.Kind()}
	if source == leasestore.SourceSecret {
		spec.Credentials.SecretRef = &v1alpha1.LocalReference{Name: "own"}
	}
	return spec
}

func (w *world) ownSecret(of credential.Credential) *corev1.Secret {
	return &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: w.namespace, Name: "own"}, Data: credentialtest.Env(of)}
}

// rival applies another suite that wants the pool's credential.
func (w *world) rival(name string) (status func() v1alpha1.RunStatus) {
	w.t.Helper()
	w.must(admin.Create(w.ctx, &v1alpha1.QASuite{ObjectMeta: metav1.ObjectMeta{Namespace: w.namespace, Name: name}, Spec: leased(leasestore.SourcePool, name)}))
	return func() v1alpha1.RunStatus {
		var suite v1alpha1.QASuite
		w.must(admin.Get(w.ctx, w.key(name), &suite))
		return suite.Status.RunStatus
	}
}

func (w *world) awaitMessage(status func() v1alpha1.RunStatus, words string) {
	w.t.Helper()
	w.await("the message "+words, func() bool {
		ready := meta.FindStatusCondition(status().Conditions, v1alpha1.ConditionReady)
		return ready != nil && strings.Contains(ready.Message, words)
	})
}

// take and giveUp follow who really has each account, whatever the records say.
func (w *world) take(lab string, given labapi.Credential) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	account := given.Fields["sutToken"]
	if other := w.holders[account]; other != "" {
		w.t.Errorf("lab %s was given the credential that lab %s has", lab, other)
	}
	w.holders[account] = lab
}

func (w *world) giveUp(lab string) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	maps.DeleteFunc(w.holders, func(_, holder string) bool { return holder == lab })
}

func (w *world) snapshot() *leasestore.Snapshot {
	w.t.Helper()
	var list corev1.SecretList
	w.must(admin.List(w.ctx, &list, client.InNamespace(w.options.Namespace), client.HasLabels{leasestore.LabelRecord}))
	return leasestore.Read(list.Items)
}

// leaseOf returns nil if the lab has no records.
func (w *world) leaseOf(lab string) *leasestore.Lease {
	tenures := w.snapshot().Leases
	if i := slices.IndexFunc(tenures, func(t *leasestore.Lease) bool { return t.Holder.Lab == lab }); i >= 0 {
		return tenures[i]
	}
	return nil
}

func (w *world) expectNoLease() {
	w.t.Helper()
	for _, lease := range w.snapshot().Leases {
		w.t.Errorf("lab %s still has a request or a lease", lease.Holder.Lab)
	}
}

// expectHeartbeats waits for two more of them.
func (w *world) expectHeartbeats(lab string) {
	w.t.Helper()
	beats := func() int64 {
		lease := w.leaseOf(lab)
		if lease == nil || len(lease.Locks) == 0 {
			w.t.Fatalf("lab %s has no lease", lab)
		}
		return lease.Locks[0].Heartbeats
	}
	before := beats()
	w.await("heartbeats", func() bool { return beats() >= before+2 })
}

func (w *world) vouchFor(lab string) {
	w.t.Helper()
	w.giveUp(lab)
	override, err := w.leaseOf(lab).Override("alice", "the node is powered off", time.Now())
	w.must(err)
	secret, err := leasestore.Encode(w.options.Namespace, override)
	w.must(err)
	w.must(admin.Create(w.ctx, secret))
}

func (w *world) awaitLab(name string, phase v1alpha1.LabPhase) *v1alpha1.QALab {
	w.t.Helper()
	var lab *v1alpha1.QALab
	w.await(fmt.Sprintf("lab %s to be %s", name, phase), func() bool {
		lab = &v1alpha1.QALab{}
		return admin.Get(w.ctx, w.key(name), lab) == nil && lab.Status.Phase == phase
	})
	return lab
}

func (w *world) awaitNothingLeft() {
	w.t.Helper()
	w.await("the labs and their objects to go", func() bool { return len(w.leftovers()) == 0 })
}

func (w *world) patch(object client.Object, name, patch string) {
	w.t.Helper()
	object.SetNamespace(w.namespace)
	object.SetName(name)
	w.must(admin.Patch(w.ctx, object, client.RawPatch(types.MergePatchType, []byte(patch))))
}

func (w *world) retryTeardown(lab, token string) {
	w.t.Helper()
	w.patch(&v1alpha1.QALab{}, lab, fmt.Sprintf(`{"metadata":{"annotations":{%q:%q}}}`, v1alpha1.AnnotationRetryTeardown, token))
}

func (w *world) stagesOf(lab string) []labapi.Stage {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return slices.Clone(w.stages[lab])
}

// expectNoLeak searches everything but Secrets' data that the operator has written so far.
func (w *world) expectNoLeak() {
	w.t.Helper()
	places, parts := map[string]string{}, &corev1.ConfigMapList{}
	for _, list := range []client.ObjectList{&v1alpha1.QASuiteList{}, &v1alpha1.QAScenarioList{}, &v1alpha1.QALabList{}, &corev1.PodList{}, &corev1.EventList{}, parts} {
		w.must(admin.List(w.ctx, list, client.InNamespace(w.namespace)))
		data, err := json.Marshal(list)
		w.must(err)
		places[fmt.Sprintf("%T", list)] = string(data)
	}
	var records, labKeys corev1.SecretList
	w.must(admin.List(w.ctx, &records, client.InNamespace(w.options.Namespace)))
	for _, record := range records.Items {
		places["the metadata of "+record.Name] = record.ObjectMeta.String()
	}
	w.must(admin.List(w.ctx, &labKeys, client.InNamespace(w.namespace), client.HasLabels{v1alpha1.LabelLab}))
	for _, keys := range labKeys.Items {
		places[keys.Name] = fmt.Sprintf("%s", keys.Data)
	}
	files, err := artifact.Join(parts.Items)
	w.must(err)
	gathered, err := metrics.Registry.Gather()
	w.must(err)
	managerLog.Lock()
	places["artifacts"], places["metrics"], places["logs"] = fmt.Sprintf("%s", files), fmt.Sprint(gathered), managerLog.String()
	managerLog.Unlock()

	for _, secret := range append(canary.SecretValues(), brokertest.CISecret) {
		for place, text := range places {
			if strings.Contains(text, secret) || strings.Contains(text, base64.RawStdEncoding.EncodeToString([]byte(secret))) {
				w.t.Errorf("a secret is in %s", place)
			}
		}
	}
}
