package gateway

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/clawqa/clawqa/internal/safefs"
	"github.com/clawqa/clawqa/qa/openclaw/userconfig"
	"github.com/clawqa/clawqa/qa/supervisor"
)

const (
	idleInterval = 50 * time.Millisecond
	// idleLimit is about what a new lab would cost.
	idleLimit = 20 * time.Second
	// lingerLimit lets a short command of the Gateway's own finish.
	lingerLimit   = 2 * time.Second
	baselineLimit = time.Minute
)

// baseline is the Gateway as it was when it first became ready.
type baseline struct {
	// err says why there is no going back to it.
	err error
	// config is firstConfig with patch, as the Gateway wrote it.
	config, firstConfig []byte
	patch               object
	trees               []safefs.Snapshot
	// topNames are the entries of the Gateway's directory.
	topNames []string
	state    state
	// databases are the paths of those that existed.
	databases []string
	jobs      map[string]cronJob
	logLength int
}

func (g *Gateway) takeBaseline(ctx context.Context) (b baseline) {
	ctx, cancel := context.WithTimeout(ctx, baselineLimit)
	defer cancel()
	b.logLength = len(g.Logs())
	if b.config, b.err = g.files.ReadFile(configFile); b.err != nil {
		return b
	}
	b.firstConfig = b.config
	if b.err = g.checkWorkspaces(g.info.Config); b.err != nil {
		return b
	}
	if b.err = g.snapshotFiles(&b); b.err != nil {
		return b
	}
	if b.state, b.databases, b.err = g.readState(ctx); b.err != nil {
		return b
	}
	b.jobs, b.err = g.cronJobs(ctx)
	return b
}

// Reset takes the Gateway back to where it was when it first became ready. After an error it must not serve
// another scenario.
func (g *Gateway) Reset(ctx context.Context) error {
	if g.baseline.err != nil {
		return g.baseline.err
	}
	// Jobs go first, so that none fires into the rest. A turn that was still running may have added another.
	steps := []func(context.Context) error{
		g.checkConfig, g.resetCron, g.awaitIdle, g.resetCron, g.resetSessions, g.awaitIdle, g.checkProcesses, g.checkConfig,
	}
	for _, step := range steps {
		if err := step(ctx); err != nil {
			return err
		}
	}
	if err := errors.Join(g.restoreFiles(), g.removeTranscriptFiles()); err != nil {
		return err
	}
	if err := g.checkState(ctx); err != nil {
		return err
	}
	g.output.rewind(g.baseline.logLength)
	return nil
}

func (g *Gateway) checkConfig(context.Context) error {
	config, err := g.files.ReadFile(configFile)
	if err == nil && !bytes.Equal(config, g.baseline.config) {
		return errors.New("the Gateway's config has changed")
	}
	return err
}

func (g *Gateway) awaitIdle(ctx context.Context) error {
	for deadline := time.Now().Add(idleLimit); ; time.Sleep(idleInterval) {
		work, err := g.ActiveWork(ctx)
		if err != nil || work == "" {
			return err
		}
		if time.Now().After(deadline) {
			return errors.New("the Gateway did not go idle: " + work)
		}
	}
}

// ActiveWork says what the Gateway is busy with, if anything. gateway.suspend.prepare would tell in one call,
// but its rate limit rules out polling.
func (g *Gateway) ActiveWork(ctx context.Context) (string, error) {
	var preflight struct {
		Safe    bool   `json:"safe"`
		Summary string `json:"summary"`
	}
	if err := g.Client().AskByName(ctx, "gateway.restart.preflight", object{}, &preflight, "safe"); err != nil || !preflight.Safe {
		return cmp.Or(preflight.Summary, "it does not say why"), err
	}
	// The preflight leaves out turns that are queued.
	keys, err := g.sessionKeys(ctx, true)
	if err != nil || len(keys) == 0 {
		return "", err
	}
	return "a turn runs in " + keys[0], nil
}

// checkProcesses kills orphans, and refuses a Gateway that still holds a process other than its own helpers.
func (g *Gateway) checkProcesses(ctx context.Context) error {
	for deadline := time.Now().Add(lingerLimit); ; time.Sleep(idleInterval) {
		if err := g.options.Supervisor.Sweep(ctx); err != nil {
			return err
		}
		all, err := g.options.Supervisor.Descendants(ctx)
		stray := slices.IndexFunc(all, func(process supervisor.Descendant) bool {
			return process.PID != g.Info().PID && !strings.Contains(process.Command, g.info.InstallDir+"/dist/")
		})
		if stray < 0 {
			return err
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("a process is still running: %s", all[stray].Command)
		}
	}
}

// checkWorkspaces refuses a config under which an agent has a workspace that the reset does not know.
func (g *Gateway) checkWorkspaces(text []byte) error {
	var config object
	if err := json.Unmarshal(text, &config); err != nil {
		return err
	}
	agents := objectAt(config, "agents")
	entries, _ := agents["list"].([]any)
	for _, entry := range slices.AppendSeq(entries, maps.Values(objectAt(agents, "entries"))) {
		settings, _ := entry.(object)
		workspace, _ := settings["workspace"].(string)
		alone := workspace == "" && len(entries)+len(objectAt(agents, "entries")) == 1
		if !alone && workspace != g.info.WorkspaceDir && !strings.HasPrefix(workspace, userconfig.HomeWorkspaces) {
			return errors.New("the config has agents or workspaces of its own")
		}
	}
	return nil
}
