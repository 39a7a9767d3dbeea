// Package link keeps a long poll open to each lab's runner, and triggers a reconcile when the runner's state changes.
package link

import (
	"context"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/labapi"
)

// Pool holds the open links. None of it is stored, since a new manager can ask the runners again.
type Pool struct {
	// LabNews names a lab whose runner changed phase, finished a teardown stage, or stopped or started answering.
	LabNews chan event.GenericEvent
	// AttemptNews names a lab whose runner can take an attempt or has finished one.
	AttemptNews chan event.GenericEvent

	ctx     context.Context
	rootKey []byte
	clock   clock.PassiveClock
	mutex   sync.Mutex
	links   map[types.NamespacedName]*Link
}

// NewPool returns a pool whose polls end with ctx.
func NewPool(ctx context.Context, rootKey []byte, clock clock.PassiveClock) *Pool {
	return &Pool{
		LabNews: make(chan event.GenericEvent), AttemptNews: make(chan event.GenericEvent),
		ctx: ctx, rootKey: rootKey, clock: clock, links: map[types.NamespacedName]*Link{},
	}
}

// Identity returns the TLS keys of one role in a lab.
func (p *Pool) Identity(lab metav1.Object, role labapi.Role) (labapi.Identity, error) {
	return labapi.DeriveIdentity(p.rootKey, string(lab.GetUID()), role)
}

// Open returns the link to a lab's runner, and starts polling it if this is the first call.
func (p *Pool) Open(lab metav1.Object, address string) (*Link, error) {
	if link := p.Find(lab); link != nil {
		return link, nil
	}
	identity, err := p.Identity(lab, labapi.RoleManager)
	if err != nil {
		return nil, err
	}
	client, err := labapi.NewClient(address, identity)
	if err != nil {
		return nil, err
	}
	key := keyOf(lab)
	p.Close(key) // An earlier lab of that name.
	ctx, cancel := context.WithCancel(log.IntoContext(p.ctx, log.FromContext(p.ctx, "lab", key.String())))
	link := newLink(client, lab.GetUID(), p.clock, cancel)
	p.mutex.Lock()
	p.links[key] = link
	p.mutex.Unlock()

	news := event.GenericEvent{Object: &v1alpha1.QALab{
		ObjectMeta: metav1.ObjectMeta{Namespace: key.Namespace, Name: key.Name, UID: lab.GetUID()},
	}}
	tell := func(channel chan event.GenericEvent) func() {
		return func() {
			select {
			case channel <- news:
			case <-ctx.Done():
			}
		}
	}
	go link.poll(ctx, tell(p.LabNews), tell(p.AttemptNews))
	return link, nil
}

// Find returns the link to a lab's runner, or nil.
func (p *Pool) Find(lab metav1.Object) *Link {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if link := p.links[keyOf(lab)]; link != nil && link.lab == lab.GetUID() {
		return link
	}
	return nil
}

// Close ends the link of a lab that has gone.
func (p *Pool) Close(lab types.NamespacedName) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if link := p.links[lab]; link != nil {
		link.cancel()
		delete(p.links, lab)
	}
}

func keyOf(lab metav1.Object) types.NamespacedName {
	return types.NamespacedName{Namespace: lab.GetNamespace(), Name: lab.GetName()}
}
