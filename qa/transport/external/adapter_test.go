package external

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/internal/testing/credentialtest"
	_ "github.com/clawqa/clawqa/qa/lanes"
	"github.com/clawqa/clawqa/qa/transport"
	"github.com/clawqa/clawqa/qa/transport/bus"
	"github.com/clawqa/clawqa/qa/verdict"
)

const liveManifest = `{"qaRunners": [{"commandName": "far", "protocol": 1, "main": "run", "credentialKind": "custom"}]}`

var liveSettings = v1alpha1.Transport{Driver: Driver, Channel: "far", Adapter: &v1alpha1.Adapter{Image: "far:1", CredentialKind: "custom"}}

// program is an adapter's process. It answers a method with the lines in its script, where $id is the request's.
type program struct {
	manifest string
	script   map[string]string
	conn     net.Conn
	requests chan string
}

func (p *program) Dir() string                 { return "" }
func (p *program) Installed() (string, []byte) { return "/adapter", []byte(p.manifest) }

func (p *program) Start(context.Context, []string, map[string]string) (io.ReadWriteCloser, error) {
	ours, theirs := net.Pipe()
	p.conn = ours
	go func() {
		for requests := json.NewDecoder(ours); ; {
			var request struct {
				ID     int
				Method string
				Params json.RawMessage
			}
			if requests.Decode(&request) != nil {
				return
			}
			p.requests <- string(request.Params)
			lines, scripted := p.script[request.Method]
			if !scripted {
				lines = `{"id": $id}`
			}
			_, _ = fmt.Fprintln(ours, strings.ReplaceAll(lines, "$id", fmt.Sprint(request.ID)))
		}
	}()
	return theirs, nil
}

func open(t *testing.T, manifest string, script map[string]string) (*program, transport.Adapter, error) {
	t.Helper()
	p := &program{manifest: manifest, script: script, requests: make(chan string, 100)}
	if _, scripted := script["start"]; !scripted {
		script["start"] = `{"id": $id, "result": {"accountId": "a", "gatewayConfig": {}}}`
	}
	factory, err := transport.Open(liveSettings)
	if err != nil {
		t.Fatal(err)
	}
	adapter, err := factory.New(t.Context(), transport.Options{
		Companion: p, Credential: credentialtest.New("custom", 1, 2), Writes: transport.NewWrites(t.Context(), time.Minute), Mask: func(...string) {},
	})
	if err == nil {
		t.Cleanup(func() { _ = adapter.Close() })
	}
	return p, adapter, err
}

var hello = bus.Inbound{Conversation: bus.Conversation{ID: "lobby", Kind: bus.Group}, SenderID: "driver", Text: "hi"}

func TestAnImageThatDisagreesWithTheSuiteIsNeverStarted(t *testing.T) {
	for want, manifest := range map[string]string{
		"missing or empty":             "",
		"line 1 is not valid JSON5":    "# a comment\n" + liveManifest,
		"no channel far, only [near]":  strings.Replace(liveManifest, `"far"`, `"near"`, 1),
		`credentialKind is "telegram"`: strings.Replace(liveManifest, "custom", "telegram", 1),
		"isolated is true":             strings.Replace(liveManifest, `"main"`, `"isolated": true, "main"`, 1),
		"runtime-api.ts":               `{"qaRunners": [{"commandName": "far", "description": "OpenClaw's own kind"}]}`,
		"beside the manifest":          strings.Replace(liveManifest, `"run"`, `"../bin/sh"`, 1),
	} {
		if p, _, err := open(t, manifest, map[string]string{}); err == nil || !strings.Contains(err.Error(), want) || p.conn != nil {
			t.Errorf("got %v, want %q and no process", err, want)
		}
	}
}

func TestAReplyThatOvertakesItsSendIsFiledUnderTheScenariosLabels(t *testing.T) {
	p, adapter, err := open(t, "\uFEFF"+liveManifest+"\r\n", map[string]string{
		"send": `{"event": "message", "chat": "C1", "messageId": "2", "replyTo": "1", "text": "draft"}
			{"id": $id, "result": {"chat": "C1", "messageId": "1"}}`,
		"sync": `{"event": "message", "chat": "C1", "messageId": "2", "text": "final"}
			{"event": "reaction", "chat": "C1", "messageId": "1", "emoji": "👀"}
			{"event": "message", "chat": "+15550001", "messageId": "2", "text": "astray"}
			{"id": $id}`,
	})
	if err != nil {
		t.Fatal(err)
	}
	if start := <-p.requests; !strings.Contains(start, credentialtest.New("custom", 1, 2).Get("sutToken")) {
		t.Errorf("start had no credential: %s", start)
	}
	asked, err := adapter.Inject(t.Context(), hello)
	if err = errors.Join(err, adapter.(transport.Confirmer).Confirm(t.Context())); err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, m := range adapter.State().Snapshot().Messages {
		got = append(got, fmt.Sprint(m.Conversation.ID, " ", m.Text, " ", m.ReplyToID == asked.ID, len(m.Reactions)))
	}
	if want := "lobby hi false 1, lobby final true 0, other-2 astray false 0"; strings.Join(got, ", ") != want {
		t.Errorf("got %q, want %s", got, want)
	}
}

func TestNoSilenceIsConfirmedByAnAdapterThatMayHaveMissedSomething(t *testing.T) {
	for want, lines := range map[string]string{
		"token revoked":       `{"event": "failed", "text": "token revoked"}`,
		"sync: 502":           `{"id": $id, "error": "502"}`,
		"not of the protocol": "listening on port 80",
		"no messageId":        `{"event": "message", "chat": "C1", "text": "lost"}` + "\n" + `{"id": $id}`,
		"unknown event":       `{"event": "mesage", "chat": "C1", "messageId": "1"}` + "\n" + `{"id": $id}`,
		"EOF":                 "",
	} {
		p, adapter, err := open(t, liveManifest, map[string]string{"sync": lines})
		if err != nil {
			t.Fatal(err)
		}
		if lines == "" {
			_ = p.conn.Close()
		}
		for _, err := range []error{adapter.(transport.Confirmer).Confirm(t.Context()), <-adapter.(transport.Monitor).WhenUnhealthy()} {
			if failure, ok := errors.AsType[*verdict.Failure](err); !ok || !strings.Contains(failure.Message, want) {
				t.Errorf("got %v, want a failure with %q", err, want)
			}
		}
	}
}

func TestAWrongTokenEndsTheStartWithItsCause(t *testing.T) {
	if _, _, err := open(t, liveManifest, map[string]string{"start": `{"id": $id, "error": "401 Unauthorized"}`}); err == nil || !strings.Contains(err.Error(), "401") {
		t.Errorf("got %v", err)
	}
}

func TestASendIsOfUnknownOutcomeUnlessTheAdapterSaysThatItWasNotApplied(t *testing.T) {
	for answer, unknown := range map[string]bool{`{"id": $id, "error": "timeout"}`: true, `{"id": $id, "error": "403", "applied": false}`: false} {
		_, opened, err := open(t, liveManifest, map[string]string{"send": answer})
		if err != nil {
			t.Fatal(err)
		}
		_, err = opened.Inject(t.Context(), hello)
		if unsettled := opened.(*adapter).writes.Settle(); err == nil || (unsettled != nil) != unknown {
			t.Errorf("%s: the send gave %v, and left %v", answer, err, unsettled)
		}
	}
}

func TestTheExampleDeclaresWhatItsSuiteStates(t *testing.T) {
	manifest, err := os.ReadFile("../../../examples/adapter/openclaw.plugin.json")
	if err == nil {
		_, err = declared(manifest, transport.Factory{Channel: "linechat", Isolated: true, Companion: &transport.CompanionSpec{}})
	}
	if err != nil {
		t.Error(err)
	}
}

func TestAManifestIsJSON5(t *testing.T) {
	manifest := "\ufeff// Ours\r\n{qaRunners: [{channel: 'linechat', protocol: 1.0, main: 'adapter.js',},]}"
	runner, err := declared([]byte(manifest), transport.Factory{Channel: "linechat", Companion: &transport.CompanionSpec{}})
	if err != nil || runner.Main != "adapter.js" {
		t.Errorf("got %+v, %v", runner, err)
	}
}
