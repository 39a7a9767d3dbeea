package suite

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/controllers/children"
)

// roster holds each suite's scenarios in their order, as the watch and the suite's own writes last showed them.
// Listing the cache would copy them all for each reconcile, and could show an attempt's lab as idle just after it was bound.
// The members are the cache's own objects, so they are replaced and never changed. Its zero value is empty.
type roster struct {
	mutex   sync.Mutex
	bySuite map[types.UID][]*children.Member
	byUID   map[types.UID]*children.Member
}

func inOrder(a, b *children.Member) int {
	return cmp.Or(cmp.Compare(a.Scope.Run, b.Scope.Run), cmp.Compare(a.Position, b.Position), cmp.Compare(a.Object.UID, b.Object.UID))
}

// of returns the scenarios of all of a suite's runs, the earliest run first.
func (r *roster) of(suite types.UID) []*children.Member {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return slices.Clone(r.bySuite[suite])
}

// put says whether the member is news. One that is only to be replaced stays out if it has gone meanwhile.
func (r *roster) put(member *children.Member, onlyReplace bool) (news bool) {
	if member == nil {
		return false
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	known := r.byUID[member.Object.UID]
	if known == nil && onlyReplace ||
		known != nil && (known.Object.ResourceVersion == member.Object.ResourceVersion || children.Older(member.Object.ResourceVersion, known.Object.ResourceVersion)) {
		return false
	}
	suite := member.Scope.Owner.UID
	i, there := slices.BinarySearchFunc(r.bySuite[suite], member, inOrder)
	if there {
		r.bySuite[suite][i], r.byUID[member.Object.UID] = member, member
		return true
	}
	r.drop(member.Object.UID)
	if member.Scope.Owner.Kind == children.KindSuite {
		if r.byUID == nil {
			r.bySuite, r.byUID = map[types.UID][]*children.Member{}, map[types.UID]*children.Member{}
		}
		i, _ = slices.BinarySearchFunc(r.bySuite[suite], member, inOrder)
		r.bySuite[suite], r.byUID[member.Object.UID] = slices.Insert(r.bySuite[suite], i, member), member
	}
	return true
}

func (r *roster) remove(scenario types.UID) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.drop(scenario)
}

func (r *roster) drop(scenario types.UID) {
	known := r.byUID[scenario]
	if known == nil {
		return
	}
	delete(r.byUID, scenario)
	suite := known.Scope.Owner.UID
	i, _ := slices.BinarySearchFunc(r.bySuite[suite], known, inOrder)
	if r.bySuite[suite] = slices.Delete(r.bySuite[suite], i, i+1); len(r.bySuite[suite]) == 0 {
		delete(r.bySuite, suite)
	}
}

// watch keeps the roster up to date, and wakes a suite for news of its scenarios.
func (r *roster) watch() handler.EventHandler {
	type queue = workqueue.TypedRateLimitingInterface[reconcile.Request]
	wake := func(q queue, scenarios ...client.Object) {
		for _, scenario := range scenarios {
			if scope, _ := children.ScopeOf(scenario); scope.Owner.Kind == children.KindSuite {
				q.Add(reconcile.Request{NamespacedName: client.ObjectKey{Namespace: scope.Namespace, Name: scope.Owner.Name}})
			}
		}
	}
	return handler.Funcs{
		CreateFunc: func(_ context.Context, e event.CreateEvent, q queue) {
			r.put(children.MemberOf(e.Object.(*v1alpha1.QAScenario)), false)
			wake(q, e.Object)
		},
		UpdateFunc: func(_ context.Context, e event.UpdateEvent, q queue) {
			// After a gap in the watch, an update may stand for a deletion and a new object of that name.
			if e.ObjectOld.GetUID() != e.ObjectNew.GetUID() {
				r.remove(e.ObjectOld.GetUID())
			}
			if r.put(children.MemberOf(e.ObjectNew.(*v1alpha1.QAScenario)), false) {
				wake(q, e.ObjectOld, e.ObjectNew)
			}
		},
		DeleteFunc: func(_ context.Context, e event.DeleteEvent, q queue) {
			r.remove(e.Object.GetUID())
			wake(q, e.Object)
		},
	}
}
