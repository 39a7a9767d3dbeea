package lease

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clawqa/clawqa/qa/credential"
	"github.com/clawqa/clawqa/qa/credential/leasestore"
	"github.com/clawqa/clawqa/qa/verdict"
)

// poolSource offers the labelled Secrets of the operator's namespace, the least recently leased first.
type poolSource struct {
	inCluster
	*Service
}

type poolEntry struct {
	offer
	namespaces leasestore.Namespaces
	// problem says why the entry is never leased.
	problem error
}

func (p poolSource) offers(ctx context.Context, round *round, request *leasestore.Request) (offers []offer, err error) {
	entries, err := p.entries(ctx, round, request.Kind)
	if err != nil {
		return nil, err
	}
	// The message names no entry that the namespace may not lease.
	message := fmt.Sprintf("the pool has no %s credential that namespace %s may lease", request.Kind, request.Holder.Namespace)
	for _, entry := range entries {
		switch {
		case !entry.namespaces.Admit(request.Holder.Namespace):
		case entry.problem != nil:
			message += fmt.Sprintf("; entry %s: %v", entry.name, entry.problem)
		default:
			offers = append(offers, entry.offer)
		}
	}
	if len(offers) == 0 {
		return nil, &shortage{message, p.Acquire}
	}
	used := usage(round.snapshot, request.Kind).Entries
	slices.SortFunc(offers, func(a, b offer) int {
		return cmp.Or(cmp.Compare(used[a.name].Turn, used[b.name].Turn), cmp.Compare(a.name, b.name))
	})
	return offers, nil
}

// checkAccess allows an entry that has been deleted: deleting one only prevents its next lease.
func (p poolSource) checkAccess(ctx context.Context, request *leasestore.Request) error {
	var secret corev1.Secret
	if err := p.store.reader.Get(ctx, client.ObjectKey{Namespace: p.store.namespace, Name: request.Credential}, &secret); err != nil {
		return client.IgnoreNotFound(err)
	}
	if !leasestore.EntryOf(&secret).Namespaces.Admit(request.Holder.Namespace) {
		return failure(verdict.ReasonLeaseLost, "namespace %s may no longer lease the pool's entry %s", request.Holder.Namespace, request.Credential)
	}
	return nil
}

// entries reads a kind's pool once in a round.
func (p poolSource) entries(ctx context.Context, round *round, kind string) ([]poolEntry, error) {
	if entries, known := round.pools[kind]; known {
		return entries, nil
	}
	var list corev1.SecretList
	if err := p.store.reader.List(ctx, &list, client.InNamespace(p.store.namespace), client.MatchingLabels{leasestore.LabelKind: kind}); err != nil {
		return nil, fmt.Errorf("read the pool: %w", err)
	}
	var entries []poolEntry
	for _, secret := range list.Items {
		if secret.DeletionTimestamp != nil {
			continue
		}
		entry := poolEntry{namespaces: leasestore.EntryOf(&secret).Namespaces}
		var valid credential.Credential
		if valid, entry.problem = credential.FromFields(kind, secret.Data); entry.problem == nil {
			entry.offer, entry.problem = newOffer(secret.Name, valid)
		}
		entry.name = secret.Name
		entries = append(entries, entry)
	}
	round.pools[kind] = entries
	return entries, nil
}

func (p poolSource) noteLocked(ctx context.Context, round *round, request *leasestore.Request) error {
	entries, err := p.entries(ctx, round, request.Kind)
	if err != nil {
		return err
	}
	record := usage(round.snapshot, request.Kind)
	var latest int64
	for _, use := range record.Entries {
		latest = max(latest, use.Turn)
	}
	maps.DeleteFunc(record.Entries, func(name string, _ leasestore.Use) bool {
		return !slices.ContainsFunc(entries, func(entry poolEntry) bool { return entry.name == name })
	})
	record.Entries[request.Credential] = leasestore.Use{Turn: latest + 1, At: p.clock.Now()}
	// The record only spreads the use of the entries, so a failed write must not hold up the lease.
	logError(ctx, p.store.save(ctx, record))
	return nil
}

func usage(snapshot *leasestore.Snapshot, kind string) *leasestore.Usage {
	record := cmp.Or(snapshot.Usage[kind], &leasestore.Usage{Kind: kind})
	if record.Entries == nil {
		record.Entries = map[string]leasestore.Use{}
	}
	snapshot.Usage[kind] = record
	return record
}
