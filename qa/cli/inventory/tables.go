package inventory

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"k8s.io/apimachinery/pkg/util/duration"

	"github.com/clawqa/clawqa/qa/credential"
	"github.com/clawqa/clawqa/qa/credential/convex"
	"github.com/clawqa/clawqa/qa/credential/ledger"
)

// sheet collects tables, each aligned on its own.
type sheet struct {
	text  strings.Builder
	clean func(string) string
	now   time.Time
}

// table writes nothing if there are no rows.
func (s *sheet) table(title, heading string, rows [][]string) {
	if len(rows) == 0 {
		return
	}
	if title != "" {
		fmt.Fprintf(&s.text, "\n%s:\n", title)
	}
	columns := tabwriter.NewWriter(&s.text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(columns, strings.ReplaceAll(heading, " ", "\t"))
	for _, row := range rows {
		for i, cell := range row {
			row[i] = cmp.Or(s.clean(cell), "-")
		}
		fmt.Fprintln(columns, strings.Join(row, "\t"))
	}
	_ = columns.Flush() // A strings.Builder takes every write.
}

func (s *sheet) age(since time.Time) string {
	if since.IsZero() {
		return ""
	}
	return duration.HumanDuration(max(s.now.Sub(since), 0))
}

// WriteCluster lists the pool, the leases from other sources, the queue, the quarantines and who has ended one.
func WriteCluster(out io.Writer, pool []Item, book *ledger.Book, now time.Time) error {
	s := &sheet{clean: Cleaner(pool), now: now}
	var credentials, queue, quarantines, overrides [][]string
	for _, item := range pool {
		credentials = append(credentials, s.entryRow(item, book))
	}
	for _, tenure := range book.Tenures {
		source, kind, name := tenure.Credential()
		if tenure.Waiting() {
			queue = append(queue, []string{LabOf(tenure.Holder), tenure.Holder.Owner, kind, source, s.age(tenure.Claim.Since)})
		}
		if holds(tenure) && !slices.ContainsFunc(pool, func(item Item) bool { return item.chosenBy(tenure) }) {
			credentials = append(credentials, []string{name, kind, source, stateOf(tenure), LabOf(tenure.Holder), s.age(heldSince(tenure)),
				waiters(book, source, kind, func(claim *ledger.Claim) bool {
					return source == ledger.SourceConvex || claim.Holder.Namespace == tenure.Holder.Namespace && claim.SecretName == name
				}), "", ""})
		}
		if custody := tenure.Custody(); tenure.Quarantined() {
			quarantines = append(quarantines, []string{name, LabOf(tenure.Holder), custody.HandOver.Pod, custody.HandOver.Node,
				s.age(custody.Quarantine.Since), custody.Quarantine.Reason})
		}
	}
	for _, o := range slices.SortedFunc(maps.Values(book.Overrides), func(a, b *ledger.Override) int { return a.At.Compare(b.At) }) {
		overrides = append(overrides, []string{o.Credential, LabOf(o.Holder), o.By, o.At.UTC().Format(time.RFC3339), o.Reason})
	}
	if len(credentials) == 0 {
		s.text.WriteString("The pool is empty, and nothing is leased.\n")
	}
	s.table("", "NAME KIND SOURCE STATE HOLDER AGE WAITERS NAMESPACES NOTE", credentials)
	s.table("Waiting, first in line first", "LAB OWNER KIND SOURCE AGE", queue)
	s.table("Quarantined", "NAME HOLDER POD NODE AGE REASON", quarantines)
	s.table("Released by an administrator", "NAME HOLDER BY AT REASON", overrides)
	_, err := io.WriteString(out, s.text.String())
	return err
}

func (s *sheet) entryRow(item Item, book *ledger.Book) []string {
	state, since := "Free", time.Time{}
	switch {
	case item.Invalid != nil:
		state = "Invalid"
	case item.Blocked(book):
		state = "Blocked"
	}
	var labs []string
	for _, tenure := range item.Holders(book) {
		labs = append(labs, LabOf(tenure.Holder))
		if since.IsZero() || tenure.Quarantined() {
			state, since = stateOf(tenure), heldSince(tenure)
		}
	}
	return []string{item.Name, item.Kind, item.Source, state, strings.Join(labs, ","), s.age(since),
		waiters(book, item.Source, item.Kind, func(claim *ledger.Claim) bool { return item.Namespaces.Admit(claim.Holder.Namespace) }),
		strings.Join(item.Namespaces, ","), item.Note}
}

func stateOf(tenure *ledger.Tenure) string {
	if tenure.Quarantined() {
		return "Quarantined"
	}
	return "Leased"
}

func heldSince(tenure *ledger.Tenure) time.Time {
	if len(tenure.Leases) == 0 {
		return time.Time{}
	}
	return tenure.Leases[0].Since
}

func waiters(book *ledger.Book, source, kind string, mayTake func(*ledger.Claim) bool) string {
	count := 0
	for _, tenure := range book.Tenures {
		if claim := tenure.Claim; tenure.Waiting() && claim.Source == source && claim.Kind == kind && mayTake(claim) {
			count++
		}
	}
	return strconv.Itoa(count)
}

// WriteBroker lists a broker's rows. The fingerprint is a row's name in the cluster and in reports.
func WriteBroker(out io.Writer, rows []convex.Row, now time.Time) error {
	s := &sheet{clean: Cleaner(nil), now: now}
	var cells [][]string
	for _, row := range rows {
		state, holder, since := "Free", "", time.Time{}
		switch {
		case !row.Active():
			state = "Disabled"
		case row.Lease != nil && row.Lease.ExpiresAtMs > now.UnixMilli():
			state, holder, since = "Leased", row.Lease.OwnerID, time.UnixMilli(row.Lease.AcquiredAtMs)
		}
		cells = append(cells, []string{row.CredentialID, row.Kind, state, holder, s.age(since), credential.Fingerprint(row.CredentialID), row.Note})
	}
	s.table("", "ID KIND STATE HOLDER AGE FINGERPRINT NOTE", cells)
	switch len(rows) {
	case 0:
		s.text.WriteString("The broker has no credentials.\n")
	case convex.MaxListed:
		fmt.Fprintf(&s.text, "The broker lists at most %d rows, so there may be more.\n", convex.MaxListed)
	}
	_, err := io.WriteString(out, s.text.String())
	return err
}
