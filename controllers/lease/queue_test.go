package lease

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"

	"github.com/clawqa/clawqa/qa/credential/leasestore"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/verdict"
)

func TestAnAccountHasOneHolderWhateverItsSourceNamespaceOrRole(t *testing.T) {
	d := newFixture(t, entry(operator, "main", bots(1, 2), tenant), entry(operator, "copy", bots(1, 2), "other"), envSecret("third", "swapped", bots(2, 9)))
	d.convex.Add(bots(8, 1))
	holder := d.ask("holder", pooled)
	d.handOver(holder)
	rivals := []RequestID{d.ask("other/copy", pooled), d.ask("third/swapped", "swapped"), d.ask("broker", brokered)}
	for _, rival := range rivals {
		d.expect(rival, "waits")
	}
	d.finish(holder)
	d.expect(rivals[0], "holds copy")
	d.expect(rivals[1], "waits")
	d.expect(rivals[2], "waits")
	d.finish(rivals[0])
	d.expect(rivals[1], "holds")
	d.expect(rivals[2], "holds")
}

func TestASecondLeaderWithAnOldViewBacksOut(t *testing.T) {
	for name, deleted := range map[string]int{"from the holder's lease": 0, "from its request, if its locks were deleted": 2} {
		t.Run(name, func(t *testing.T) {
			d := newFixture(t, envSecret(tenant, "a", bots(1, 2)), envSecret(tenant, "b", bots(2, 3)))
			old, err := d.newRound(d.ctx, d.snapshot())
			d.must(err)
			holder := d.ask("holder", "a")
			d.handOver(holder)
			for _, lock := range d.snapshot().Of(holder.Lab).Locks[:deleted] {
				d.delete(lock.Name)
			}
			late := d.ask("late", "b")
			_, err = d.serveOne(d.ctx, old, d.snapshot().Of(late.Lab), wait{})
			d.must(err)
			d.settle()
			d.expect(late, "waits", "held by lab holder")
			if locks := d.snapshot().Of(late.Lab).Locks; len(locks) > 0 {
				t.Errorf("the waiter keeps %d locks", len(locks))
			}
			d.finish(holder)
			d.expect(late, "holds b")
		})
	}
}

func TestWaitersAreServedInOrderAcrossRestartsAndWokenByTheRelease(t *testing.T) {
	d := newFixture(t, entry(operator, "only", bots(1, 2), tenant))
	var queue []RequestID
	for _, lab := range []string{"z", "m", "a", "q"} {
		queue = append(queue, d.ask(lab, pooled))
	}
	d.expect(queue[3], "only is held by lab z of QASuite/of-z", "2 ahead")
	for i, holder := range queue[:3] {
		d.restart(d.api)
		clear(d.woken)
		d.handOver(holder)
		d.finish(holder)
		if d.expect(queue[i+1], "holds"); !d.woken[queue[i+1].Lab] || len(d.wakeQueue) == 0 {
			t.Errorf("the release by %s woke nobody", holder.Lab)
		}
	}
}

func TestALaterRequestCannotStarveOneThatNeedsTwoAccounts(t *testing.T) {
	d := newFixture(t, envSecret(tenant, "left", bots(1, 8)), envSecret(tenant, "both", bots(1, 2)), envSecret(tenant, "right", bots(2, 9)))
	left := d.ask("left", "left")
	both, right := d.ask("both", "both"), d.ask("right", "right")
	d.expect(right, "kept for an earlier waiter")
	d.finish(left)
	d.expect(both, "holds")
}

func TestAWaiterLearnsOfAnotherTenantOnlyWhatAnAdministratorShared(t *testing.T) {
	d := newFixture(t, entry(operator, "shared", bots(1, 2), "first", "second"), envSecret("third", "guess", bots(1, 2)))
	d.ask("first/secret-project", pooled)
	got := []string{d.describe(d.ask("second/b", pooled)), d.describe(d.ask("third/c", "guess"))}
	want := []string{"waits: shared is held by a lab in namespace first", "waits: guess is held by a lab in another namespace; 1 ahead in the queue"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestANamespaceLeasesOnlyWhatNamesIt(t *testing.T) {
	d := newFixture(t, entry(operator, "theirs", bots(1, 2), "other", tenant+"-2"), entry(operator, "nobodys", bots(3, 4)), envSecret("other", "mine", bots(5, 6)))
	d.convex.Add(bots(7, 8))
	fromPool := d.ask("a", pooled)
	d.expect(d.ask("b", "mine"), verdict.ReasonCredentialUnavailable, "does not exist in namespace tenant")
	d.expect(d.ask("other/c", brokered), verdict.ReasonCredentialUnavailable, "--convex-namespaces")
	d.pass(2 * timings.Acquire)
	if got := d.describe(fromPool); !strings.HasPrefix(got, verdict.ReasonCredentialUnavailable) || strings.Contains(got, "theirs") {
		t.Errorf("the pool's answer is %q", got)
	}
	if calls, locks := d.convex.Calls("acquire"), len(d.snapshot().Locks); calls+locks > 0 {
		t.Errorf("%d calls to the broker and %d locks", calls, locks)
	}
}

func TestAnEmptyPoolFailsAtTheAcquireTimeoutButAQueueDoesNot(t *testing.T) {
	d := newFixture(t)
	first := d.ask("first", pooled)
	d.pass(timings.Acquire / 2)
	d.restart(d.api)
	d.pass(timings.Acquire / 2)
	d.expect(first, "waits", "the pool has no telegram credential")
	d.pass(timings.Acquire)
	d.expect(first, verdict.ReasonCredentialUnavailable, "gave up after 1m30s")

	holder := d.ask("holder", pooled)
	d.must(d.api.Create(d.ctx, entry(operator, "late", bots(1, 2), "*")))
	waiter := d.ask("waiter", pooled)
	d.pass(time.Hour)
	d.expect(holder, "holds late")
	d.expect(waiter, "waits")
}

func TestAnInvalidPayloadLocksNothingAndItsErrorNamesTheField(t *testing.T) {
	inPool, inSecret, huge := entry(operator, "broken", bots(1, 2), tenant), envSecret(tenant, "broken", bots(1, 2)), envSecret(tenant, "huge", bots(1, 2))
	inPool.Data["groupId"], inSecret.Data["OPENCLAW_QA_TELEGRAM_GROUP_ID"] = []byte("a-value"), []byte("a-value")
	huge.Data["OPENCLAW_QA_TELEGRAM_SUT_BOT_TOKEN"] = []byte(strings.Repeat("x", 1000<<10))
	d := newFixture(t, inPool, inSecret, huge)
	a, b := d.ask("a", pooled), d.ask("b", "broken")
	d.expect(a, "entry broken", "groupId")
	d.expect(b, verdict.ReasonCredentialInvalid, "OPENCLAW_QA_TELEGRAM_GROUP_ID")
	d.expect(d.ask("c", "huge"), verdict.ReasonCredentialInvalid, "larger than")
	if said := d.describe(a) + d.describe(b); strings.Contains(said, "a-value") || len(d.snapshot().Locks) > 0 {
		t.Errorf("%d leases, and: %s", len(d.snapshot().Locks), said)
	}
}

func TestARepeatedOrLateReleaseNeverFreesTheNextHolder(t *testing.T) {
	d := newFixture(t, entry(operator, "only", bots(1, 2), tenant))
	first, next := d.ask("first", pooled), d.ask("next", pooled)
	d.handOver(first)
	d.must(d.Prove(d.ctx, podOf(first).PodUID, "terminated"))
	stale := d.snapshot().Of(first.Lab)
	stale.Request.Phase = leasestore.Released
	d.finish(first)
	d.handOver(next)

	d.finish(first)
	if err := d.release(d.ctx, stale); !isConflict(err) {
		t.Errorf("a release from an old view gave %v", err)
	}
	if locks := d.snapshot().Of(next.Lab).Locks; len(locks) != 2 {
		t.Errorf("the next holder has %d locks", len(locks))
	}
}

func TestTheLeastRecentlyLeasedEntryGoesFirstAndDeletingOneFreesNothing(t *testing.T) {
	d := newFixture(t, entry(operator, "a", bots(1, 2), tenant), entry(operator, "b", bots(3, 4), tenant), entry(operator, "c", bots(5, 6), tenant))
	for i, want := range []string{"a", "b", "c", "a", "b"} {
		d.restart(d.api)
		id := d.ask(strings.Repeat("x", i+1), pooled)
		d.expect(id, "holds "+want)
		d.finish(id)
	}
	holder := d.ask("holder", pooled)
	for _, name := range []string{"a", "b", "c"} {
		d.delete(name)
	}
	d.must(d.api.Create(d.ctx, entry(operator, "renamed", bots(5, 6), tenant)))
	if given := d.handOver(holder); given.Fields["sutToken"] != bots(5, 6).Get("sutToken") {
		t.Error("the holder was not given the entry that it had leased")
	}
	d.expect(d.ask("waiter", pooled), "renamed is held by lab holder")
}

func TestTheHandOverIsOnRecordBeforeTheCredentialLeavesAndThePayloadThenGoes(t *testing.T) {
	d := newFixture(t, entry(operator, "only", bots(1, 2), tenant))
	id, calls := d.ask("lab", pooled), 0
	give := func(context.Context, labapi.Credential) error {
		lease := d.snapshot().Of(id.Lab)
		if !lease.Request.InUse() || !lease.Locks[0].InUse() || !lease.Locks[1].InUse() {
			t.Error("the credential left before its hand-over was stored")
		}
		if calls++; calls == 1 {
			return errors.New("the answer was lost")
		}
		return nil
	}
	for i := range 3 {
		if err := d.HandOver(d.ctx, id, podOf(id), give); (err != nil) != (i == 0) {
			t.Errorf("try %d: %v", i, err)
		}
	}
	if payload := d.snapshot().Of(id.Lab).Request.Payload; calls != 2 || payload != nil {
		t.Errorf("%d calls, and the request keeps %d fields", calls, len(payload))
	}
	if d.HandOver(d.ctx, id, leasestore.HandOver{PodUID: "another"}, give) == nil {
		t.Error("a second pod was accepted")
	}
}

func TestALeaseThatCannotBeReadStaysLocked(t *testing.T) {
	later := &corev1.Secret{Data: map[string][]byte{"format": []byte("2")}}
	later.Namespace, later.Name = operator, leasestore.LockName(kind, bots(1, 2).Accounts()[0])
	later.Labels = map[string]string{leasestore.LabelRecord: "lease"}
	d := newFixture(t, entry(operator, "only", bots(1, 2), tenant), later)
	id := d.ask("lab", pooled)
	d.pass(time.Hour)
	d.expect(id, "waits", "cannot read")
}
