package verdict

// Reasons of git sources, and of the vitest, playwright and script scenarios that run in their checkouts.
const (
	ReasonCheckoutFailed = "CheckoutFailed"
	ReasonInstallFailed  = "InstallFailed"
	ReasonTestFailed     = "TestFailed"
	ReasonTestTimedOut   = "TestTimedOut"
	ReasonTestsSkipped   = "TestsSkipped"
	ReasonTestBlocked    = "TestBlocked"
	ReasonTestNotRun     = "TestNotRun"
	ReasonNoTests        = "NoTests"
	ReasonReportUnusable = "ReportUnusable"
)
