package prepare

import (
	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
)

// CheckoutOf is the API's repository in the catalog's terms. Nil gives nil.
func CheckoutOf(repository *v1alpha1.GitRepository) *catalog.Checkout {
	if repository == nil {
		return nil
	}
	checkout := &catalog.Checkout{URL: repository.URL, Ref: repository.Ref}
	if repository.SecretRef != nil {
		checkout.Secret = repository.SecretRef.Name
	}
	return checkout
}

// RepositoryOf undoes CheckoutOf.
func RepositoryOf(checkout *catalog.Checkout) *v1alpha1.GitRepository {
	if checkout == nil {
		return nil
	}
	repository := &v1alpha1.GitRepository{URL: checkout.URL, Ref: checkout.Ref}
	if checkout.Secret != "" {
		repository.SecretRef = &v1alpha1.LocalReference{Name: checkout.Secret}
	}
	return repository
}

// Tests is what a runner needs to know of spec.tests.
func Tests(tests v1alpha1.Tests) labapi.Tests {
	settings := labapi.Tests{Install: tests.Install, Env: map[string]string{}}
	for _, variable := range tests.Env {
		settings.Env[variable.Name] = variable.Value
	}
	return settings
}
