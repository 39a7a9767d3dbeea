package leasestore

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func stored(name, recordType, number, record string) corev1.Secret {
	return corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{"clawqa.dev/ledger": recordType}},
		Data:       map[string][]byte{"format": []byte(number), "record": []byte(record)},
	}
}

// Clusters hold records like these. Never edit them to make this test pass.
func TestRecordsOfFormat1OpenAndAreWrittenBackUnchanged(t *testing.T) {
	const (
		holder   = `"holder":{"namespace":"qa","lab":"lab","uid":"u1","owner":"QASuite/s"}`
		at       = `"2026-01-02T03:04:05Z"`
		handOver = `"handOver":{"pod":"lab-gateway","podUID":"p1","node":"n1"}`
		state    = handOver + `,"quarantine":{"since":` + at + `,"reason":"silent"}`
		lock     = "clawqa-lease-bb603888e33b2f9f34c85dfc64fc3b12"
	)
	secrets := []corev1.Secret{
		stored("clawqa-claim-u1", "claim", "1", `{`+holder+`,"kind":"telegram","source":"convex","secretName":"own","ticket":3,"since":`+at+
			`,"phase":"Held","grant":2,"credential":"c","leases":["`+lock+`"],"payload":{"a":"b"},"unanswered":1,`+
			`"loan":{"credentialId":"r","ownerId":"o","token":"t","ttlMs":9},"failure":{"reason":"LeaseLost","message":"m"},`+state+`}`),
		stored(lock, "lease", "1", `{`+holder+`,"kind":"telegram","source":"convex","credential":"c","claim":"c1","grant":2,"since":`+at+
			`,"heartbeats":7,"heartbeatAt":`+at+`,`+handOver+`,"stopProof":"terminated"}`),
		stored("clawqa-override-u1", "override", "1", `{`+holder+`,"kind":"telegram","credential":"c",`+handOver+`,"by":"alice","reason":"off","at":`+at+`}`),
		stored("clawqa-usage-telegram", "usage", "1", `{"kind":"telegram","entries":{"c":{"turn":4,"at":`+at+`}}}`),
	}
	snapshot := Read(secrets)
	lease := snapshot.Of("u1")
	if !lease.Quarantined() || snapshot.Locks[LockName("telegram", "account")] == nil {
		t.Fatalf("the snapshot is %+v, and the lease's name %s", snapshot, LockName("telegram", "account"))
	}
	for i, record := range []Record{lease.Request, lease.Locks[0], snapshot.Overrides["u1"], snapshot.Usage["telegram"]} {
		written, err := Encode("", record)
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(secrets[i].Data, written.Data); diff != "" || written.Name != secrets[i].Name || len(written.OwnerReferences) > 0 {
			t.Errorf("%s is written as %s: %s", secrets[i].Name, written.Name, diff)
		}
	}
}

func TestARecordThatCannotBeReadIsNamedAndNeverQuoted(t *testing.T) {
	secrets := []corev1.Secret{stored("later", "lease", "2", `{}`), stored("damaged", "claim", "1", `{"ticket":marker}`), stored("other", "new", "1", `{}`)}
	if diff := cmp.Diff([]string{"later", "damaged", "other"}, Read(secrets).Unreadable); diff != "" {
		t.Error(diff)
	}
	if err := Decode(&secrets[1], &Request{}); err == nil || strings.Contains(err.Error(), "'m'") {
		t.Errorf("the error is %v", err)
	}
}

func TestOnlyAQuarantineCanBeOverridden(t *testing.T) {
	lease := &Lease{Locks: []*Lock{{}, {HandOverState: HandOverState{HandOver: &HandOver{PodUID: "p1"}}}}}
	if _, err := lease.Override("alice", "why", time.Now()); err == nil {
		t.Error("a lease in use was overridden")
	}
	lease.Locks[1].Quarantine = &Quarantine{}
	if override, err := lease.Override("alice", "why", time.Now()); err != nil || override.HandOver.PodUID != "p1" {
		t.Errorf("the override is %+v, %v", override, err)
	}
}

func TestNamespacesAdmitWholeNamesOnly(t *testing.T) {
	for text, want := range map[string]bool{"": false, "qa": true, "a, qa\r\nb": true, "qa-2,xqa": false, "*": true, "q*": false} {
		if got := ParseNamespaces(text).Admit("qa"); got != want {
			t.Errorf("%q admits qa: %v", text, got)
		}
	}
}
