package suite

import (
	"fmt"
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // The manager's image has no zone files.

	"github.com/robfig/cron/v3"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/clawqa/clawqa/api/v1alpha1"
)

// parseSchedule returns nil for a suite that has none.
func parseSchedule(spec v1alpha1.Recurrence) (*cron.SpecSchedule, error) {
	zone, err := time.LoadLocation(spec.TimeZone)
	if err != nil || zone == time.Local {
		return nil, fmt.Errorf("spec.timeZone: %q is not the name of a time zone, such as Europe/Berlin", spec.TimeZone)
	}
	if spec.Schedule == "" {
		return nil, nil
	}
	parsed, err := cron.ParseStandard(withSundayAsZero(spec.Schedule))
	if err != nil {
		return nil, fmt.Errorf("spec.schedule: %q is not a cron line of minute, hour, day, month and weekday, such as \"0 3 * * 1-5\": %w", spec.Schedule, err)
	}
	schedule, ok := parsed.(*cron.SpecSchedule)
	// The search covers five years, so from here it meets a 29 February.
	if !ok || schedule.Next(time.Unix(0, 0)).IsZero() {
		return nil, fmt.Errorf("spec.schedule: %q names no time in the calendar", spec.Schedule)
	}
	schedule.Location = zone
	return schedule, nil
}

// withSundayAsZero rewrites the weekday 7, which crontab takes and the library does not.
func withSundayAsZero(schedule string) string {
	fields := strings.Fields(schedule)
	if len(fields) == 5 {
		days := strings.Split(fields[4], ",")
		for i, day := range days {
			if day == "7" || day == "7-7" {
				days[i] = "0"
			} else if from, endsOnSunday := strings.CutSuffix(day, "-7"); endsOnSunday {
				days[i] = from + "-6,0"
			}
		}
		fields[4] = strings.Join(days, ",")
	}
	return strings.Join(fields, " ")
}

// withoutTiming clears what says when a suite runs, which is no part of a run's identity. A schedule that cannot be
// read stays, so that it ends a run in an Error and its repair starts another.
func withoutTiming(spec v1alpha1.QASuiteSpec) v1alpha1.QASuiteSpec {
	if _, err := parseSchedule(spec.Recurrence); err == nil {
		spec.Recurrence = v1alpha1.Recurrence{}
	}
	spec.Sources = slices.Clone(spec.Sources)
	for i, source := range spec.Sources {
		if source.Git != nil {
			spec.Sources[i].Git = source.Git.DeepCopy()
			spec.Sources[i].Git.Interval = nil
		}
	}
	return spec
}

// nextRunTime returns when the schedule starts a run, or nil. Only one time is ever stored, and none during a run,
// so runs neither overlap nor pile up.
func nextRunTime(suite *v1alpha1.QASuite, now time.Time) *metav1.Time {
	schedule, _ := parseSchedule(suite.Spec.Recurrence) // begin reports the error.
	if schedule == nil || suite.Spec.Suspend || !suite.Status.Phase.Final() {
		return nil
	}
	next := schedule.Next(now)
	// The stored time may be that of a schedule which has since been edited.
	if stored := suite.Status.NextRunTime; stored != nil && stored.Time.Before(next) && schedule.Next(stored.Add(-time.Second)).Equal(stored.Time) {
		return stored
	}
	if next.IsZero() {
		return nil
	}
	return &metav1.Time{Time: next}
}

// holdVerdict shows the previous verdict while a scheduled run is under way, so that a GitOps tool does not see a
// healthy suite go back to in progress every night. The run's progress moves to Finished.
func holdVerdict(status, before *v1alpha1.QASuiteStatus) {
	progress := meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionReconciling)
	if status.Trigger != v1alpha1.TriggerSchedule || progress == nil {
		return
	}
	finished := *meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionFinished)
	finished.Message = progress.Message
	status.Conditions = slices.Clone(before.Conditions)
	meta.SetStatusCondition(&status.Conditions, finished)
}
