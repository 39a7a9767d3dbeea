package runstatus

import (
	"slices"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
)

// Pin records the commit that a lab has fetched, unless the run has one for that ref.
func Pin(status *v1alpha1.RunStatus, fetched v1alpha1.Checkout) {
	if !slices.ContainsFunc(status.Checkouts, func(pin v1alpha1.Checkout) bool {
		return pin.URL == fetched.URL && (pin.Ref == fetched.Ref || pin.Commit == fetched.Ref)
	}) {
		status.Checkouts = append(status.Checkouts, fetched)
	}
}

// Pinned returns the checkout at the commit that the run has recorded for its ref, if it has one yet.
func Pinned(status *v1alpha1.RunStatus, checkout *catalog.Checkout) *catalog.Checkout {
	for _, pin := range status.Checkouts {
		if checkout != nil && pin.URL == checkout.URL && pin.Ref == checkout.Ref {
			return &catalog.Checkout{URL: pin.URL, Ref: pin.Commit, Secret: checkout.Secret}
		}
	}
	return checkout
}
