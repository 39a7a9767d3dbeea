package lease

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clawqa/clawqa/qa/credential/leasestore"
)

// tries bounds how often a change is repeated after a conflict, which usually comes from a heartbeat.
const tries = 5

// store reads and writes the Secrets that hold the leases.
type store struct {
	writer    client.Writer
	reader    client.Reader
	namespace string
}

func (s store) read(ctx context.Context) (*leasestore.Snapshot, error) {
	var list corev1.SecretList
	if err := s.reader.List(ctx, &list, client.InNamespace(s.namespace), client.HasLabels{leasestore.LabelRecord}); err != nil {
		return nil, fmt.Errorf("read the leases: %w", err)
	}
	return leasestore.Read(list.Items), nil
}

// request returns nil if the lab has none that can be read.
func (s store) request(ctx context.Context, lab types.UID) (*leasestore.Request, error) {
	secret, request := &corev1.Secret{}, &leasestore.Request{}
	if err := s.reader.Get(ctx, client.ObjectKey{Namespace: s.namespace, Name: leasestore.RequestName(lab)}, secret); apierrors.IsNotFound(err) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("read the lab's lease request: %w", err)
	}
	if leasestore.Decode(secret, request) != nil {
		request = nil
	}
	return request, nil
}

// save creates a record that was never stored. Otherwise it updates it, and fails if it has changed since it was read.
func (s store) save(ctx context.Context, record leasestore.Record) error {
	secret, err := leasestore.Encode(s.namespace, record)
	if err != nil {
		return err
	}
	if secret.ResourceVersion == "" {
		err = s.writer.Create(ctx, secret)
	} else {
		err = s.writer.Update(ctx, secret)
	}
	if err != nil {
		return fmt.Errorf("write %s: %w", secret.Name, err)
	}
	leasestore.Saved(secret, record)
	return nil
}

// remove deletes a record only if it is unchanged since it was read, so it never deletes a later holder's lock.
func (s store) remove(ctx context.Context, record leasestore.Stored) error {
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: s.namespace, Name: record.Name}}
	if err := s.writer.Delete(ctx, secret, client.Preconditions{UID: &record.UID, ResourceVersion: &record.Version}); client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("delete %s: %w", record.Name, err)
	}
	return nil
}

// update calls edit with a fresh snapshot, and again if one of its writes conflicts.
func (s store) update(ctx context.Context, edit func(*leasestore.Snapshot) error) (err error) {
	for range tries {
		var snapshot *leasestore.Snapshot
		if snapshot, err = s.read(ctx); err == nil {
			err = edit(snapshot)
		}
		if !isConflict(err) {
			break
		}
	}
	return err
}

// updateHandOver edits the hand-over state, and stores it in the request first and then in each lock. edit reports
// whether it changed anything. If so, decision is logged.
func (s store) updateHandOver(ctx context.Context, lease *leasestore.Lease, decision string, edit func(*leasestore.HandOverState) bool) error {
	var changed []leasestore.Record
	if request := lease.Request; request != nil && edit(&request.HandOverState) {
		changed = append(changed, request)
	}
	for _, lock := range lease.Locks {
		if edit(&lock.HandOverState) {
			changed = append(changed, lock)
		}
	}
	for _, record := range changed {
		if err := s.save(ctx, record); err != nil {
			return err
		}
	}
	if len(changed) > 0 {
		logFor(ctx, lease.Holder).Info(decision)
	}
	return nil
}
