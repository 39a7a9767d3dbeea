package external

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/openclaw/userconfig"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/transport"
)

// protocolVersion is the one that this package speaks.
const protocolVersion = 1

// declaration is one of a manifest's qaRunners.
type declaration struct {
	CommandName    string       `json:"commandName"`
	Channel        string       `json:"channel"`
	Protocol       int          `json:"protocol"`
	Main           string       `json:"main"`
	CredentialKind string       `json:"credentialKind"`
	Isolated       bool         `json:"isolated"`
	Lacks          catalog.Gaps `json:"lacks"`
}

// declared returns the runner that a manifest has for the suite's channel, if the two agree on it.
func declared(manifest []byte, stated transport.Factory) (declaration, error) {
	runner, err := find(manifest, stated)
	if err != nil {
		return runner, fmt.Errorf("%s of the adapter %s: %w", openclaw.PluginManifest, stated.Companion.Image, err)
	}
	return runner, nil
}

func find(manifest []byte, stated transport.Factory) (declaration, error) {
	if len(manifest) == 0 {
		return declaration{}, errors.New("it is missing or empty")
	}
	var plugin struct {
		QARunners []declaration `json:"qaRunners"`
	}
	// The Gateway reads the same file as JSON5.
	parsed, err := userconfig.Parse("the file", func(string) ([]byte, error) { return manifest, nil })
	if err != nil {
		return declaration{}, err
	}
	plain, err := json.Marshal(parsed)
	if err := errors.Join(err, json.Unmarshal(plain, &plugin)); err != nil {
		return declaration{}, err
	}
	var channels []string
	for _, runner := range plugin.QARunners {
		channels = append(channels, cmp.Or(runner.Channel, runner.CommandName))
	}
	i := slices.Index(channels, stated.Channel)
	if i < 0 {
		return declaration{}, fmt.Errorf("qaRunners has no channel %s, only [%s]", stated.Channel, strings.Join(channels, ", "))
	}
	runner := plugin.QARunners[i]
	switch {
	case runner.Protocol != protocolVersion:
		return runner, fmt.Errorf("its runner must have protocol %d: one that is loaded through qa-runner-api.ts or runtime-api.ts cannot run here", protocolVersion)
	case !filepath.IsLocal(runner.Main):
		return runner, errors.New("its runner's main must be the path of a program beside the manifest")
	case runner.CredentialKind != stated.CredentialKind:
		return runner, fmt.Errorf("its credentialKind is %q, and the suite says %q", runner.CredentialKind, stated.CredentialKind)
	case runner.Isolated != stated.Isolated:
		return runner, fmt.Errorf("its isolated is %t, and the suite says %t", runner.Isolated, stated.Isolated)
	}
	return runner, nil
}
