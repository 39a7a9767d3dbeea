package gateway

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/clawqa/clawqa/internal/redact"
	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/supervisor"
	"github.com/clawqa/clawqa/qa/verdict"
)

const (
	// bootLimit is generous because labs that share a small node boot side by side.
	bootLimit    = 5 * time.Minute
	channelLimit = 2 * time.Minute
	restartGrace = 30 * time.Second
	// finalGrace is shorter: a Gateway with a hung turn would use all of it, for a state that nobody needs.
	finalGrace     = 5 * time.Second
	lastWordsBytes = 3 << 10
)

// life is one process of the Gateway.
type life struct {
	process   *supervisor.Process
	lastWords *redact.Tail
	// ended has a *verdict.Failure as its cause once the process has exited.
	ended context.Context
	// exit is set before ended ends.
	exit supervisor.Exit
	// wanted is true from the moment the Gateway is ready until it is asked to stop.
	wanted atomic.Bool
	// settled is true once it and all that it left are confirmed stopped. Only then may another start.
	settled atomic.Bool
}

func (l *life) isSettled() bool { return l != nil && l.settled.Load() }

// Start boots the Gateway for the first time and notes what a reset goes back to. Its errors wrap a *verdict.Failure.
func (g *Gateway) Start(ctx context.Context) error {
	if err := g.saveKeysByCommand(ctx); err != nil {
		return err
	}
	err := g.boot(ctx)
	if err != nil && g.life.Load().isSettled() && g.info.Profile.Log.AsksForRepair.MatchString(g.Logs()) {
		if err = g.repairPlugins(ctx); err == nil {
			err = g.boot(ctx)
		}
	}
	if err != nil {
		return err
	}
	g.baseline = g.takeBaseline(ctx)
	if err := g.checkSupport(ctx); err != nil {
		return err
	}
	if err := g.checkOwnPlugins(ctx); err != nil {
		return err
	}
	return g.checkMigration()
}

// Restart stops the Gateway, calls whileStopped unless it is nil, and returns once the Gateway is ready again.
// It starts the Gateway even if whileStopped fails, and then returns that error.
func (g *Gateway) Restart(ctx context.Context, whileStopped func(context.Context) error) error {
	if !g.restarting.TryLock() {
		return errors.New("the Gateway is being restarted already")
	}
	defer g.restarting.Unlock()
	if err := g.stop(ctx, restartGrace); err != nil {
		return fmt.Errorf("stop the Gateway: %w", err)
	}
	var mutationErr error
	if whileStopped != nil {
		mutationErr = whileStopped(ctx)
	}
	if err := g.boot(ctx); err != nil {
		return errors.Join(mutationErr, err)
	}
	return mutationErr
}

// Shutdown ends every process of the lab and then the supervisor. Only nil confirms that they have stopped.
func (g *Gateway) Shutdown(ctx context.Context) error {
	grace := supervisor.ShortGrace
	if l := g.life.Load(); l != nil && l.wanted.Swap(false) {
		grace = finalGrace
	}
	g.rpc.Disconnect()
	return g.options.Supervisor.Shutdown(ctx, grace)
}

func (g *Gateway) stop(ctx context.Context, grace time.Duration) error {
	l := g.life.Load()
	l.wanted.Store(false)
	g.rpc.Disconnect()
	if _, err := l.process.Stop(ctx, grace); err != nil {
		return err
	}
	err := g.options.Supervisor.Sweep(ctx)
	l.settled.Store(err == nil)
	return err
}

// boot starts the Gateway, and once more if it gave up only because the machine was too busy or the lab has no network.
func (g *Gateway) boot(ctx context.Context) error {
	logStart := len(g.Logs())
	err := g.bootOnce(ctx)
	output := g.Logs()[logStart:]
	lacking := g.noteUnfetched(output)
	switch {
	case err == nil || !g.life.Load().isSettled():
		return err
	case len(lacking) > 0:
		if err := g.turnOffPlugins(lacking); err != nil {
			return err
		}
		return g.boot(ctx)
	case g.info.Profile.Log.StarvedAtBoot.MatchString(output):
		return g.bootOnce(ctx)
	}
	return err
}

func (g *Gateway) bootOnce(ctx context.Context) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	logStart, began := len(g.Logs()), time.Now()
	l := &life{lastWords: g.options.Redactor.Tail(lastWordsBytes)}
	var err error
	l.process, err = g.options.Supervisor.Start(supervisor.Spec{
		Argv: g.startCommand(),
		Env:  g.info.Env, Dir: g.info.TempRoot, MergeOutput: true,
	}, io.MultiWriter(g.output, l.lastWords), io.Discard)
	if err != nil {
		return &verdict.Failure{Reason: verdict.ReasonGatewayStartFailed, Message: "the Gateway cannot be started: " + err.Error()}
	}
	var end context.CancelCauseFunc
	l.ended, end = context.WithCancelCause(context.Background())
	go func() {
		var err error
		l.exit, err = l.process.Wait(context.WithoutCancel(ctx))
		end(l.explain(err))
	}()
	g.life.Store(l)

	if err := g.awaitReady(ctx, l); err != nil {
		output := g.Logs()[logStart:]
		failure := g.blameOwnKeys(l.bootFailure(err, g.info.Profile.Log, output), output)
		// What this leaves is reported by the teardown.
		_ = g.stop(ctx, supervisor.ShortGrace)
		return failure
	}
	l.wanted.Store(true)
	g.noteStart(ctx, time.Since(began))
	context.AfterFunc(l.ended, func() {
		if l.wanted.Load() {
			g.options.OnExit(l.failure())
		}
	})
	return nil
}

func (g *Gateway) noteStart(ctx context.Context, took time.Duration) {
	if g.startTook > 0 || g.usesEntrypoint() {
		return
	}
	if usage, err := g.Usage(ctx); err == nil && usage.Queued > 0 {
		g.startTook = took - usage.Queued
	}
}

// StartTook returns what the first start would have taken on an idle machine. It is zero if that is not known, as after an
// entrypoint that migrates.
func (g *Gateway) StartTook() time.Duration { return g.startTook }

func (g *Gateway) usesEntrypoint() bool {
	return g.options.Supervisor.Hello.HasEntrypoint && !g.options.SkipEntrypoint
}

func (g *Gateway) startCommand() []string {
	command := g.info.Argv("gateway", "run")
	if !g.usesEntrypoint() {
		return command
	}
	return append([]string{g.info.Node, filepath.Join(g.info.InstallDir, openclaw.Entrypoint)}, command...)
}

func (g *Gateway) awaitReady(ctx context.Context, l *life) error {
	ctx, cancel := l.within(ctx, cmp.Or(g.options.BootLimit, bootLimit))
	defer cancel()
	if g.options.Layers.Setup.GatewayRuntime.AllowUnhealthyStartup {
		return g.await(ctx, g.info.Profile.Live)
	}
	if err := g.await(ctx, g.info.Profile.Boot[0]); err != nil {
		return err
	}
	// The slow part is over, so a Gateway that will never be ready need not have the whole limit.
	ctx, cancel = l.within(ctx, channelLimit)
	defer cancel()
	for _, p := range g.info.Profile.Boot[1:] {
		if err := g.await(ctx, p); err != nil {
			return err
		}
	}
	if err := g.saveKeys(func(vendor, key string) error { return g.Client().SetModelKey(ctx, vendor, key) }); err != nil {
		return err
	}
	return g.options.ChannelReady(ctx, g.Client())
}

// within returns a context that also ends with the process, and after limit.
func (l *life) within(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("gave up after %s", limit))
	release := context.AfterFunc(l.ended, cancel)
	return ctx, func() { release(); cancel() }
}

// Alive returns nil once the Gateway answers its liveness probe, and otherwise a *verdict.Failure.
// It rides out a restart within the process, for up to limit.
func (g *Gateway) Alive(ctx context.Context, limit time.Duration) error {
	l := g.life.Load()
	ctx, cancel := l.within(ctx, limit)
	defer cancel()
	err := g.await(ctx, g.info.Profile.Live)
	if failure := l.failure(); failure != nil {
		return failure
	}
	if err != nil {
		return &verdict.Failure{Reason: verdict.ReasonGatewayExited, Message: "the Gateway has stopped answering: " + err.Error()}
	}
	return nil
}

// Crash returns a *verdict.Failure if the Gateway has ended unasked, and otherwise nil.
func (g *Gateway) Crash() error {
	l := g.life.Load()
	if failure := l.failure(); failure != nil && l.wanted.Load() {
		return failure
	}
	return nil
}
