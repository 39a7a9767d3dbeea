package inventory

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/clawqa/clawqa/qa/credential"
	"github.com/clawqa/clawqa/qa/credential/ledger"
)

// LabOf names a holder as `release` takes it.
func LabOf(holder ledger.Holder) string { return holder.Namespace + "/" + holder.Lab }

// holds is true from a tenure's first lock until its last is gone.
func holds(tenure *ledger.Tenure) bool {
	return len(tenure.Leases) > 0 || tenure.Claim != nil && tenure.Claim.Phase == ledger.Held || tenure.Custody().Open()
}

func (i Item) leaseNames() []string {
	names := i.Credential.Accounts()
	for n, account := range names {
		names[n] = ledger.LeaseName(i.Kind, account)
	}
	return names
}

// Holders returns the labs that hold a pool entry, even if it has been edited since, or one of its accounts by
// way of another credential.
func (i Item) Holders(book *ledger.Book) []*ledger.Tenure {
	names := i.leaseNames()
	return slices.DeleteFunc(slices.Clone(book.Tenures), func(tenure *ledger.Tenure) bool {
		locks := slices.ContainsFunc(tenure.Leases, func(lease *ledger.Lease) bool { return slices.Contains(names, lease.Name) })
		// An open claim withholds its accounts even after someone has deleted their leases.
		if claim := tenure.Claim; claim != nil && claim.Open() {
			locks = locks || slices.ContainsFunc(claim.Leases, func(name string) bool { return slices.Contains(names, name) })
		}
		return !holds(tenure) || !locks && !i.chosenBy(tenure)
	})
}

func (i Item) chosenBy(tenure *ledger.Tenure) bool {
	source, _, name := tenure.Credential()
	return source == i.Source && name == i.Name
}

// Blocked reports whether an account of the item is locked by a lease that cannot be read.
func (i Item) Blocked(book *ledger.Book) bool {
	return slices.ContainsFunc(i.leaseNames(), func(name string) bool { return slices.Contains(book.Unreadable, name) })
}

// FindQuarantine returns the one quarantined tenure that target names: by the lab's NAMESPACE/NAME or UID, or by
// the credential's name, fingerprint or id at the broker.
func FindQuarantine(book *ledger.Book, target string) (*ledger.Tenure, error) {
	named := slices.DeleteFunc(slices.Clone(book.Tenures), func(tenure *ledger.Tenure) bool {
		source, _, name := tenure.Credential()
		return !holds(tenure) || name != credential.Fingerprint(target) &&
			!slices.Contains([]string{LabOf(tenure.Holder), string(tenure.Holder.UID), name, source + "/" + name}, target)
	})
	quarantined := slices.DeleteFunc(slices.Clone(named), func(tenure *ledger.Tenure) bool { return !tenure.Quarantined() })
	switch {
	case len(named) == 0:
		return nil, errors.New("no lease has that credential or holder; see `clawqa credentials list`")
	case len(quarantined) == 0:
		return nil, fmt.Errorf("the lease of %s is not quarantined; it ends with that lab's teardown", LabOf(named[0].Holder))
	case len(quarantined) > 1:
		var labs []string
		for _, tenure := range quarantined {
			labs = append(labs, fmt.Sprintf("%s (UID %s)", LabOf(tenure.Holder), tenure.Holder.UID))
		}
		return nil, fmt.Errorf("that names several quarantines; choose a lab: %s", strings.Join(labs, ", "))
	}
	return quarantined[0], nil
}

// Freed reports whether the ledger no longer withholds anything for a lab.
func Freed(book *ledger.Book, holder ledger.Holder) bool { return !holds(book.Of(holder.UID)) }

// Vouching says what an administrator who ends a quarantine takes responsibility for.
func Vouching(tenure *ledger.Tenure) string {
	clean, custody := Cleaner(nil), tenure.Custody()
	source, kind, name := tenure.Credential()
	return fmt.Sprintf(`The %s credential %s is quarantined: %s

By releasing it you vouch that no process of this pod is running, or can run again:

  pod   %s (UID %s)
  node  %s

A deleted pod or an unreachable node is no proof. Power the node off, or check its container runtime.
If the Gateway still runs, two will share the account, which corrupts results and can get it banned.
`, clean(kind), clean(source+"/"+name), clean(custody.Quarantine.Reason),
		clean(tenure.Holder.Namespace+"/"+custody.HandOver.Pod), clean(string(custody.HandOver.PodUID)), clean(custody.HandOver.Node))
}
