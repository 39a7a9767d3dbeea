// Package inventory checks and prints the pool, the leases and a broker's rows for `clawqa credentials`. It calls no
// server, and prints no secret.
package inventory

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/clawqa/clawqa/internal/redact"
	"github.com/clawqa/clawqa/internal/text"
	"github.com/clawqa/clawqa/qa/credential"
	"github.com/clawqa/clawqa/qa/credential/convex"
	"github.com/clawqa/clawqa/qa/credential/leasestore"
)

// Item is a pool entry or a broker's row.
type Item struct {
	Source, Name, Kind, Note string
	// Namespaces may lease a pool entry.
	Namespaces leasestore.Namespaces
	// Credential is zero if the payload is malformed, or if Unchecked says why it could not be judged.
	Credential credential.Credential
	Invalid    error
	Unchecked  string
}

func (i Item) String() string { return i.Source + "/" + i.Name }

// OfPool reads the Secrets that have leasestore.LabelKind.
func OfPool(secrets []corev1.Secret) []Item {
	items := make([]Item, len(secrets))
	for i := range secrets {
		entry := leasestore.EntryOf(&secrets[i])
		items[i] = Item{Source: leasestore.SourcePool, Name: entry.Name, Kind: entry.Kind, Note: entry.Note, Namespaces: entry.Namespaces}
		items[i].Credential, items[i].Invalid = credential.FromFields(entry.Kind, secrets[i].Data)
		items[i].Invalid = cmp.Or(items[i].Invalid, items[i].Credential.CheckSize())
	}
	return items
}

// OfBroker reads rows that were listed with their payloads.
func OfBroker(rows []convex.Row) []Item {
	items := make([]Item, len(rows))
	for i, row := range rows {
		items[i] = Item{Source: leasestore.SourceConvex, Name: row.CredentialID, Kind: row.Kind, Note: row.Note}
		switch {
		case !slices.Contains(credential.Kinds(), row.Kind):
			items[i].Unchecked = "clawqa does not use the kind " + row.Kind
		case row.Chunked():
			items[i].Unchecked = "its payload is in chunks, which only a holder can fetch"
		default:
			items[i].Credential, items[i].Invalid = credential.FromJSON(row.Kind, []byte(row.Payload.Reveal()))
			items[i].Invalid = cmp.Or(items[i].Invalid, items[i].Credential.CheckSize())
		}
	}
	return items
}

// SharingAccount returns the items that have an account in common with a credential.
func SharingAccount(items []Item, c credential.Credential) []Item {
	accounts := c.Accounts()
	return slices.DeleteFunc(slices.Clone(items), func(item Item) bool {
		return !slices.ContainsFunc(item.Credential.Accounts(), func(account string) bool { return slices.Contains(accounts, account) })
	})
}

// CheckName says why a pool entry cannot have a name. It does not repeat it, since it may be a pasted secret.
func CheckName(name string) error {
	if validation.IsDNS1123Subdomain(name) != nil {
		return errors.New("the name must be that of a Secret: lower-case letters, digits, '-' and '.'")
	}
	if strings.HasPrefix(name, "clawqa-") {
		return errors.New("names that start with clawqa- are kept for the manager's own Secrets")
	}
	return nil
}

// CheckNamespaces returns an error if the list is empty, or has an entry that is neither a namespace's name nor "*".
func CheckNamespaces(namespaces leasestore.Namespaces) error {
	if len(namespaces) == 0 {
		return errors.New("no namespace is named, so nothing could lease it")
	}
	for _, name := range namespaces {
		if name != "*" && validation.IsDNS1123Label(name) != nil {
			return fmt.Errorf("%q is not a namespace's name; list whole names, or * for all", name)
		}
	}
	return nil
}

// NewEntry returns the pool entry for a credential, and an error if it is too large to lease.
func NewEntry(name string, c credential.Credential, namespaces leasestore.Namespaces, note string) (leasestore.Entry, error) {
	entry := leasestore.Entry{Name: name, Kind: c.Kind(), Namespaces: namespaces, Note: note, Fields: c.Texts()}
	return entry, c.CheckSize()
}

// Cleaner returns a function that masks the items' secrets in a text, and makes it one line that is safe for a
// terminal.
func Cleaner(items []Item) func(string) string {
	var secrets []string
	for _, item := range items {
		secrets = append(secrets, item.Credential.SecretValues()...)
	}
	redactor := redact.New(secrets...)
	return func(s string) string { return text.Line(redactor.String(s)) }
}
