package gateway

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"reflect"
	"strings"

	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/openclaw/mergepatch"
	"github.com/clawqa/clawqa/qa/openclaw/userconfig"
	"github.com/clawqa/clawqa/qa/verdict"
)

// configStamp is the section in which a Gateway notes which release has written its config.
const configStamp = "meta"

// Other returns a second Gateway for the same files, port and log. The two take turns, and closing either closes both.
func (g *Gateway) Other(options Options) (*Gateway, error) { return describe(options, g.site) }

// WithoutChannel returns a user's patch without what it says of a channel that the lab does not have.
func WithoutChannel(patch map[string]any, id string) map[string]any {
	patch = mergepatch.Copy(patch)
	delete(objectAt(patch, "channels"), id)
	delete(objectAt(patch, "plugins", "entries"), id)
	return patch
}

func (g *Gateway) writtenConfig() (config object) {
	_ = json.Unmarshal(g.info.Config, &config) // It was made from such a map.
	return config
}

func (g *Gateway) writeConfig(config object) error {
	files, err := g.options.Layers.Own.Includes.Files(config)
	for name, data := range files {
		err = errors.Join(err, g.files.Replace(path.Join(tempRoot, name), data, 0o600))
	}
	return err
}

// configIn reads the config of the Gateway's directory, or of a copy of it.
func (g *Gateway) configIn(dir string) (object, error) {
	return userconfig.Parse(openclaw.ConfigFile, func(name string) ([]byte, error) { return g.files.ReadFile(path.Join(dir, name)) })
}

// TakeOver does to the files of a Gateway that has stopped what a rollout of this one would. The lab's own settings are
// spelt for this release. What the other has written into its config stays, unless the rollout brings another config.
func (g *Gateway) TakeOver(from *Gateway) error {
	ours, theirs := g.options.Layers, from.options.Layers
	if err := g.bringFiles(theirs.Own); err != nil {
		return err
	}
	left, err := g.configIn(tempRoot)
	if err != nil {
		return fmt.Errorf("read the config that the Gateway has left: %w", err)
	}
	written, config := from.writtenConfig(), g.writtenConfig()
	g.inherited = withEdits(object{}, written, left)
	sameLayout := reflect.DeepEqual(ours.Own.Includes, theirs.Own.Includes)
	switch {
	case sameLayout && reflect.DeepEqual(written, config):
		return nil
	case ours.Own.Digest == theirs.Own.Digest && mergepatch.Equal(ours.User, theirs.User):
		config = withEdits(config, written, left)
	case left[configStamp] != nil:
		config[configStamp] = left[configStamp]
	}
	return g.writeConfig(config)
}

// withEdits returns config with the changes that have made after of before.
func withEdits(config, before, after object) object {
	config = maps.Clone(config)
	if config == nil {
		config = object{}
	}
	for key := range before {
		if _, stays := after[key]; !stays {
			delete(config, key)
		}
	}
	for key, value := range after {
		switch {
		case reflect.DeepEqual(before[key], value):
		case objectAt(after, key) != nil:
			config[key] = withEdits(objectAt(config, key), objectAt(before, key), objectAt(after, key))
		default:
			config[key] = value
		}
	}
	return config
}

// StartAsItIs boots the Gateway on whatever state there is, with no repair. It cannot be reset afterwards.
func (g *Gateway) StartAsItIs(ctx context.Context) error {
	g.baseline.err = errors.New("the Gateway has started on an earlier state")
	if err := g.boot(ctx); err != nil {
		return err
	}
	if err := g.checkSupport(ctx); err != nil {
		return err
	}
	return g.checkOwnPlugins(ctx)
}

// Stop ends the Gateway's process, if it has one, as a rollout would.
func (g *Gateway) Stop(ctx context.Context) error {
	if l := g.life.Load(); l == nil || l.isSettled() {
		return nil
	}
	return g.stop(ctx, restartGrace)
}

// Doctor runs OpenClaw's repair while the Gateway is stopped. If that gives up, the error is a *verdict.Failure.
func (g *Gateway) Doctor(ctx context.Context) error {
	exit, err := g.Exec(ctx, openclaw.Command{
		Argv: g.info.Argv(strings.Fields(openclaw.DoctorCommand)[1:]...), Env: openclaw.DoctorEnv(), Limit: max(g.options.BootLimit, bootLimit),
	})
	_, _ = fmt.Fprintf(g.output, "$ %s\n%s%s", openclaw.DoctorCommand, exit.Stdout, exit.Stderr)
	if err == nil && exit.Code != 0 {
		return verdict.Failuref(verdict.ReasonRepairFailed, "Doctor exited with code %d: %s", exit.Code, g.excerpt(append(exit.Stdout, exit.Stderr...)))
	}
	return errors.Join(err, g.options.Supervisor.Sweep(ctx))
}

// Version is the Gateway's release.
func (g *Gateway) Version() string { return g.options.Supervisor.Hello.Version }

// WhileAlive returns a context that also ends if the Gateway's present process ends unasked.
func (g *Gateway) WhileAlive(ctx context.Context) (_ context.Context, release func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	l := g.life.Load()
	stop := context.AfterFunc(l.ended, func() {
		if l.wanted.Load() {
			cancel(l.failure())
		}
	})
	return ctx, func() { stop(); cancel(nil) }
}
