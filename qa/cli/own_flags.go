package cli

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/internal/text"
	"github.com/clawqa/clawqa/qa/cli/findbot"
	"github.com/clawqa/clawqa/qa/transport"
)

const (
	configFlag     = "config"
	workspaceFlag  = "workspace"
	pluginFlag     = "plugin"
	baselinePrefix = "baseline-"
)

// ownFiles holds the local files that one --config, --workspace or --plugin flag names.
type ownFiles struct {
	// reference points into the suite's spec, so changing its name changes the suite.
	reference *v1alpha1.LocalReference
	flag      string
	keys      map[string][]byte
}

// addOwnFlags adds the flags for the user's own config, workspace and plugins.
func addOwnFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.String(baselinePrefix+openclawFlag, "", "with --local, compare with this `VERSION|DIR` of OpenClaw")
	for prefix, whose := range map[string]string{"": "your", baselinePrefix: "compare with this"} {
		flags.String(prefix+configFlag, "", whose+" openclaw.json `FILE`; its secrets are stripped")
		flags.String(prefix+workspaceFlag, "", whose+" workspace `DIR`, which is copied")
		flags.StringArray(prefix+pluginFlag, nil, whose+" plugin, as a `DIR|TGZ` (repeatable)")
	}
}

// applyOwnFlags reads the files that the flags name, and makes the suite refer to them as Secrets.
func (m *manifest) applyOwnFlags(cmd *cobra.Command) error {
	isLocal, _ := cmd.Flags().GetBool("local")
	spec := &m.suite.Spec
	if m.found {
		return nil
	}
	var baseline v1alpha1.BaselineGateway
	if spec.CompareWith != nil {
		baseline = spec.CompareWith.Gateway
	}
	version, _ := cmd.Flags().GetString(baselinePrefix + openclawFlag)
	if version != "" {
		baseline.Image = version
	} else if isLocal && baseline.Image != "" {
		return errors.New("--local runs no image: choose the baseline of spec.compareWith with --baseline-openclaw")
	}
	if err := errors.Join(m.readOwn(cmd, "", &spec.Gateway.OwnSetup), m.readOwn(cmd, baselinePrefix, &baseline.OwnSetup)); err != nil {
		return err
	}
	if version != "" || baseline.ConfigFrom != nil || baseline.WorkspaceFrom != nil || baseline.Plugins != nil {
		spec.CompareWith = cmp.Or(spec.CompareWith, &v1alpha1.CompareWith{})
		spec.CompareWith.Gateway = baseline
	}
	// The default transport has one channel, so another can only be the user's.
	if lane := &spec.Transport; spec.Gateway.ConfigFrom != nil && lane.Driver == transport.DefaultDriver && lane.Channel != "" && lane.Channel != lane.Driver {
		for _, source := range []*v1alpha1.ConfigSource{spec.Gateway.ConfigFrom, baseline.ConfigFrom} {
			if source != nil {
				source.Channel = lane.Channel
			}
		}
		lane.Channel = ""
	}
	return applyRehearsalFlags(cmd, spec.CompareWith)
}

func (m *manifest) readOwn(cmd *cobra.Command, prefix string, own *v1alpha1.OwnSetup) (problems error) {
	flags := cmd.Flags()
	refer := func(flag, path string, read func(string) (map[string][]byte, error)) *v1alpha1.LocalReference {
		keys, err := read(path)
		if err != nil {
			problems = errors.Join(problems, fmt.Errorf("--%s: %w", prefix+flag, err))
		}
		// This placeholder has a space, so it cannot clash with the name of a real Secret.
		reference := &v1alpha1.LocalReference{Name: "--" + prefix + flag + " " + path}
		m.own = append(m.own, ownFiles{reference, prefix + flag, keys})
		return reference
	}
	if path, _ := flags.GetString(prefix + configFlag); flags.Changed(prefix + configFlag) {
		source := &v1alpha1.ConfigSource{Secret: refer(configFlag, path, findbot.ReadConfig)}
		// The baseline talks on the channel that the suite has chosen.
		if chosen := cmp.Or(own.ConfigFrom, m.suite.Spec.Gateway.ConfigFrom); chosen != nil {
			source.Channel = chosen.Channel
		}
		own.ConfigFrom = source
	}
	if path, _ := flags.GetString(prefix + workspaceFlag); flags.Changed(prefix + workspaceFlag) {
		own.WorkspaceFrom = []v1alpha1.WorkspaceSource{{Secret: refer(workspaceFlag, path, func(path string) (map[string][]byte, error) {
			return findbot.ReadWorkspace(path, findbot.WorkspaceBytes, func(line string) { cmd.PrintErrln(text.Line(line)) })
		})}}
	}
	if paths, _ := flags.GetStringArray(prefix + pluginFlag); len(paths) > 0 {
		own.Plugins = nil
		for _, path := range paths {
			own.Plugins = append(own.Plugins, v1alpha1.PluginSource{Secret: refer(pluginFlag, path, findbot.ReadFiles)})
		}
	}
	return problems
}
