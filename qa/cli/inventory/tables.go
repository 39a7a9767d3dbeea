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
	"github.com/clawqa/clawqa/qa/credential/leasestore"
)

// tableWriter collects tables, each aligned on its own.
type tableWriter struct {
	text  strings.Builder
	clean func(string) string
	now   time.Time
}

// table writes nothing if there are no rows.
func (s *tableWriter) table(title, heading string, rows [][]string) {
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

func (s *tableWriter) age(since time.Time) string {
	if since.IsZero() {
		return ""
	}
	return duration.HumanDuration(max(s.now.Sub(since), 0))
}

// WriteCluster lists the pool, the leases from other sources, the queue, the quarantines and who has ended one.
func WriteCluster(out io.Writer, pool []Item, snapshot *leasestore.Snapshot, now time.Time) error {
	s := &tableWriter{clean: Cleaner(pool), now: now}
	var credentials, queue, quarantines, overrides [][]string
	for _, item := range pool {
		credentials = append(credentials, s.entryRow(item, snapshot))
	}
	for _, lease := range snapshot.Leases {
		source, kind, name := lease.Credential()
		if lease.Waiting() {
			queue = append(queue, []string{LabOf(lease.Holder), lease.Holder.Owner, kind, source, s.age(lease.Request.Since)})
		}
		if holds(lease) && !slices.ContainsFunc(pool, func(item Item) bool { return item.chosenBy(lease) }) {
			credentials = append(credentials, []string{name, kind, source, stateOf(lease), LabOf(lease.Holder), s.age(heldSince(lease)),
				waiters(snapshot, source, kind, func(request *leasestore.Request) bool {
					return source == leasestore.SourceConvex || request.Holder.Namespace == lease.Holder.Namespace && request.SecretName == name
				}), "", ""})
		}
		if state := lease.HandOverState(); lease.Quarantined() {
			quarantines = append(quarantines, []string{name, LabOf(lease.Holder), state.HandOver.Pod, state.HandOver.Node,
				s.age(state.Quarantine.Since), state.Quarantine.Reason})
		}
	}
	for _, o := range slices.SortedFunc(maps.Values(snapshot.Overrides), func(a, b *leasestore.Override) int { return a.At.Compare(b.At) }) {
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

func (s *tableWriter) entryRow(item Item, snapshot *leasestore.Snapshot) []string {
	state, since := "Free", time.Time{}
	switch {
	case item.Invalid != nil:
		state = "Invalid"
	case item.Blocked(snapshot):
		state = "Blocked"
	}
	var labs []string
	for _, lease := range item.Holders(snapshot) {
		labs = append(labs, LabOf(lease.Holder))
		if since.IsZero() || lease.Quarantined() {
			state, since = stateOf(lease), heldSince(lease)
		}
	}
	return []string{item.Name, item.Kind, item.Source, state, strings.Join(labs, ","), s.age(since),
		waiters(snapshot, item.Source, item.Kind, func(request *leasestore.Request) bool { return item.Namespaces.Admit(request.Holder.Namespace) }),
		strings.Join(item.Namespaces, ","), item.Note}
}

func stateOf(lease *leasestore.Lease) string {
	if lease.Quarantined() {
		return "Quarantined"
	}
	return "Leased"
}

func heldSince(lease *leasestore.Lease) time.Time {
	if len(lease.Locks) == 0 {
		return time.Time{}
	}
	return lease.Locks[0].Since
}

func waiters(snapshot *leasestore.Snapshot, source, kind string, mayTake func(*leasestore.Request) bool) string {
	count := 0
	for _, lease := range snapshot.Leases {
		if request := lease.Request; lease.Waiting() && request.Source == source && request.Kind == kind && mayTake(request) {
			count++
		}
	}
	return strconv.Itoa(count)
}

// WriteBroker lists a broker's rows. The fingerprint is a row's name in the cluster and in reports.
func WriteBroker(out io.Writer, rows []convex.Row, now time.Time) error {
	s := &tableWriter{clean: Cleaner(nil), now: now}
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
