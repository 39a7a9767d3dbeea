package runner

import (
	"context"
	"encoding/json"
	"io"
	"maps"
	"time"

	"github.com/clawqa/clawqa/internal/safefs"
	"github.com/clawqa/clawqa/qa/lab/checkout"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/openclaw/backup"
	"github.com/clawqa/clawqa/qa/openclaw/mergepatch"
	"github.com/clawqa/clawqa/qa/openclaw/userconfig"
	"github.com/clawqa/clawqa/qa/verdict"
)

// ownStateBootLimit has room for the migration of months of sessions.
const ownStateBootLimit = 30 * time.Minute

// fetchOwnState unpacks the user's state, if the lab is to have it. A side with no config gets the state's.
func (r *Runner) fetchOwnState(ctx context.Context, config *labapi.Config) (*backup.State, error) {
	if !r.lab.setup.OwnState {
		return nil, nil
	}
	if why := r.lab.unconfinedReason; why != "" {
		return nil, verdict.Failuref(verdict.ReasonNotConfined, "your own state is opened only in a lab that is confined, and this one is not, since %s", why)
	}
	files, err := safefs.Open(r.options.StateDir)
	if err != nil {
		return nil, err
	}
	defer func() { _ = files.Close() }()
	var state backup.State
	err = r.download(ctx, config.Peers[labapi.RoleCheckout], func(source checkout.Client) error {
		return source.State(ctx, func(archive io.Reader) (err error) {
			state, err = backup.Unpack(ctx, archive, files)
			return err
		})
	})
	if err == nil {
		config.Baseline.Inputs, err = withConfigOf(state, config.Baseline.Inputs)
	}
	if err == nil {
		config.Inputs, err = withConfigOf(state, config.Inputs)
	}
	if err != nil {
		return nil, verdict.Failuref(verdict.ReasonStateUnavailable, "copy your state into the lab: %v", err)
	}
	return &state, nil
}

func withConfigOf(state backup.State, inputs labapi.Inputs) (_ labapi.Inputs, err error) {
	var given userconfig.Config
	_ = json.Unmarshal(inputs[labapi.InputConfig], &given) // With no config it stays empty.
	if given.Settings != nil || state.Config == nil {
		return inputs, nil
	}
	config := userconfig.Ready(mergepatch.Copy(state.Config), userconfig.Options{}).Config
	config.Includes, config.Plugins = state.Includes, given.Plugins
	with := labapi.Inputs{}
	maps.Copy(with, inputs)
	with[labapi.InputConfig], err = json.Marshal(config)
	return with, err
}
