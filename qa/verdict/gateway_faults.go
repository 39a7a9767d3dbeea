package verdict

import (
	"regexp"
	"slices"
)

var notLoaded = regexp.MustCompile(`^plugin \S+ did not load`)

// PluginNotLoaded is the failure of a Gateway that has a plugin, of the user's or its own, and does not load it.
func PluginNotLoaded(id, why string) *Failure {
	return &Failure{Reason: ReasonPluginMissing, Message: "plugin " + id + " did not load: " + why}
}

// IsPluginNotLoaded tells that failure from the others with its reason, where the lab failed to bring a plugin.
func (f *Failure) IsPluginNotLoaded() bool {
	return f.Reason == ReasonPluginMissing && notLoaded.MatchString(f.Message)
}

// gatewayFaults are the reasons of a Gateway that will not boot, or stay up, as it is set up.
var gatewayFaults = []string{ReasonConfigRejected, ReasonGatewayStartFailed, ReasonGatewayExited, ReasonRepairFailed}

// IsGatewayFault says whether the Gateway is to blame for the failure. Every other one is ours.
func (f *Failure) IsGatewayFault() bool {
	return slices.Contains(gatewayFaults, f.Reason) || f.IsPluginNotLoaded()
}

// IsGatewayFault says whether the result is an Error for which the Gateway is to blame.
func (r Result) IsGatewayFault() bool {
	return r.Phase == Error && (&Failure{Reason: r.Reason, Message: r.Message}).IsGatewayFault()
}
