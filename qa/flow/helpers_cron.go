package flow

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/clawqa/clawqa/qa/flow/script"
	"github.com/clawqa/clawqa/qa/openclaw/rpc"
)

func init() {
	register("Cron",
		helper{name: "listCronJobs", signature: "(env)", fn: (*session).listCronJobs, doc: "The jobs, disabled ones included."},
		helper{name: "waitForCronRunCompletion", signature: "(run)", check: true, fn: (*session).waitForCronRun,
			doc: "The job's first run at or after `afterTs` that ended ok, error or skipped, within `timeoutMs` (90000)."},
		helper{name: "findManagedDreamingCronJob", signature: "(jobs)", fn: findDreamingJob, doc: "The job with which memory-core promotes memories."},
	)
}

func (s *session) listCronJobs(ctx context.Context, _ unused) ([]json.RawMessage, error) {
	const limit = 200
	list, err := ask[struct{ Jobs []json.RawMessage }](ctx, s, rpcTimeout, "cron.list", params{"includeDisabled": true, "limit": limit}, "jobs")
	if len(list.Jobs) >= limit {
		return nil, runnerFault("listCronJobs reads fewer than %d jobs, and the Gateway has more", limit)
	}
	return list.Jobs, err
}

type cronRun struct {
	CallGateway script.Func `json:"callGateway"`
	JobID       string      `json:"jobId"`
	AfterTs     *float64    `json:"afterTs"`
	TimeoutMs   millis      `json:"timeoutMs"`
	IntervalMs  millis      `json:"intervalMs"`
}

func (s *session) waitForCronRun(ctx context.Context, want cronRun) (ended any, err error) {
	if want.JobID == "" || want.AfterTs == nil {
		return nil, mistake("waitForCronRunCompletion needs jobId and afterTs")
	}
	request := params{"id": want.JobID, "limit": 20, "sortDir": "desc"}
	err = poll(ctx, want.TimeoutMs.or(90_000), want.IntervalMs.or(1000), "a run of cron job "+want.JobID+" to end", func(ctx context.Context) (err error) {
		var payload json.RawMessage
		if want.CallGateway.Source == "" {
			payload, err = ask[json.RawMessage](ctx, s, rpcTimeout, "cron.runs", request)
		} else {
			err = want.CallGateway.Call(ctx, &payload, "cron.runs", request, params{"timeoutMs": rpcTimeout.Milliseconds()})
		}
		if err != nil {
			return err
		}
		var page struct{ Entries []params }
		if err := rpc.Decode("cron.runs", payload, &page, "entries.*.ts"); err != nil {
			return err
		}
		if ended = find(page.Entries, func(entry params) bool {
			ts, _ := entry["ts"].(float64)
			status, _ := entry["status"].(string)
			return ts >= *want.AfterTs && slices.Contains([]string{"ok", "error", "skipped"}, status)
		}); ended == nil {
			return notYet("its runs are " + s.excerpt(compactJSON(page.Entries)))
		}
		return nil
	})
	return ended, err
}

func findDreamingJob(jobs []params) (any, error) {
	if jobs == nil {
		return nil, mistake("findManagedDreamingCronJob needs a list of jobs")
	}
	return find(jobs, func(job params) bool {
		description, _ := job["description"].(string)
		return strings.Contains(description, "[managed-by=memory-core.short-term-promotion]") || job["name"] == "Memory Dreaming Promotion"
	}), nil
}
