package convex_test

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/clawqa/clawqa/internal/testing/credentialtest"
	"github.com/clawqa/clawqa/qa/credential"
	"github.com/clawqa/clawqa/qa/credential/convex"
)

func TestAdminCalls(t *testing.T) {
	w := newWorld(t)
	ctx, added := t.Context(), credentialtest.New("buzz", 1, 2)
	_, err := w.client.Add(ctx, added, "")
	expect(t, "add as ci", err, "AUTH_ROLE_MISMATCH")
	row, err := w.admin.Add(ctx, added, "staging")
	expect(t, "add", err, "ok")
	w.Add(credentialtest.New("slack", 1, 2))
	w.pass(time.Second)
	handle := w.acquire("buzz", "lab").Handle

	const start = 1_800_000_000_000
	rows, err := w.admin.List(ctx, convex.ListOptions{Kind: "buzz", Payloads: true})
	if diff := cmp.Diff([]convex.Row{{
		CredentialID: row.CredentialID, Kind: "buzz", Note: "staging", Status: "active",
		CreatedAtMs: start, UpdatedAtMs: start + 1000, LastLeasedAtMs: start + 1000, Payload: credential.Hide(string(added.JSON())),
		Lease: &convex.RowLease{OwnerID: "lab", ActorRole: "ci", AcquiredAtMs: start + 1000, HeartbeatAtMs: start + 1000, ExpiresAtMs: start + 1_201_000},
	}}, rows); err != nil || diff != "" {
		t.Errorf("list: %v (-want +got):\n%s", err, diff)
	}

	_, err = w.admin.Remove(ctx, row.CredentialID)
	expect(t, "remove while leased", err, "LEASE_ACTIVE")
	expect(t, "release", w.client.Release(ctx, handle), "ok")
	for _, want := range []bool{true, false} {
		if changed, err := w.admin.Remove(ctx, row.CredentialID); err != nil || changed != want {
			t.Errorf("remove: got %t, %v; want %t", changed, err, want)
		}
	}
	_, err = w.admin.Remove(ctx, "unknown")
	expect(t, "remove an unknown row", err, "CREDENTIAL_NOT_FOUND")
	_, err = w.client.Acquire(ctx, "buzz", "lab")
	expect(t, "acquire a disabled row", err, "POOL_EXHAUSTED")
	if rows, err := w.admin.List(ctx, convex.ListOptions{OnlyActive: true}); err != nil || len(rows) != 1 || rows[0].Payload.Reveal() != "" {
		t.Errorf("want the Slack row with no payload, got %+v, %v", rows, err)
	}
}

func TestListAsksForAsManyAsTheBrokerGives(t *testing.T) {
	w := newWorld(t)
	for range convex.MaxListed + 1 {
		w.AddJSON("other", []byte(`{}`))
	}
	if rows, err := w.admin.List(t.Context(), convex.ListOptions{}); err != nil || len(rows) != convex.MaxListed {
		t.Errorf("got %d rows, %v", len(rows), err)
	}
}

func TestABareOKIsNotAnAdminsSuccess(t *testing.T) {
	client := answering(t, 200, `{"status":"ok"}`)
	_, err := client.List(t.Context(), convex.ListOptions{})
	expect(t, "list", err, "final")
	_, err = client.Add(t.Context(), credentialtest.New("slack", 1, 2), "")
	expect(t, "add", err, "final")
	_, err = client.Remove(t.Context(), "id")
	expect(t, "remove", err, "final")
}
