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

// source is where credentials come from. It locks nothing: the queue does that, in the same way for every source.
type source interface {
	// offers returns the credentials that a waiting request could have if their accounts were free, best first. If
	// there are none, the error is a *verdict.Failure if that is final, and a *shortage if it may change.
	offers(ctx context.Context, round *round, request *leasestore.Request) ([]offer, error)
	// noteLocked is called once the request has locked an offer's accounts.
	noteLocked(ctx context.Context, round *round, request *leasestore.Request) error
	// checkAccess checks, just before the hand-over, that the lab's namespace may still have the credential. The error
	// is a *verdict.Failure if it may not.
	checkAccess(ctx context.Context, request *leasestore.Request) error
	// renew extends the source's own lease, if it has one. The error is a *verdict.Failure if that lease has ended.
	renew(ctx context.Context, request *leasestore.Request) error
	// returnCredential ends the source's own lease, if it has one. It may be repeated.
	returnCredential(ctx context.Context, request *leasestore.Request) error
}

// offer is a valid credential, with the names of its accounts' locks.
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

// inCluster has the empty methods of a source that has no lease of its own, so that the locks are all there is.
type inCluster struct{}

func (inCluster) noteLocked(context.Context, *round, *leasestore.Request) error { return nil }
func (inCluster) checkAccess(context.Context, *leasestore.Request) error        { return nil }
func (inCluster) renew(context.Context, *leasestore.Request) error              { return nil }
func (inCluster) returnCredential(context.Context, *leasestore.Request) error   { return nil }

// unknownSource stands in for a source that a later version of clawqa wrote into a request.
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
