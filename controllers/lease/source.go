package lease

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/clawqa/clawqa/qa/credential"
	"github.com/clawqa/clawqa/qa/credential/ledger"
	"github.com/clawqa/clawqa/qa/verdict"
)

// source is where credentials come from. It locks nothing: the queue does that, alike for all of them.
type source interface {
	// offers returns what a waiting claim could have if its accounts were free, best first. Where there is nothing,
	// its error is a *verdict.Failure if that is final, and a *shortage if it may pass.
	offers(ctx context.Context, round *round, claim *ledger.Claim) ([]offer, error)
	// taken notes that the claim has locked what it was offered.
	taken(ctx context.Context, round *round, claim *ledger.Claim) error
	// stillOffers checks, just before the hand-over, that the lab's namespace may have what the claim holds.
	// Its error is a *verdict.Failure if it may not.
	stillOffers(ctx context.Context, claim *ledger.Claim) error
	// renew confirms the claim's right to its credential. Its error is a *verdict.Failure if that has ended.
	renew(ctx context.Context, claim *ledger.Claim) error
	// giveBack ends that right. It may be repeated.
	giveBack(ctx context.Context, claim *ledger.Claim) error
}

// offer is a valid credential.
type offer struct {
	name    string
	leases  []string
	payload map[string]string
}

func newOffer(name string, valid credential.Credential) (offer, error) {
	if err := valid.CheckSize(); err != nil {
		return offer{}, err
	}
	made := offer{name: name, payload: valid.Texts()}
	for _, account := range valid.Accounts() {
		made.leases = append(made.leases, ledger.LeaseName(valid.Kind(), account))
	}
	slices.Sort(made.leases)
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

// local is a source in the cluster, where the leases are all that there is to hold.
type local struct{}

func (local) taken(context.Context, *round, *ledger.Claim) error { return nil }
func (local) stillOffers(context.Context, *ledger.Claim) error   { return nil }
func (local) renew(context.Context, *ledger.Claim) error         { return nil }
func (local) giveBack(context.Context, *ledger.Claim) error      { return nil }

// unknownSource stands for one that a later clawqa knew.
type unknownSource struct{ local }

func (unknownSource) offers(_ context.Context, _ *round, claim *ledger.Claim) ([]offer, error) {
	return nil, failure(verdict.ReasonCredentialUnavailable, "this manager has no source %q", claim.Source)
}

func (l *Lessor) sourceOf(claim *ledger.Claim) source {
	if known := l.sources[claim.Source]; known != nil {
		return known
	}
	return unknownSource{}
}
