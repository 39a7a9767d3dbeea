//go:build gateway && full

package whatsapp_test

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/clawqa/clawqa/internal/testing/labtest"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/local"
	"github.com/clawqa/clawqa/qa/openclaw/mergepatch"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/transport"
	"github.com/clawqa/clawqa/qa/transport/whatsapp"
	"github.com/clawqa/clawqa/qa/transport/whatsapp/relay"
	"github.com/clawqa/clawqa/qa/verdict"
)

type object = map[string]any

// The driver "watched" is the relay with its server and its wait for stability in a test's hands.
var (
	watchedRelay atomic.Pointer[relay.Server]
	stableAfter  atomic.Int64
)

func init() {
	factory, _ := transport.Lookup("relay", whatsapp.Channel)
	prepare := factory.PrepareFlow
	factory.Driver = "watched"
	factory.StartServer = func(context.Context, transport.ServerOptions) (transport.Service, error) {
		server, err := relay.New()
		watchedRelay.Store(server)
		return server, err
	}
	factory.PrepareFlow = func(ctx context.Context, adapter transport.Adapter, setup transport.FlowSetup) (transport.Prepared, error) {
		whatsapp.DemandStability(adapter, time.Duration(stableAfter.Load()))
		return prepare(ctx, adapter, setup)
	}
	transport.Register(factory)
}

var watched = local.Options{Driver: "watched", Channel: whatsapp.Channel, InProcess: true}

// unwantedSummary is what Gateway 2026.9.6 says after a turn that only reacts or uploads.
const unwantedSummary = "The tool run finished, but no final summary was produced."

// leftBehind has the table for which a scenario may retire its lab: a pairing request, and a voice note that waits
// to be sent again where there is no ffmpeg.
var leftBehind = map[string]string{"whatsapp-pairing-block": "channel_pairing_requests", "whatsapp-outbound-media-matrix": "delivery_queue_entries"}

func TestAllScenariosOnTheRelay(t *testing.T) {
	pack := selected(t, catalog.Selector{Packs: []string{whatsapp.Channel}})
	if len(pack) != 51 {
		t.Fatalf("the pack has %d scenarios, want 51", len(pack))
	}
	labs := labtest.NewSeries(t, local.Options{Driver: "relay", Channel: whatsapp.Channel})
	for i, scenario := range pack {
		t.Log(scenario.ID)
		if strings.Contains(scenario.ID, "agent-message-action") {
			file := mergepatch.Apply(parse(t, scenario.Text), parse(t, "scenario: {execution: {config: {captureContent: true}}}"))
			if got := failureOf(t, labs, file); !strings.HasPrefix(got, "does nothing else: ") || !strings.Contains(got, unwantedSummary) {
				t.Errorf("%s no longer fails as docs/whatsapp.md says: %s", scenario.ID, got)
			}
			continue
		}
		outcome := labs.MustPass(t, scenario.Text)
		if got := outcome.Result.Posture; string(got) != scenario.Execution.Config["posture"] {
			t.Errorf("%s has the posture %s, and its file says otherwise", scenario.ID, got)
		}
		table := leftBehind[scenario.ID]
		if mayRetire := table != "" && strings.Contains(strings.Join(outcome.Result.Notes, " "), table); !mayRetire && i < len(pack)-1 {
			expectReusable(t, outcome)
		}
	}
}

// negative is a scenario that checks for silence in a step, and a way to make the bot speak there.
type negative struct {
	name, step string
	// open is laid over the scenario's overrides for the account.
	open string
	// edit is old and new text of the stimulus, where the Gateway has no setting for the gate.
	edit []string
	// want is in the failure, if that is not the one of a broken silence.
	want string
}

const noMentionNeeded = "groups: {$group: {requireMention: false}}"

var negatives = []negative{
	{name: "access-control-dm-disabled", step: "stays silent", open: "dmPolicy: allowlist"},
	{name: "access-control-group-disabled", step: "stays silent", open: "groupPolicy: open"},
	{name: "group-allowlist-block", step: "stays silent", open: "groupAllowFrom: [$driver]"},
	{name: "mention-gating", step: "ignores a request with no mention", open: noMentionNeeded},
	{name: "group-pending-history-context", step: "ignores a message with no mention", open: noMentionNeeded},
	{name: "group-audio-gating", step: "ignores a voice note with no mention", open: noMentionNeeded},
	{name: "pairing-block", step: "does not run the agent", open: "allowFrom: [$driver]", want: "expected a pairing notice"},
	{name: "group-activation-always", step: "needs a mention again", edit: []string{
		"- set: said\n", "- sendInbound: {conversation: {ref: config.chat}, senderId: driver, text: /activation always}\n" +
			"        - call: resetTransport\n        - set: said\n",
	}},
	{name: "inbound-reaction-no-trigger", step: "ignores a reaction to the answer", edit: []string{
		"injectReaction\n          args: [{messageId: {ref: first.reply.id}, emoji: ❤️}]",
		"injectInboundMessage\n          args: [{conversation: {ref: config.chat}, senderId: driver, text: ❤️}]",
	}},
}

// opened returns the scenario with its gate open.
func (n negative) opened(t *testing.T) object {
	t.Helper()
	file := parse(t, strings.NewReplacer(n.edit...).Replace(builtin(t, n.name).Text))
	if n.open == "" {
		return file
	}
	return mergepatch.Apply(file, parse(t, "scenario: {execution: {config: {gatewayOverrides: {channels: {whatsapp: {accounts: {sut: {"+n.open+"}}}}}}}}"))
}

func encode(t *testing.T, file object) string {
	t.Helper()
	text, err := json.Marshal(file)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// failureOf runs a scenario that must fail, and returns the step and the message.
func failureOf(t *testing.T, labs *labtest.Series, file object) string {
	t.Helper()
	r := labs.Run(t, encode(t, file)).Result
	if r.Phase != verdict.Failed {
		t.Errorf("got %s (%s), want Failed\n%s", r.Phase, r.Reason, r.Transcript)
	}
	return r.Step + ": " + r.Message
}

func parse(t *testing.T, text string) object {
	t.Helper()
	file, err := mergepatch.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func TestGatesAndClocks(t *testing.T) {
	labs := labtest.NewSeries(t, watched)
	for _, n := range negatives {
		t.Run("with its gate open fails "+n.name, func(t *testing.T) {
			want := cmp.Or(n.want, n.step+": expected no outbound messages")
			if got := failureOf(t, labs, n.opened(t)); !strings.Contains(got, want) {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
	t.Run("a slow reconnect takes nothing from the quiet window", func(t *testing.T) {
		// The override restarts the account, and the wait then outlasts the scenario's whole deadline.
		const timeout, grace, window = 20 * time.Second, 5 * time.Second, 8 * time.Second
		stableAfter.Store(int64(timeout + 2*grace))
		defer stableAfter.Store(0)
		outcome := labs.MustPass(t, moduleFlow("whatsappQaGroupAllowlistBlockScenario", int(timeout.Milliseconds())))
		expectReusable(t, outcome) // The next scenario must meet this Gateway.
		r := outcome.Result
		listened := time.Duration(r.Steps[0].DurationMs) * time.Millisecond
		if prepared := r.FinishedAt.Sub(r.StartedAt) - listened; listened < window || prepared < timeout+grace {
			t.Errorf("it prepared for %s and listened for %s", prepared, listened)
		}
	})
	t.Run("its override is gone in the next scenario", func(t *testing.T) {
		labs.MustPass(t, builtin(t, "group-outbound-poll").Text)
	})
	t.Run("a failure shows nothing that was said", func(t *testing.T) {
		r := labs.Run(t, encode(t, negatives[0].opened(t))).Result
		if r.Phase != verdict.Failed || r.Step != negatives[0].step || !strings.Contains(r.Transcript, "characters>") {
			t.Errorf("got %s at %q: %s\n%s", r.Phase, r.Step, r.Message, r.Transcript)
		}
		evidence := fmt.Sprintf("%+v %s", r, r.Files)
		if leak := private.FindString(evidence); leak != "" || strings.Contains(evidence, "WHATSAPP_QA") {
			t.Errorf("the evidence shows %q:\n%s", leak, evidence)
		}
	})
}

func disconnectDriver(ctx context.Context) error {
	server := httptest.NewServer(watchedRelay.Load())
	defer server.Close()
	client := relay.NewClient(http.DefaultClient, server.URL)
	accounts, err := client.Credential(ctx)
	if err != nil {
		return err
	}
	return client.Disconnect(ctx, accounts.Get("driverPhoneE164"))
}

// A driver that has lost its connection ends its lab, so each scenario costs a boot.
func TestNegativeScenariosGiveErrorWithoutTheDriver(t *testing.T) {
	for _, n := range negatives {
		t.Run(n.name, func(t *testing.T) {
			scenario := builtin(t, n.name)
			if !slices.ContainsFunc(scenario.Flow.Steps, func(step catalog.StepDefinition) bool { return step.Name == n.step }) {
				t.Fatalf("it has no step %q", n.step)
			}
			cut := make(chan error, 1)
			outcome, err := labtest.Open(t, watched).ProcessLab.Run(t.Context(), labapi.Attempt{Source: n.name, Definition: scenario.Text}, func(step string) {
				if step == n.step {
					// This lets the stimulus out, and is within the shortest window.
					time.AfterFunc(3*time.Second, func() { cut <- disconnectDriver(t.Context()) })
				}
			})
			if r := outcome.Result; err != nil || r.Phase != verdict.Error || r.Reason != verdict.ReasonTransportUnavailable || r.Step != n.step {
				t.Fatalf("got %s (%s) at %q: %s (%v)", r.Phase, r.Reason, r.Step, r.Message, err)
			}
			if err := <-cut; err != nil {
				t.Error(err)
			}
		})
	}
}

func TestTheChannelContractHoldsOnTheRelay(t *testing.T) {
	labtest.PassContract(t, local.Options{Driver: "relay", Channel: whatsapp.Channel})
}
