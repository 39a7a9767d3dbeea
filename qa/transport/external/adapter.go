package external

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/transport"
	"github.com/clawqa/clawqa/qa/transport/bus"
	"github.com/clawqa/clawqa/qa/transport/remote"
)

const startLimit = 2 * time.Minute

type startParams struct {
	Channel    string           `json:"channel"`
	Policy     transport.Policy `json:"policy"`
	Endpoint   string           `json:"endpoint,omitempty"`
	Credential json.RawMessage  `json:"credential,omitempty"`
}

type started struct {
	AccountID     string            `json:"accountId"`
	GatewayConfig map[string]any    `json:"gatewayConfig"`
	GatewayEnv    map[string]string `json:"gatewayEnv"`
	Secrets       []string          `json:"secrets"`
	Live          bool              `json:"live"`
}

// message is the result of send, and an event.
type message struct {
	Event       string           `json:"event"`
	Chat        string           `json:"chat"`
	MessageID   string           `json:"messageId"`
	Kind        bus.Kind         `json:"kind"`
	Thread      string           `json:"thread"`
	ReplyTo     string           `json:"replyTo"`
	Text        string           `json:"text"`
	Emoji       string           `json:"emoji"`
	Attachments []bus.Attachment `json:"attachments"`
}

func (m message) ref() (remote.Ref, error) {
	if m.Chat == "" || m.MessageID == "" {
		// All such messages would count as one.
		return remote.Ref{}, errors.New("it reported a message with no chat or no messageId")
	}
	return remote.Ref{Chat: m.Chat, ID: m.MessageID}, nil
}

type adapter struct {
	*remote.Mirror
	started started
	lacks   catalog.Gaps
	lines   *remote.Lines
	writes  *transport.Writes
	sends   atomic.Int64
	// ready closes once Mirror is set, which takes the account's id from the answer to start.
	ready chan struct{}
}

func start(ctx context.Context, stated transport.Factory, options transport.Options) (transport.Adapter, error) {
	dir, manifest := options.Companion.Installed()
	runner, err := declared(manifest, stated)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, startLimit, fmt.Errorf("no answer within %s", startLimit))
	defer cancel()
	conn, err := options.Companion.Start(ctx, []string{filepath.Join(dir, runner.Main)}, nil)
	if err != nil {
		return nil, fmt.Errorf("the adapter: %w", err)
	}
	a := &adapter{lacks: runner.Lacks, writes: options.Writes, ready: make(chan struct{})}
	a.lines = remote.Attach(conn, a.onEvent)
	params := startParams{Channel: stated.Channel, Policy: options.Policy, Endpoint: options.Endpoint}
	// A suite may lease an account that its adapter did not ask for.
	if runner.CredentialKind != "" {
		params.Credential = options.Credential.JSON()
	}
	if err = a.lines.Call(ctx, "start", params, &a.started); err == nil && (a.started.AccountID == "" || a.started.GatewayConfig == nil) {
		err = errors.New("start gave no accountId or no gatewayConfig")
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("the adapter: %w", err), a.lines.Close())
	}
	options.Mask(a.started.Secrets...)
	a.Mirror = remote.New(remote.Config{Channel: stated.Channel, AccountID: a.started.AccountID, Driver: a, GatewayWork: options.GatewayWork})
	close(a.ready)
	context.AfterFunc(a.lines.Connected, func() { a.Fail(context.Cause(a.lines.Connected)) })
	return a, nil
}

func (a *adapter) onEvent(line []byte) error {
	var event message
	if err := json.Unmarshal(line, &event); err != nil {
		return fmt.Errorf("it wrote an event that is not of the protocol: %w", err)
	}
	if event.Event == "failed" {
		return errors.New(event.Text)
	}
	ref, err := event.ref()
	if err != nil {
		return err
	}
	select {
	case <-a.ready:
	default:
		return nil // The Gateway has not started, so this is older than the lab.
	}
	switch event.Event {
	case "message":
		a.Saw(remote.Said{Ref: ref, Kind: event.Kind, Thread: event.Thread, ReplyTo: event.ReplyTo, Text: event.Text, Attachments: event.Attachments})
	case "deletion":
		a.SawDeletion(ref)
	case "reaction":
		a.SawReaction(ref, event.Emoji)
	default:
		return fmt.Errorf("it wrote the unknown event %q", event.Event)
	}
	return nil
}

func (a *adapter) Send(ctx context.Context, out remote.Outgoing) (remote.Sent, error) {
	params := struct {
		bus.Inbound
		Thread  string `json:"thread,omitempty"`
		ReplyTo string `json:"replyTo,omitempty"`
	}{out.Inbound, out.Thread, out.ReplyTo.ID}
	var sent message
	err := a.writes.Do(ctx, fmt.Sprintf("message %d", a.sends.Add(1)), func(ctx context.Context) error {
		return a.lines.Call(ctx, "send", params, &sent)
	})
	if err != nil {
		return remote.Sent{}, err
	}
	ref, err := sent.ref()
	return remote.Sent{Ref: ref, Thread: sent.Thread}, err
}

func (a *adapter) call(ctx context.Context, method string) error {
	return a.lines.Call(ctx, method, struct{}{}, nil)
}

func (a *adapter) Sync(ctx context.Context) error          { return a.call(ctx, "sync") }
func (a *adapter) WaitDelivered(ctx context.Context) error { return a.call(ctx, "delivered") }
func (a *adapter) Cleanup(ctx context.Context) error       { return a.call(ctx, "cleanup") }

func (a *adapter) CaptureBeforeGatewayCleanup(ctx context.Context) (map[string][]byte, error) {
	var texts map[string]string
	err := a.lines.Call(ctx, "capture", struct{}{}, &texts)
	files := map[string][]byte{}
	for name, text := range texts {
		files[name] = []byte(text)
	}
	return files, err
}

func (a *adapter) CleanupAfterGatewayStop(ctx context.Context) error {
	return a.writes.Undo(ctx, "the removal of the adapter's fixtures", func(ctx context.Context) error { return a.call(ctx, "release") })
}

func (a *adapter) GatewayConfig() map[string]any { return a.started.GatewayConfig }
func (a *adapter) GatewayEnv() map[string]string { return a.started.GatewayEnv }
func (a *adapter) IsStandIn() bool               { return !a.started.Live }
func (a *adapter) Lacks() catalog.Gaps           { return a.lacks }
func (a *adapter) Close() error                  { return a.lines.Close() }
