package whatsapp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/clawqa/clawqa/internal/spelling"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/transport"
	"github.com/clawqa/clawqa/qa/verdict"
)

// The keys of execution.config that the adapter reads.
const (
	implementationKey = "whatsappScenario"
	overridesKey      = "gatewayOverrides"
	captureKey        = "captureContent"
)

// prepareFlow runs before the scenario's deadline starts, so a slow reconnect takes nothing from a quiet window.
func prepareFlow(ctx context.Context, own transport.Adapter, setup transport.FlowSetup) (transport.Prepared, error) {
	a, ok := own.(*adapter)
	if !ok {
		return transport.Prepared{}, fmt.Errorf("%T is not the WhatsApp adapter", own)
	}
	scenario, err := implement(setup.Scenario)
	if err != nil {
		return transport.Prepared{}, invalid(err)
	}
	config := scenario.Execution.Config
	if a.group == "" && needsGroup(config) {
		return transport.Prepared{Skip: "needs a WhatsApp group, and " + errNoGroup.Error()}, nil
	}
	overrides, err := a.overrides(config)
	if err != nil {
		return transport.Prepared{}, invalid(err)
	}
	a.mu.Lock()
	a.gateway, a.showsContent = setup.Gateway, config[captureKey] == true || os.Getenv(captureContentEnv) == "1"
	a.mu.Unlock()

	// With no overrides, this undoes those of the scenario before.
	if err := setup.Configure(ctx, overrides); err != nil {
		return transport.Prepared{}, fmt.Errorf("apply execution.config.%s: %w", overridesKey, err)
	}
	if err := a.awaitStable(ctx); err != nil {
		return transport.Prepared{}, err
	}
	// A Gateway that logs in answers what was sent to it while it was away.
	if len(a.State().Snapshot().Events) > 0 {
		err = a.Reset(ctx)
	}
	return transport.Prepared{Scenario: scenario}, err
}

func invalid(err error) error {
	return &verdict.Failure{Reason: verdict.ReasonScenarioInvalid, Message: err.Error()}
}

// needsGroup also knows the key by which the shared flows choose their chat.
func needsGroup(config object) bool {
	capabilities, _ := config["requiredCapabilities"].([]any)
	kind := config["conversationKind"]
	return slices.Contains(capabilities, any(string(catalog.Rooms))) || kind == "group" || kind == "channel"
}

// overrides returns the scenario's config patch, with the addresses that its file cannot know.
func (a *adapter) overrides(config object) (patch object, err error) {
	text, err := json.Marshal(config[overridesKey])
	if err != nil {
		return nil, err
	}
	group, _ := json.Marshal(a.group) // Any string can be encoded.
	addresses := strings.NewReplacer(`"$group"`, string(group), `"$driver"`, `"`+a.driverPhone+`"`)
	if json.Unmarshal([]byte(addresses.Replace(string(text))), &patch) != nil {
		return nil, fmt.Errorf("execution.config.%s must be a map", overridesKey)
	}
	if len(patch) == 0 {
		return nil, nil
	}
	// The plugin reads some settings, such as approvals, only as an account starts, and a new name restarts it.
	// mergepatch.Apply would drop the patch's nulls.
	account := patch
	for _, key := range []string{"channels", Channel, "accounts", accountID} {
		if _, given := account[key]; !given {
			account[key] = object{}
		}
		if account, _ = account[key].(object); account == nil {
			return nil, fmt.Errorf("execution.config.%s must keep the account %s", overridesKey, accountID)
		}
	}
	account["name"] = fmt.Sprintf("qa-%08x", crc32.ChecksumIEEE(text))
	return patch, nil
}

// implementations has the built-in scenarios by OpenClaw's names for them, such as whatsappQaOutboundPollScenario.
var implementations = sync.OnceValues(func() (map[string]*catalog.Scenario, error) {
	builtin, err := catalog.Load(catalog.Builtin())
	if err != nil {
		return nil, err
	}
	byName := map[string]*catalog.Scenario{}
	for _, scenario := range builtin.Scenarios {
		if words, ours := strings.CutPrefix(scenario.ID, Channel+"-"); ours {
			name := Channel + "Qa"
			for word := range strings.SplitSeq(words, "-") {
				name += strings.ToUpper(word[:1]) + word[1:]
			}
			byName[name+"Scenario"] = scenario
		}
	}
	return byName, nil
})

// implement resolves execution.config.whatsappScenario to a built-in scenario, and returns the file merged with that
// one's config. A module flow also gets its steps.
func implement(file *catalog.Scenario) (*catalog.Scenario, error) {
	name, isModule := file.Execution.Config[implementationKey], file.Flow.Module != nil
	switch {
	case name == nil && isModule:
		return nil, errors.New("a module flow on WhatsApp needs execution.config." + implementationKey)
	case name == nil:
		return file, nil
	}
	known, err := implementations()
	if err != nil {
		return nil, err
	}
	chosen := known[fmt.Sprint(name)]
	if chosen == nil {
		return nil, fmt.Errorf("execution.config.%s: there is no implementation %.120q%s",
			implementationKey, fmt.Sprint(name), spelling.Hint(fmt.Sprint(name), slices.Sorted(maps.Keys(known))))
	}
	merged := *file
	merged.Execution.Config = maps.Clone(chosen.Execution.Config)
	maps.Copy(merged.Execution.Config, file.Execution.Config)
	if merged.Execution.ConfigJSON, err = json.Marshal(merged.Execution.Config); err != nil {
		return nil, err
	}
	if isModule {
		merged.Flow, merged.Source = chosen.Flow, chosen.Source
	}
	if merged.Mock == nil {
		merged.Mock = chosen.Mock
	}
	return &merged, nil
}
