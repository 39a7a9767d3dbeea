package client

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/clawqa/clawqa/qa/verdict"
)

// PageSize is the most that one call lists.
const PageSize = 200

const maxJobs = 50 * PageSize

// CronJobs returns every job, disabled ones included.
func (c *Client) CronJobs(ctx context.Context) ([]json.RawMessage, error) {
	for jobs := []json.RawMessage{}; len(jobs) < maxJobs; {
		var page struct{ Jobs []json.RawMessage }
		filter := object{"includeDisabled": true, "limit": PageSize}
		if len(jobs) > 0 {
			filter["offset"] = len(jobs)
		}
		err := c.AskByName(ctx, "cron.list", filter, &page, "jobs.*.id")
		if jobs = append(jobs, page.Jobs...); err != nil || len(page.Jobs) < PageSize {
			return jobs, err
		}
	}
	return nil, verdict.Failuref(verdict.ReasonRunnerFault, "clawqa reads fewer than %d cron jobs, and the Gateway has more", maxJobs)
}

// CronRun is one run of a job. It keeps every field, since flows get it whole.
type CronRun map[string]any

// EndedSince reports whether the run is over, and is dated at or after a time in Unix milliseconds.
func (r CronRun) EndedSince(ms float64) bool {
	at, _ := r["ts"].(float64)
	status, _ := r["status"].(string)
	return at >= ms && slices.Contains([]string{"ok", "error", "skipped"}, status)
}

// CronRuns returns a job's latest runs, newest first.
func (c *Client) CronRuns(ctx context.Context, job string) ([]CronRun, error) {
	var page struct{ Entries []CronRun }
	err := c.AskByName(ctx, "cron.runs", object{"id": job, "limit": 20, "sortDir": "desc"}, &page, "entries.*.ts")
	return page.Entries, err
}

// IsDreamingJob reports whether a job is the one with which memory-core promotes memories.
func IsDreamingJob(job map[string]any) bool {
	description, _ := job["description"].(string)
	return strings.Contains(description, "[managed-by=memory-core.short-term-promotion]") || job["name"] == "Memory Dreaming Promotion"
}
