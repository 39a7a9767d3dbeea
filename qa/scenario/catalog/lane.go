package catalog

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/clawqa/clawqa/qa/scenario/jsparse"
)

// Capabilities is what a run offers its scenarios. The caller fills it from the provider and transport registries.
type Capabilities struct {
	// ProviderMode is the provider's name, such as mock-openai.
	ProviderMode string
	// Live is true when a real model answers.
	Live bool
	// MockKeys has each key of scenario.mock that any provider reads, and says whether this one does.
	MockKeys map[string]bool
	// PrimaryModel is provider/model.
	PrimaryModel string
	// Driver is the transport's name.
	Driver string
	// Channel is the channel's id. Empty means that it is the driver's name.
	Channel string
	// Mapped are the user's channels that this one stands in for. Only a chat scenario can run on those.
	Mapped []string
	// StandsInFor names another driver whose scenarios run on this one.
	StandsInFor string
	// Lacks says, by capability, why the transport does not have it.
	Lacks Gaps
	// DefaultPack, unless empty, takes the place of BaselinePack.
	DefaultPack string
	// ModuleFlows is true when the transport can run `flow.module`.
	ModuleFlows bool
	// Checkout is true when there is a checkout in which vitest, playwright and script scenarios can run.
	Checkout bool
}

// authMode is how the Gateway signs in to its model. A lab gives it an API key for a live one, and never a subscription.
func (l Capabilities) authMode() string {
	if l.Live {
		return "api-key"
	}
	return ""
}

// Fits returns why the scenario cannot run on the lane, or "" if it can.
func (s *Scenario) Fits(lane Capabilities) (skipReason string) {
	e := s.Execution
	if e.Kind != KindFlow {
		if !lane.Checkout {
			return fmt.Sprintf("a %s scenario needs a checkout to run %s in, such as a git source", e.Kind, e.Path)
		}
		return ""
	}
	if s.RuntimeParityTier == "live-only" && !lane.Live {
		return "needs a live model, and the provider is " + lane.ProviderMode
	}
	driver := e.configText("requiredChannelDriver")
	if driver == lane.StandsInFor {
		driver = ""
	}
	provider, model, _ := strings.Cut(lane.PrimaryModel, "/")
	for _, need := range []struct{ what, want, have string }{
		{"provider mode", e.ProviderMode, lane.ProviderMode},
		{"provider mode", e.configText("requiredProviderMode"), lane.ProviderMode},
		{"model provider", e.configText("requiredProvider"), provider},
		{"model", e.configText("requiredModel"), model},
		{"auth mode", e.configText("authMode"), lane.authMode()},
		{"transport driver", driver, lane.Driver},
	} {
		if need.want != "" && need.want != need.have {
			return fmt.Sprintf("needs %s %s, and the run has %s", need.what, need.want, cmp.Or(need.have, "none"))
		}
	}
	mapped := s.isChat() && slices.Contains(lane.Mapped, e.Channel())
	if channel := cmp.Or(lane.Channel, lane.Driver); len(e.Channels) > 0 && !mapped && !slices.Contains(e.Channels, channel) {
		return fmt.Sprintf("needs channel %s, and the run has %s", strings.Join(e.Channels, " or "), channel)
	}
	capabilities, _ := e.Config["requiredCapabilities"].([]any)
	for _, capability := range capabilities {
		if why := lane.Lacks[Capability(fmt.Sprint(capability))]; why != "" {
			return fmt.Sprintf("needs %s: %s", capability, why)
		}
	}
	if reason := s.needsOtherMock(lane); reason != "" {
		return reason
	}
	if s.Flow.Module != nil && !lane.ModuleFlows {
		return fmt.Sprintf("is a module flow, which transport %s cannot run", lane.Driver)
	}
	if module := s.Flow.privateImport(); module != "" {
		return fmt.Sprintf("needs the module %s, which is not part of the published Gateway or of this runner", module)
	}
	return ""
}

func (s *Scenario) isChat() bool {
	if len(s.Flow.Steps) == 0 || len(s.Flow.Steps[0].Actions) == 0 {
		return false
	}
	_, isTurn := s.Flow.Steps[0].Actions[0].(*Turn)
	return isTurn
}

// privateImport returns a module of OpenClaw's own runner that the flow imports whatever happens.
// Finding that out by running the flow would cost a boot.
func (f *Flow) privateImport() string {
	for _, step := range f.Steps {
		for _, action := range step.Actions {
			if set, ok := action.(*Set); ok && set.Value != nil && set.Value.Kind == ValueExpr {
				if module := jsparse.FirstCall(set.Value.Source, "qaImport"); strings.HasPrefix(module, ".") {
					return module
				}
			}
		}
	}
	return ""
}

func (e Execution) configText(key string) string {
	text, _ := e.Config[key].(string)
	return strings.TrimSpace(text)
}
