package lease

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/clawqa/clawqa/qa/credential"
	"github.com/clawqa/clawqa/qa/credential/leasestore"
	"github.com/clawqa/clawqa/qa/verdict"
)

// source is where credentials come from. It locks nothing: the queue does that, alike for all of them.
type source interface {
	// offers returns what a waiting claim could have if its accounts were free, best first. Where there is nothing,
	// its error is a *verdict.Failure if that is final, and a *shortage if it may pass.
	offers(ctx context.Context, round *round, request *leasestore.Request) ([]offer, error)
	// noteLocked notes that the claim has locked what it was offered.
	noteLocked(ctx context.Context, round *round, request *leasestore.Request) error
	// checkAccess checks, just before the hand-over, that the lab's namespace may have what the claim holds.
	// Its error is a *verdict.Failure if it may not.
	checkAccess(ctx context.Context, request *leasestore.Request) error
	// renew confirms the claim's right to its credential. Its error is a *verdict.Failure if that has ended.
	renew(ctx context.Context, request *leasestore.Request) error
	// returnCredential ends that right. It may be repeated.
	returnCredential(ctx context.Context, request *leasestore.Request) error
}

// offer is a valid credential.
type offer struct {
	name    string
	locks   []string
	payload map[string]string
}

func newOffer(name string, valid credential.Credential) (offer, error) {
	if err := valid.CheckSize(); err != nil {
		return offer{}, err
	}
	made := offer{name: name, payload: valid.Texts()}
	for _, account := range valid.Accounts() {
		made.locks = append(made.locks, leasestore.LockName(valid.Kind(), account))
	}
	slices.Sort(made.locks)
	return made, nil
}

// shortage is why a source has no offer for now.
type shortage struct {
	message string
	// limit is how long the lab waits for that to end. Zero leaves it to the run's timeout.
	limit time.Duration
}

func (s *shortage) Error() string { return s.message }

func failure(reason, format string, args ...any) *verdict.Failure {
	return &verdict.Failure{Reason: reason, Message: fmt.Sprintf(format, args...)}
}

// inCluster is a source in the cluster, where the leases are all that there is to hold.
type inCluster struct{}

func (inCluster) noteLocked(context.Context, *round, *leasestore.Request) error { return nil }
func (inCluster) checkAccess(context.Context, *leasestore.Request) error        { return nil }
func (inCluster) renew(context.Context, *leasestore.Request) error              { return nil }
func (inCluster) returnCredential(context.Context, *leasestore.Request) error   { return nil }

// unknownSource stands for one that a later clawqa knew.
type unknownSource struct{ inCluster }

func (unknownSource) offers(_ context.Context, _ *round, request *leasestore.Request) ([]offer, error) {
	return nil, failure(verdict.ReasonCredentialUnavailable, "this manager has no source %q", request.Source)
}

func (l *Service) sourceOf(request *leasestore.Request) source {
	if known := l.sources[request.Source]; known != nil {
		return known
	}
	return unknownSource{}
}
