package flow

import (
	"context"
	"encoding/json"

	"github.com/clawqa/clawqa/qa/flow/script"
	"github.com/clawqa/clawqa/qa/openclaw/client"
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
	return s.client(rpcTimeout).CronJobs(ctx)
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
	gateway := s.client(rpcTimeout)
	if want.CallGateway.Source != "" {
		gateway = client.New(func(ctx context.Context, method string, request any) (payload json.RawMessage, err error) {
			err = want.CallGateway.Call(ctx, &payload, method, request, params{"timeoutMs": rpcTimeout.Milliseconds()})
			return payload, err
		})
	}
	err = poll(ctx, want.TimeoutMs.or(90_000), want.IntervalMs.or(1000), "a run of cron job "+want.JobID+" to end", func(ctx context.Context) error {
		runs, err := gateway.CronRuns(ctx, want.JobID)
		if err != nil {
			return err
		}
		if ended = find(runs, func(run client.CronRun) bool { return run.EndedSince(*want.AfterTs) }); ended == nil {
			return notYet("its runs are " + s.excerpt(compactJSON(runs)))
		}
		return nil
	})
	return ended, err
}

func findDreamingJob(jobs []params) (any, error) {
	if jobs == nil {
		return nil, mistake("findManagedDreamingCronJob needs a list of jobs")
	}
	return find(jobs, client.IsDreamingJob), nil
}
