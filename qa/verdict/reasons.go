package verdict

// Reasons that a runner gives. They appear in status and conditions, so each is one CamelCase word.
const (
	ReasonStepFailed           = "StepFailed"
	ReasonFlowTimedOut         = "FlowTimedOut"
	ReasonScenarioInvalid      = "ScenarioInvalid"
	ReasonScriptError          = "ScriptError"
	ReasonGatewayUnsupported   = "GatewayUnsupported"
	ReasonNotApplicable        = "NotApplicable"
	ReasonCancelled            = "Cancelled"
	ReasonConfigRejected       = "ConfigRejected"
	ReasonInstallDirInvalid    = "InstallDirInvalid"
	ReasonPluginMissing        = "PluginMissing"
	ReasonRepoIncomplete       = "RepoIncomplete"
	ReasonGatewayStartFailed   = "GatewayStartFailed"
	ReasonRepairUnsupported    = "RepairUnsupported"
	ReasonRepairFailed         = "RepairFailed"
	ReasonGatewayExited        = "GatewayExited"
	ReasonProviderUnavailable  = "ProviderUnavailable"
	ReasonFixtureMissing       = "FixtureMissing"
	ReasonJournalIncomplete    = "JournalIncomplete"
	ReasonTransportUnavailable = "TransportUnavailable"
	ReasonWriteOutcomeUnknown  = "WriteOutcomeUnknown"
	ReasonRunnerFault          = "RunnerFault"
)
