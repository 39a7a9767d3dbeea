// Package capacity caps the number of labs in the cluster, and shares them fairly between the runs that want them.
package capacity

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/util/workqueue"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/controllers/children"
	"github.com/clawqa/clawqa/qa/verdict"
)

// Owner is a suite, or a scenario on its own.
type Owner struct {
	Kind string
	client.ObjectKey
}

// OwnerOf returns the owner of a run.
func OwnerOf(scope children.Scope) Owner {
	return Owner{Kind: scope.Owner.Kind, ObjectKey: client.ObjectKey{Namespace: scope.Namespace, Name: scope.Owner.Name}}
}

// Counts says whether a lab counts against the cap. One that only fetches a repository, that is kept or quarantined, or
// that its cluster does not start, does not: another run's lab may well start in its place.
func Counts(lab *v1alpha1.QALab) bool {
	heldUp := lab.Status.Phase == v1alpha1.LabPending && slices.Contains(notStarting, lab.Status.Reason)
	return !lab.Spec.FetchOnly && !lab.Status.Phase.AtRest() && !heldUp
}

var notStarting = []string{
	corev1.PodReasonUnschedulable, verdict.ReasonWaitingForQuota, verdict.ReasonAdmissionRefused, verdict.ReasonImageUnavailable, verdict.ReasonContainerStuck,
}

// Cap holds nothing worth keeping: a new manager counts the labs that exist, and the runs ask again.
type Cap struct {
	// Max is the most labs at once; zero means any number.
	Max int

	cache  client.Reader
	clock  clock.PassiveClock
	mutex  sync.Mutex
	claims map[Owner]*claim
	queues map[string]workqueue.TypedInterface[reconcile.Request]
}

// New returns a cap that counts the labs in a cache.
func New(maxLabs int, cache client.Reader, now clock.PassiveClock) *Cap {
	return &Cap{
		Max: maxLabs, cache: cache, clock: now,
		claims: map[Owner]*claim{}, queues: map[string]workqueue.TypedInterface[reconcile.Request]{},
	}
}

// Wakes is the source through which the owners of a kind learn that they may open a lab.
func (c *Cap) Wakes(kind string) source.Source {
	return source.Func(func(_ context.Context, queue workqueue.TypedRateLimitingInterface[reconcile.Request]) error {
		c.mutex.Lock()
		defer c.mutex.Unlock()
		c.queues[kind] = queue
		return nil
	})
}

// Claim returns how many labs a run may have, given how many it has and wants. Any more than it has are set aside
// for it until it claims again. If that is fewer than it has, it should retire labs as they fall idle.
func (c *Cap) Claim(ctx context.Context, owner Owner, held, wanted int) (allowed int, err error) {
	if c.Max == 0 {
		return wanted, nil
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	mine := c.claims[owner]
	switch {
	case wanted == 0 && mine == nil:
		return 0, nil
	case wanted == 0:
		delete(c.claims, owner)
		return 0, c.review(ctx)
	case mine == nil || (mine.held == 0) != (held == 0):
		mine = &claim{since: c.clock.Now()}
		c.claims[owner] = mine
	}
	mine.held, mine.wanted = held, wanted
	shares, free, err := c.survey(ctx)
	if err != nil {
		return 0, err
	}
	if allowed = min(shares[mine], held+free); allowed > held {
		if held == 0 {
			mine.since = c.clock.Now()
		}
		mine.held, free = allowed, free-(allowed-held)
	}
	c.wake(shares, free)
	return allowed, nil
}

// Withdraw drops the claim of an owner that is being deleted. Its labs count until they have gone.
func (c *Cap) Withdraw(ctx context.Context, owner Owner) error {
	_, err := c.Claim(ctx, owner, 0, 0)
	return err
}

// Review wakes the runs that may open a lab, now that one has gone.
func (c *Cap) Review(ctx context.Context) error {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.review(ctx)
}

// Starves says whether a run wants a lab and has none.
func (c *Cap) Starves(owner Owner) bool {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.claims[owner] != nil && c.claims[owner].held == 0
}

func (c *Cap) review(ctx context.Context) error {
	if len(c.claims) == 0 {
		return nil
	}
	shares, free, err := c.survey(ctx)
	c.wake(shares, free)
	return err
}

// survey takes the larger of the cache's count and each run's own, since the cache shows a new lab late.
func (c *Cap) survey(ctx context.Context) (shares map[*claim]int, free int, err error) {
	var labs v1alpha1.QALabList
	if err := c.cache.List(ctx, &labs, client.UnsafeDisableDeepCopy); err != nil {
		return nil, 0, fmt.Errorf("count the labs: %w", err)
	}
	held := map[Owner]int{}
	for i := range labs.Items {
		if lab := &labs.Items[i]; Counts(lab) {
			scope, _ := children.ScopeOf(lab)
			held[OwnerOf(scope)]++
		}
	}
	for owner, claim := range c.claims {
		held[owner] = max(held[owner], claim.held)
	}
	free = c.Max
	for _, count := range held {
		free -= count
	}
	return deal(slices.Collect(maps.Values(c.claims)), c.Max, c.clock.Now()), max(free, 0), nil
}

func (c *Cap) wake(shares map[*claim]int, free int) {
	for owner, claim := range c.claims {
		if queue := c.queues[owner.Kind]; free > 0 && shares[claim] > claim.held && queue != nil {
			queue.Add(reconcile.Request{NamespacedName: owner.ObjectKey})
		}
	}
}
