package verdict

// Reasons that come from the cluster and not from a runner.
const (
	ReasonEvicted           = "Evicted"
	ReasonOOMKilled         = "OOMKilled"
	ReasonPodLost           = "PodLost"
	ReasonContainerExited   = "ContainerExited"
	ReasonContainerStuck    = "ContainerStuck"
	ReasonImageUnavailable  = "ImageUnavailable"
	ReasonImageChanged      = "ImageChanged"
	ReasonAdmissionRefused  = "AdmissionRefused"
	ReasonRunnerUnreachable = "RunnerUnreachable"
	ReasonResultInvalid     = "ResultInvalid"
	ReasonLabLost           = "LabLost"
	ReasonScenarioLost      = "ScenarioLost"
	ReasonTimedOut          = "TimedOut"
	ReasonFailFast          = "FailFast"
)

// ReasonWaitingForChannel is not a failure: another lab has a channel that serves one at a time.
const ReasonWaitingForChannel = "WaitingForChannel"

// ReasonWaitingForCapacity is not a failure: other runs have all the labs that the cluster may hold.
const ReasonWaitingForCapacity = "WaitingForCapacity"

// ReasonDiagnosing is that of a scenario that has failed after others, and is tried alone before its verdict is given.
const ReasonDiagnosing = "Diagnosing"

// Reasons of a run or a scenario that is under way.
const (
	ReasonRetrying  = "Retrying"
	ReasonStopping  = "Stopping"
	ReasonSuspended = "Suspended"
)

// Reasons for refusing a run before anything starts.
const (
	ReasonSourceNotFound = "SourceNotFound"
	ReasonSpecInvalid    = "SpecInvalid"
	ReasonPatchRefused   = "PatchRefused"
)
