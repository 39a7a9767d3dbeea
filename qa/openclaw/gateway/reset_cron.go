package gateway

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/clawqa/clawqa/qa/openclaw/rpc"
)

// jobOwners are the parts of the Gateway that declare cron jobs of their own, some only after it is ready.
var jobOwners = []string{"heartbeat", "skill-collection-review", memoryPlugin}

// cronJob holds what defines a job, and nothing that changes when it runs.
type cronJob struct {
	ID             string          `json:"id"`
	Name           string          `json:"name"`
	DeclarationKey string          `json:"declarationKey"`
	Enabled        bool            `json:"enabled"`
	Schedule       json.RawMessage `json:"schedule"`
	Payload        json.RawMessage `json:"payload"`
	Delivery       json.RawMessage `json:"delivery"`
}

func (j cronJob) definition() string {
	return fmt.Sprintf("%q %t %s %s %s", j.Name, j.Enabled, j.Schedule, j.Payload, j.Delivery)
}

func (g *Gateway) cronJobs(ctx context.Context) (map[string]cronJob, error) {
	list, err := g.Client().CronJobs(ctx)
	if err != nil {
		return nil, err
	}
	jobs := map[string]cronJob{}
	for _, raw := range list {
		var job cronJob
		if err := rpc.Decode("cron.list", raw, &job); err != nil {
			return nil, err
		}
		jobs[job.ID] = job
	}
	return jobs, nil
}

// resetCron removes the jobs that were added. Those that the Gateway makes for itself must be as they were.
func (g *Gateway) resetCron(ctx context.Context) error {
	jobs, err := g.cronJobs(ctx)
	if err != nil {
		return err
	}
	for id, original := range g.baseline.jobs {
		if jobs[id].definition() != original.definition() {
			return fmt.Errorf("the Gateway's own cron job %q has changed", original.Name)
		}
		delete(jobs, id)
	}
	for id, job := range jobs {
		if owner, _, _ := strings.Cut(job.DeclarationKey, ":"); slices.Contains(jobOwners, owner) {
			g.baseline.jobs[id] = job
		} else if err := g.Client().AskByName(ctx, "cron.remove", object{"id": id}, nil); err != nil {
			return err
		}
	}
	return nil
}
