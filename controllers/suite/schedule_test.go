package suite

import (
	"strings"
	"testing"
	"time"

	"k8s.io/utils/clock"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clocktesting "k8s.io/utils/clock/testing"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/controllers/dispatch"
)

func TestTheSuiteWakesAtItsNextTime(t *testing.T) {
	// Berlin's clocks go forward in the night after this noon.
	now := time.Date(2030, 3, 30, 12, 0, 0, 0, time.UTC)
	for name, test := range map[string]struct {
		schedule, zone string
		stored         time.Duration
		suspend        bool
		want           time.Duration
	}{
		"UTC by default":                 {schedule: "0 4 * * *", want: 16 * time.Hour},
		"summer time begins":             {schedule: "0 4 * * *", zone: "Europe/Berlin", want: 14 * time.Hour},
		"a block scalar's line end":      {schedule: "@hourly\n", want: time.Hour},
		"a missed time is due":           {schedule: "0 4 * * *", stored: -32 * time.Hour, want: time.Millisecond},
		"an old schedule's missed time":  {schedule: "0 4 * * *", stored: -time.Hour, want: 16 * time.Hour},
		"an old schedule's earlier time": {schedule: "0 4 * * *", stored: time.Hour, want: 16 * time.Hour},
		"an old schedule's later time":   {schedule: "0 * * * *", stored: 16 * time.Hour, want: time.Hour},
		"suspended":                      {schedule: "0 4 * * *", stored: -8 * time.Hour, suspend: true},
		"no schedule any more":           {stored: time.Hour},
	} {
		suite := &v1alpha1.QASuite{}
		suite.Spec.Schedule, suite.Spec.TimeZone, suite.Spec.Suspend = test.schedule, test.zone, test.suspend
		suite.Status.Phase, suite.Status.Run = v1alpha1.PhasePassed, &v1alpha1.Run{Number: 1}
		if test.stored != 0 {
			suite.Status.NextRunTime = &metav1.Time{Time: now.Add(test.stored)}
		}
		r := &Reconciler{Clock: clocktesting.NewFakePassiveClock(now)}
		if got := r.keepTime(suite, suite.Status.DeepCopy()); got != test.want {
			t.Errorf("%s: wakes in %s, want %s", name, got, test.want)
		}
	}
}

func TestABadScheduleNamesItsFault(t *testing.T) {
	for want, spec := range map[string]v1alpha1.Recurrence{
		"above maximum": {Schedule: "0 25 * * *"},
		"names no time": {Schedule: "0 0 30 2 *"},
		`"Local"`:       {Schedule: "@daily", TimeZone: "Local"},
		`"+02:00"`:      {Schedule: "@daily", TimeZone: "+02:00"},
	} {
		if _, err := parseSchedule(spec); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want an error with %s", spec, err, want)
		}
	}
}

func TestHistoryKeepsTheLatestRunsAndShortMessages(t *testing.T) {
	suite, r := &v1alpha1.QASuite{}, &Reconciler{Dispatcher: &dispatch.Dispatcher{}, Clock: clock.RealClock{}}
	for range 25 {
		r.startRun(t.Context(), suite, "id", v1alpha1.TriggerRerun)
		suite.Status.Phase, suite.Status.Conditions[0].Message = v1alpha1.PhaseFailed, strings.Repeat("long ", 400)
		remember(&suite.Status)
	}
	history := suite.Status.History
	if len(history) != 10 || history[0].Number != 25 || history[9].Number != 16 || len(history[0].Message) > historyMessageBytes {
		t.Errorf("the history is %+v", history)
	}
}
