package main

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/internal/pause"
	"github.com/clawqa/clawqa/internal/redact"
	"github.com/clawqa/clawqa/qa/local"
	"github.com/clawqa/clawqa/qa/openclaw/client"
	"github.com/clawqa/clawqa/qa/openclaw/gateway"
	"github.com/clawqa/clawqa/qa/provider"
	"github.com/clawqa/clawqa/qa/provider/mockopenai"
	"github.com/clawqa/clawqa/qa/supervisor"
	"github.com/clawqa/clawqa/qa/transport"
	"github.com/clawqa/clawqa/qa/transport/bus"
	"github.com/clawqa/clawqa/qa/transport/qachannel"
	"github.com/clawqa/clawqa/qa/verdict"
)

const (
	floorLimit      = 10 * time.Minute
	channelInterval = 20 * time.Millisecond
)

// floor drives a bare Gateway, with no runner, flow, proxy or report. Its config, its start and its reset are those
// of qa/openclaw/gateway, so that it gets each saving that a lab gets there.
type floor struct {
	install local.Install
	staged  local.Staged
	channel transport.Factory
	model   provider.Provider
}

// floorTimes begin when the Gateway's process is started and end when it has gone. Laying out its files, and starting
// the mock and the bus, cost the floor nothing.
type floorTimes struct{ boot, turns, resets, stop time.Duration }

func (t floorTimes) total() time.Duration { return t.boot + t.turns + t.resets + t.stop }

func newFloor(ctx context.Context, version string) (f *floor, err error) {
	f = &floor{}
	if f.install, err = local.Find(ctx, version, os.Stderr); err != nil {
		return nil, err
	}
	if f.channel, err = transport.Open(v1alpha1.Transport{Driver: qachannel.ID}); err != nil {
		return nil, err
	}
	if f.model, err = provider.Lookup(mockopenai.Mode); err != nil {
		return nil, err
	}
	f.staged, err = local.Stage(ctx, f.install, f.channel)
	return f, err
}

func (f *floor) run(ctx context.Context, chats []chat) (times floorTimes, err error) {
	ctx, cancel := context.WithTimeout(ctx, floorLimit)
	defer cancel()
	mock, pluginKey := mockopenai.NewServer(), rand.Text()
	model := httptest.NewServer(mock)
	defer model.Close()
	channel, err := f.channel.New(ctx, transport.Options{RunnerToken: rand.Text(), PluginKey: pluginKey})
	if err != nil {
		return times, err
	}
	defer func() { err = errors.Join(err, channel.Close()) }()

	// The plugin takes its key only from a supervisor, which also removes the directory.
	dir, err := os.MkdirTemp("", "clawqa-floor-")
	if err != nil {
		return times, err
	}
	if err := os.Symlink(f.staged.CompileCache(), filepath.Join(dir, "node-compile-cache")); err != nil {
		return times, err
	}
	owner, err := supervisor.Spawn(f.staged.InstallDir(), dir, []string{"PATH=" + f.install.Packages().Path(), "TMPDIR=" + dir, "LANG=C.UTF-8"})
	if err != nil {
		return times, err
	}
	defer func() { err = errors.Join(err, owner.Close()) }()
	client, err := supervisor.NewClient(ctx, owner.Conn)
	if err != nil {
		return times, err
	}
	if err := client.SetKey(ctx, pluginKey); err != nil {
		return times, err
	}
	g, err := gateway.New(ctx, gateway.Options{
		Supervisor: client, StateDir: dir, Redactor: redact.New(), ChannelReady: awaitChannel, OnExit: func(*verdict.Failure) { cancel() },
		Layers: gateway.Layers{Provider: f.model.GatewayConfig(model.URL), Transport: channel.GatewayConfig(), Plugins: f.channel.Allowed()},
	})
	if err != nil {
		return times, err
	}
	defer func() { err = errors.Join(err, g.Close()) }()

	lap := stopwatch()
	if err := g.Start(ctx); err != nil {
		return times, err
	}
	times.boot = lap()
	for i, c := range chats {
		if i > 0 {
			if err := errors.Join(g.Reset(ctx), channel.Reset(ctx)); err != nil {
				return times, fmt.Errorf("reset before %s: %w", c.ID, err)
			}
			times.resets += lap()
		}
		if err := c.turn(ctx, mock, channel); err != nil {
			return times, fmt.Errorf("%s: %w\n%s", c.ID, err, g.RedactedLog())
		}
		times.turns += lap()
	}
	err = g.Shutdown(ctx)
	times.stop = lap()
	return times, err
}

// stopwatch returns a function that gives the time since it was last called.
func stopwatch() func() time.Duration {
	last := time.Now()
	return func() time.Duration {
		lap := time.Since(last)
		last = last.Add(lap)
		return lap
	}
}

// awaitChannel asks more often than a lab does, so that a lab's interval counts against the lab.
func awaitChannel(ctx context.Context, call *client.Client) error {
	for {
		account, err := call.Account(ctx, qachannel.ID, bus.DefaultAccountID)
		if account.Connected {
			return nil
		}
		if ended := pause.For(ctx, channelInterval); ended != nil {
			return errors.Join(ended, err)
		}
	}
}

// turn checks what the chat's scenario checks.
func (c chat) turn(ctx context.Context, mock *mockopenai.Server, channel transport.Adapter) error {
	rules, err := json.Marshal(c.Mock())
	if err != nil {
		return err
	}
	if err := mock.LoadRules(rules); err != nil {
		return err
	}
	token := rand.Text()
	if _, err := channel.Inject(ctx, bus.Inbound{Conversation: c.Where, SenderID: c.Sender, Text: withToken(c.Question, token)}); err != nil {
		return err
	}
	if err := channel.WaitFinished(ctx); err != nil {
		return err
	}
	messages := channel.State().Snapshot().Messages
	if !slices.ContainsFunc(messages, func(m bus.Message) bool {
		return m.Direction == bus.DirectionOutbound && m.Text == withToken(c.Answer, token) && m.Conversation == c.Where
	}) {
		return fmt.Errorf("the answer is not among %+v", messages)
	}
	return nil
}
