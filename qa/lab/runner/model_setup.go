package runner

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/provider"
	"github.com/clawqa/clawqa/qa/verdict"
)

// minKeyLength keeps a stand-in such as "x" from being masked wherever it occurs.
const minKeyLength = 8

// startModel starts a managed provider. It comes before the Gateway, so that a wrong key costs no boot.
func (r *Runner) startModel(ctx context.Context, config labapi.Config) error {
	l := &r.lab
	if !l.provider.Capabilities().Managed {
		return nil
	}
	setup := provider.Setup{Settings: config.Model, Keys: map[string]string{}, Fixtures: config.Inputs.Under(labapi.InputFixtures)}
	for _, key := range l.provider.Keys() {
		value, err := r.readKey(key.Name)
		if err != nil {
			return err
		}
		r.redactor.Add(value)
		if setup.Keys[key.Vendor] = value; key.Staged {
			l.model.stagedKeys[key.Vendor] = value
		}
	}
	if err := awaitPeer(ctx, l.model.control.Health); err != nil {
		return providerFailure(err)
	}
	return l.model.control.Start(ctx, setup)
}

func (r *Runner) readKey(name string) (string, error) {
	value, err := "", errors.New("spec.provider.secretRef names no Secret")
	if r.options.ModelKey != nil {
		value, err = r.options.ModelKey(name)
	}
	if err != nil {
		return "", &verdict.Failure{Reason: verdict.ReasonCredentialUnavailable, Message: fmt.Sprintf("the model needs the key %s, and %v", name, err)}
	}
	value = strings.TrimSpace(strings.TrimPrefix(value, "\ufeff"))
	if len(value) < minKeyLength || strings.ContainsFunc(value, func(c rune) bool { return c <= ' ' || c >= unicode.MaxASCII }) {
		return "", &verdict.Failure{Reason: verdict.ReasonCredentialInvalid, Message: fmt.Sprintf(
			"%s must be one word of at least %d ASCII characters", name, minKeyLength)}
	}
	return value, nil
}

// accountForModel adds the provider's files to a result. It returns an error if the provider failed, since the result
// then says nothing about the Gateway.
func (r *Runner) accountForModel(ctx context.Context, result *verdict.Result) error {
	if ctx.Err() != nil || !r.lab.provider.Capabilities().Managed {
		return nil
	}
	account, err := r.lab.model.control.Account(ctx)
	if err != nil {
		return providerFailure(err)
	}
	for name, data := range account.Files {
		attach(result, name, data)
	}
	if account.Failure != nil {
		return account.Failure
	}
	return nil
}

// holdsKeys says whether the Gateway was given a model's key.
func (l labParts) holdsKeys() bool { return l.model != nil && len(l.model.stagedKeys) > 0 }
