package suite

import (
	"testing"

	"github.com/clawqa/clawqa/api/v1alpha1"
)

func TestSundayIsAlsoTheSeventhDay(t *testing.T) {
	for days, want := range map[string]uint64{"7": 0b1, "0": 0b1, "1,7": 0b11, "5-7": 0b1100001, "1-5": 0b111110} {
		if schedule, err := parseSchedule(v1alpha1.Recurrence{Schedule: "7 3 * * " + days}); err != nil || schedule.Dow != want || schedule.Minute != 1<<7 {
			t.Errorf("%s: got %+v, %v", days, schedule, err)
		}
	}
}
