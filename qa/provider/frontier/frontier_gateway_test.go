//go:build gateway && full

package frontier_test

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/clawqa/clawqa/internal/testing/labtest"
	"github.com/clawqa/clawqa/internal/testing/vendortest"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/local"
	"github.com/clawqa/clawqa/qa/provider"
	"github.com/clawqa/clawqa/qa/provider/frontier"
	"github.com/clawqa/clawqa/qa/provider/upstream"
	"github.com/clawqa/clawqa/qa/verdict"
)

const head = "title: t\nscenario: {id: t, surface: dm}\nflow:\n  steps:\n    - name: talks\n      actions:\n"

func say(text, then string) string {
	return "        - sendInbound: {conversation: {id: alice, kind: direct}, senderId: alice, text: '" + text + "'}\n        - " + then + "\n"
}

func hear(text string) string {
	return "waitForOutbound: {textIncludes: '" + text + "', timeoutMs: 120000}"
}

// quiet is a no-reply check on a turn that asks the model.
const quiet = head + `        - sendInbound: {conversation: {id: room, kind: group}, senderId: alice, text: '@openclaw say nothing'}
        - waitForNoOutbound: {quietMs: 1000}
`

var patience = &metav1.Duration{Duration: 10 * time.Second}

func open(t *testing.T, vendor *vendortest.Vendor, key string) labtest.Fixture {
	t.Setenv("ACME_API_KEY", key+"\n")
	return labtest.Open(t, local.Options{Provider: provider.Settings{
		Mode: frontier.Mode, Model: "acme/big", AlternateModel: "acme/small", BaseURL: vendor.URL, API: upstream.Responses,
		Timeout: patience,
	}})
}

func expectError(t *testing.T, outcome labapi.Outcome, reason, message string) {
	t.Helper()
	r := outcome.Result
	t.Log(r.Message)
	if r.Phase != verdict.Error || r.Reason != reason || !strings.Contains(r.Message, message) {
		t.Errorf("got %s (%s): %s\nwant Error (%s) with %q", r.Phase, r.Reason, r.Message, reason, message)
	}
	expectNoKey(t, outcome)
}

func expectNoKey(t *testing.T, outcome labapi.Outcome) {
	t.Helper()
	all, err := json.Marshal(outcome)
	for _, data := range outcome.Result.Files {
		all = append(all, data...)
	}
	if err != nil || bytes.Contains(all, []byte(vendortest.Key)) {
		t.Errorf("the outcome holds the key (%v)", err)
	}
}

func TestTheGatewayAsksBothModelsWithItsAuthProfile(t *testing.T) {
	vendor := vendortest.New(t, `{rules: [{match: {prompt: who are you}, reply: 'I am {{model}}'}, {match: {prompt: leak}, reply: 'It is `+vendortest.Key+`'}]}`)
	lab := open(t, vendor, vendortest.Key)
	outcome := lab.MustPass(t, head+say("who are you", hear("I am big"))+say("leak", hear("It is"))+
		say("/model acme/small", hear("acme/small"))+say("who are you", hear("I am small"))+
		"        - assert: env.mock === null && liveTurnTimeoutMs(env, 1) >= 180000\n")
	expectNoKey(t, outcome)
	if !outcome.Reusable || vendor.Turns.Load() < 3 {
		t.Errorf("%d turns had the key; notes: %q", vendor.Turns.Load(), outcome.Result.Notes)
	}
	var holders []string
	_ = filepath.WalkDir(filepath.Join(lab.Dir, "state"), func(name string, _ fs.DirEntry, _ error) error {
		if data, _ := os.ReadFile(name); bytes.Contains(data, []byte(vendortest.Key)) {
			holders = append(holders, filepath.Base(name))
		}
		return nil
	})
	if held := strings.Join(holders, " "); !strings.Contains(held, ".sqlite") || strings.Contains(held, "openclaw.json") {
		t.Errorf("the key should be in the Gateway's database and not in its config; it is in: %s", held)
	}
	// The profile outlasts the reset and a restart.
	lab.MustPass(t, head+"        - call: env.gateway.restart\n"+say("who are you", hear("I am big")))

	vendor.Break(vendortest.Refuse)
	expectError(t, lab.Run(t, quiet), verdict.ReasonCredentialInvalid, "401 Unauthorized")
}

func TestAVendorThatStopsAnsweringIsAnErrorAndNoPass(t *testing.T) {
	for _, c := range []struct {
		model, variable string
		fault           http.HandlerFunc
		message         string
	}{
		{"", "OPENAI_API_KEY", vendortest.Hang, "sent nothing for 10s"},
		{"anthropic/claude-sonnet-5", "ANTHROPIC_API_KEY", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(529) }, "4 times in a row"},
	} {
		t.Run(c.variable, func(t *testing.T) {
			vendor := vendortest.New(t, `{rules: [{match: {prompt: ping}, reply: pong}]}`)
			t.Setenv(c.variable, "sk-"+vendortest.Key)
			lab := labtest.Open(t, local.Options{Provider: provider.Settings{Mode: frontier.Mode, Model: c.model, BaseURL: vendor.URL, Timeout: patience}})
			lab.MustPass(t, head+say("ping", hear("pong")))
			vendor.Break(c.fault)
			expectError(t, lab.Run(t, quiet), verdict.ReasonProviderUnavailable, c.message)
		})
	}
}

func TestALabWithNoModelStartsNoGateway(t *testing.T) {
	for _, c := range []struct {
		key             string
		fault           http.HandlerFunc
		reason, message string
	}{
		{vendortest.Key + "-old", nil, verdict.ReasonCredentialInvalid, "refused the key"},
		{"two " + vendortest.Key, nil, verdict.ReasonCredentialInvalid, "ACME_API_KEY must be one word"},
		{vendortest.Key, vendortest.Hang, verdict.ReasonProviderUnavailable, "sent nothing for 10s"},
	} {
		vendor := vendortest.New(t, "")
		if c.fault != nil {
			vendor.Break(c.fault)
		}
		expectError(t, open(t, vendor, c.key).Run(t, quiet), c.reason, c.message)
	}
}
