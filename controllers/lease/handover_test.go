package lease

import (
	"context"
	"errors"
	"testing"

	"github.com/clawqa/clawqa/qa/credential/leasestore"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/verdict"
)

func TestACredentialThatWasWithdrawnWhileItsLabBootedIsNotHandedOver(t *testing.T) {
	admit := func(namespaces ...string) func(*fixture) {
		return func(d *fixture) {
			d.delete("bots")
			d.must(d.api.Create(d.ctx, entry(operator, "bots", bots(1, 2), namespaces...)))
		}
	}
	for name, test := range map[string]struct {
		source   string
		withdraw func(*fixture)
	}{
		"the entry names another namespace": {pooled, admit("other")},
		"the entry names none":              {pooled, admit()},
		"the broker's namespaces change":    {brokered, func(d *fixture) { d.BrokerNamespaces = leasestore.Namespaces{"other"} }},
	} {
		t.Run(name, func(t *testing.T) {
			d := newFixture(t, entry(operator, "bots", bots(1, 2), tenant))
			d.convex.Add(bots(3, 4))
			holder := d.ask("holder", test.source)
			d.expect(holder, "holds")
			test.withdraw(d)
			err := d.HandOver(d.ctx, holder, podOf(holder), func(context.Context, labapi.Credential) error {
				t.Error("the credential was handed over")
				return nil
			})
			if lost, ok := errors.AsType[*verdict.Failure](err); !ok || lost.Reason != verdict.ReasonLeaseLost {
				t.Errorf("got %v", err)
			}
			d.must(d.Release(d.ctx, holder.Lab))
			d.expectEmpty()
		})
	}
}
