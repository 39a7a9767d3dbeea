package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Recurrence says when a suite runs again, and how long its results stay. Changing it starts no new run.
type Recurrence struct {
	// schedule runs the suite again at these times: five cron fields, such as "0 3 * * *", or a name such as @daily.
	// Unset means no schedule. A time that falls during a run or while the suite is suspended is skipped. All the times
	// missed while the operator was down start one run.
	// +kubebuilder:validation:MaxLength=256
	// +kubebuilder:validation:XValidation:rule=`self.matches(r'^\s*(@(yearly|annually|monthly|weekly|daily|midnight|hourly)|[\w*?,/-]+(\s+[\w*?,/-]+){4})\s*$')`,message="must be five cron fields, such as '0 3 * * *', or one of @hourly, @daily, @weekly, @monthly and @yearly; a time zone goes in timeZone"
	// +optional
	Schedule string `json:"schedule,omitempty"`

	// timeZone is the zone of the schedule, such as Europe/Berlin. Unset means UTC.
	// +kubebuilder:validation:MaxLength=64
	// +optional
	TimeZone string `json:"timeZone,omitempty"`

	// retention is how long a finished run's QAScenarios and artifact ConfigMaps stay, such as 72h. Unset means until
	// later runs replace them. The suite and its verdict always stay.
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=32
	// +kubebuilder:validation:Pattern=`^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$`
	// +kubebuilder:validation:XValidation:rule="duration(self) >= duration('1m')",message="must be at least 1m"
	// +optional
	Retention *metav1.Duration `json:"retention,omitempty"`
}

// Trigger is what started a run.
// +kubebuilder:validation:Enum=Change;Rerun;Schedule;Commit
type Trigger string

// The triggers.
const (
	TriggerChange   Trigger = "Change"
	TriggerRerun    Trigger = "Rerun"
	TriggerSchedule Trigger = "Schedule"
	TriggerCommit   Trigger = "Commit"
)

// Timeline is the part of a suite's status about earlier runs and the next one.
type Timeline struct {
	// trigger is what started the current run: Change (the suite is new, or its spec or an object that it names has
	// changed), Rerun (the annotation), Schedule or Commit. It is unset before the first run.
	// +optional
	Trigger Trigger `json:"trigger,omitempty"`

	// nextRunTime is when the schedule starts the next run. It is unset without a schedule, during a run and while the
	// suite is suspended.
	// +optional
	NextRunTime *metav1.Time `json:"nextRunTime,omitempty"`

	// polls has an entry for each git ref that is polled for a new commit once the run is over. It is empty if none is.
	// +listType=atomic
	// +optional
	Polls []Poll `json:"polls,omitempty"`

	// history holds the last ten runs that have ended, the latest first. It is empty until one has.
	// +listType=atomic
	// +optional
	History []PastRun `json:"history,omitempty"`

	// timings holds the durations of the 64 slowest groups of scenarios in the last run that was not stopped early. The
	// next run starts the slowest first. It is empty before such a run.
	// +listType=atomic
	// +optional
	Timings []Timing `json:"timings,omitempty"`
}

// Timing is how long a group of scenarios that can share a lab took.
type Timing struct {
	// group is the hash of the scenarios' set-up, or the id of a scenario that has a lab to itself.
	Group string `json:"group"`

	// scenarios is the number of the group's scenarios that ran.
	Scenarios int32 `json:"scenarios"`

	// totalMs is the sum of their durations, in milliseconds.
	TotalMs int64 `json:"totalMs"`
}

// Poll is the state of the polling of one ref of a repository.
type Poll struct {
	// url of the repository.
	URL string `json:"url"`

	// ref is the ref that the spec gave. Unset means the default branch.
	// +optional
	Ref string `json:"ref,omitempty"`

	// count is the number of polls since the run ended. Unset means 0.
	// +optional
	Count int64 `json:"count,omitempty"`

	// nextTime is when the next poll is due.
	NextTime metav1.Time `json:"nextTime"`

	// error says why the latest poll failed, and is unset if it did not. It does not change the verdict.
	// +optional
	Error string `json:"error,omitempty"`
}

// PastRun is a run that has ended.
type PastRun struct {
	// number of the run.
	Number int64 `json:"number"`

	// trigger is what started the run. Unset means that it was not recorded.
	// +optional
	Trigger Trigger `json:"trigger,omitempty"`

	// phase is the run's verdict. A run that a later one interrupted is Cancelled, with the reason Superseded.
	Phase Phase `json:"phase"`

	Cause `json:",inline"`

	// startTime is when the run started. It is unset if it never did.
	// +optional
	StartTime *metav1.Time `json:"startTime,omitempty"`

	// completionTime is when the run ended. Unset means that it was not recorded.
	// +optional
	CompletionTime *metav1.Time `json:"completionTime,omitempty"`

	// total is the number of scenarios selected.
	// +optional
	Total int32 `json:"total"`

	// passed counts the scenarios that passed at the first attempt.
	// +optional
	Passed int32 `json:"passed"`

	// flaky counts the scenarios that passed on a later attempt.
	// +optional
	Flaky int32 `json:"flaky"`

	// failed counts the scenarios in which the Gateway misbehaved.
	// +optional
	Failed int32 `json:"failed"`

	// errored counts the scenarios that ended in Error.
	// +optional
	Errored int32 `json:"errored"`

	// gateway identifies the Gateway that was tested. It is unset if none started.
	// +optional
	Gateway TestedGateway `json:"gateway,omitzero"`

	// commits are the commits of the run's git sources. It is empty if it had none.
	// +listType=atomic
	// +optional
	Commits []string `json:"commits,omitempty"`
}
