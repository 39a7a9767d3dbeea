package v1alpha1

// Prefix starts every label, annotation and finalizer of ours.
const Prefix = "clawqa.dev/"

// Labels on the objects that the operator makes.
const (
	// LabelOwner is the UID of the suite, or of the scenario on its own, that an object was made for.
	LabelOwner = Prefix + "owner-uid"
	// LabelSuite is the name of the suite that an object was made for.
	LabelSuite = Prefix + "suite"
	// LabelRun is the number of the owner's run.
	LabelRun = Prefix + "run"
	// LabelLab is the name of the lab that a pod belongs to.
	LabelLab = Prefix + "lab"
	// LabelPod says which of a lab's pods this is: gateway, provider, crabline or checkout.
	LabelPod = Prefix + "pod"
	// LabelArtifact marks a ConfigMap that holds artifacts: a report or evidence.
	LabelArtifact = Prefix + "artifact"
)

// PodServer is the name of the pod that runs a local stand-in for a chat service. It is "crabline" for the WhatsApp
// relay too, since users' patches select the pod by that name.
const PodServer = "crabline"

// Annotations that users set.
const (
	// AnnotationRerun starts a new run whenever it takes a new value.
	AnnotationRerun = Prefix + "rerun"
	// AnnotationCancel cancels the run whose number it holds.
	AnnotationCancel = Prefix + "cancel"
	// AnnotationRetryTeardown, on a QALab that is kept, retries what is left of its teardown whenever it takes a new value.
	AnnotationRetryTeardown = Prefix + "retry-teardown"
)

// AnnotationID is the scenario's id, on a QAScenario that a suite made.
const AnnotationID = Prefix + "id"

// LabelBaseline marks a QAScenario that runs on the Gateway of compareWith.
const LabelBaseline = Prefix + "baseline"

// The finalizers of a QALab, one for each stage of its teardown.
const (
	FinalizerDrain       = Prefix + "drain"
	FinalizerStopGateway = Prefix + "stop-gateway"
	FinalizerCapture     = Prefix + "capture"
	FinalizerRelease     = Prefix + "release"
	FinalizerRuntime     = Prefix + "runtime"
)

// FinalizerStopProof keeps a deleted Gateway pod until its lab has read, in the pod's status, that the containers
// ended.
const FinalizerStopProof = Prefix + "stop-proof"

// LabFinalizers returns a lab's finalizers in the order that they are removed.
func LabFinalizers() []string {
	return []string{FinalizerDrain, FinalizerStopGateway, FinalizerCapture, FinalizerRelease, FinalizerRuntime}
}

// The conditions of a suite and of a scenario.
const (
	// ConditionReady is True for a pass, False for any other verdict, and Unknown until there is one.
	ConditionReady = "Ready"
	// ConditionReconciling is present, and True, until there is a verdict.
	ConditionReconciling = "Reconciling"
	// ConditionStalled is present, and True, with every verdict but a pass.
	ConditionStalled = "Stalled"
	// ConditionFinished is True once the run is over, whatever its verdict.
	ConditionFinished = "Finished"
)
