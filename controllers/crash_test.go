//go:build envtest

package controllers_test

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/credential/leasestore"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/report"
	"github.com/clawqa/clawqa/qa/verdict"
)

type lateBody struct {
	io.ReadCloser
	delay time.Duration
}

func (b lateBody) Read(into []byte) (int, error) {
	n, err := b.ReadCloser.Read(into)
	time.Sleep(b.delay)
	return n, err
}

// lagging delays each watch by a time of its own, so that the caches are behind the writes and each other.
func lagging(next http.RoundTripper) http.RoundTripper {
	var watches atomic.Int32
	return roundTripper(func(request *http.Request) (*http.Response, error) {
		response, err := next.RoundTrip(request)
		if err == nil && request.URL.Query().Has("watch") {
			response.Body = lateBody{response.Body, time.Duration(1+watches.Add(1)%3) * 40 * time.Millisecond}
		}
		return response, err
	})
}

// conflicting refuses every fourth change to an existing object as if another writer had come first.
func conflicting(next http.RoundTripper) http.RoundTripper {
	var changes atomic.Int32
	return refuse(http.StatusConflict, func(r *http.Request) bool {
		return r.Method != http.MethodGet && r.Method != http.MethodPost && !strings.Contains(r.URL.Path, "/events") && changes.Add(1)%4 == 0
	})(next)
}

// A crash after any write must not change the verdict, repeat an attempt, a pod or a stage, or leave anything behind.
func TestACrashAfterAnyWriteChangesNothing(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		plain   bool
		network func(http.RoundTripper) http.RoundTripper
		// every thins out the crash points of the quick tier.
		every int32
	}{
		"a lease":         {every: 1},
		"a lagging cache": {network: lagging, every: 9},
		"conflicts":       {network: conflicting, every: 11},
		"no lease":        {plain: true, every: 7},
	} {
		begin := func(t *testing.T, crashAfter int32) *world {
			w, spec := newLeaseWorld(t), leased(leasestore.SourcePool, "good", "bad")
			if test.plain {
				spec.Credentials = nil
			}
			w.network, w.crashAfter = test.network, crashAfter
			w.script = func(c call) labapi.Outcome {
				if c.id == "bad" {
					return fail(c)
				}
				return pass(c)
			}
			w.startManager().apply(spec)
			return w
		}
		t.Run(name, func(t *testing.T) {
			clean := begin(t, 0)
			clean.expectUndisturbed(test.plain)
			clean.stopManager()
			for n := int32(1); n <= clean.writes.Load(); n++ {
				if !full && n%test.every != 0 {
					continue
				}
				t.Run(fmt.Sprintf("write %d", n), func(t *testing.T) {
					w := begin(t, n)
					w.await("the crash", func() bool { return w.writes.Load() >= n || w.suite().Status.Phase.Final() })
					w.stopManager()
					w.startManager().expectUndisturbed(test.plain)
				})
			}
		})
	}
}

func (w *world) expectUndisturbed(plain bool) {
	w.t.Helper()
	status := w.finished(1).Status
	w.expect(status.RunStatus, v1alpha1.PhaseFailed, verdict.ReasonScenariosFailed, "1 of 2 passed, 1 failed")
	starts, labs := []string{"bad", "good"}, 1
	if plain {
		// With no lease, the failure gets its diagnosis.
		starts, labs = []string{"bad", "bad", "good"}, 2
	}
	w.expectStarts(starts...)
	w.expectNothingLeft()
	w.expectNoLease()
	if made := w.node.podsCreated(); len(made) != 2*labs || len(status.TeardownErrors) > 0 {
		w.t.Errorf("pods made: %v; teardown errors: %v", made, status.TeardownErrors)
	}
	lab, files := w.awaitStart(1), w.artifacts(status.RunStatus)
	if diff := cmp.Diff(inOrder, w.stagesOf(lab)); diff != "" {
		w.t.Error(diff)
	}
	w.expectFile(files, report.MarkdownFile, "expected a marker")
	w.expectFile(files, "scenarios/bad/attempt-1/gateway.log", "the log's last line")
	if !plain {
		w.expectFile(files, "labs/"+lab+"/gateway.log", "captured")
	}
}
