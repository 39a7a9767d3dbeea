package cli

import (
	"context"
	"io"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/clawqa/clawqa/internal/testing/brokertest"
	"github.com/clawqa/clawqa/internal/testing/credentialtest"
	"github.com/clawqa/clawqa/qa/credential"
	"github.com/clawqa/clawqa/qa/credential/convex"
)

// credentialsRun is all that one `clawqa credentials` command printed, its error included.
type credentialsRun struct {
	t      *testing.T
	args   []string
	output string
	failed bool
}

// runCredentials also fails the test if a secret of any test credential or of the broker is printed.
func runCredentials(t *testing.T, stdin string, args ...string) credentialsRun {
	t.Helper()
	var out strings.Builder
	cmd := Root()
	cmd.SetIn(strings.NewReader(stdin))
	cmd.SetOut(&out)
	cmd.SetErr(&out)
	cmd.SetArgs(append([]string{"credentials"}, args...))
	err := cmd.ExecuteContext(t.Context())
	if err != nil {
		out.WriteString(err.Error())
	}
	secrets := []string{"brokertest-", "canary"}
	for _, kind := range credential.Kinds() {
		for account := 1; account < 12; account += 2 {
			secrets = append(secrets, credentialtest.New(kind, account, account+1).SecretValues()...)
		}
	}
	for _, secret := range secrets {
		if strings.Contains(out.String(), secret) {
			t.Errorf("%q printed a secret:\n%s", args, &out)
		}
	}
	return credentialsRun{t, args, out.String(), err != nil}
}

func (r credentialsRun) succeeds(patterns ...string) credentialsRun {
	r.t.Helper()
	return r.ends(false, patterns)
}
func (r credentialsRun) fails(patterns ...string) credentialsRun {
	r.t.Helper()
	return r.ends(true, patterns)
}

// ends matches each pattern against the output, with its columns' padding taken out.
func (r credentialsRun) ends(failed bool, patterns []string) credentialsRun {
	r.t.Helper()
	if r.failed != failed {
		r.t.Errorf("%q: failed = %t:\n%s", r.args, r.failed, r.output)
	}
	for _, pattern := range patterns {
		if !regexp.MustCompile("(?m)" + pattern).MatchString(regexp.MustCompile(" +").ReplaceAllString(r.output, " ")) {
			r.t.Errorf("%q: no %q in:\n%s", r.args, pattern, r.output)
		}
	}
	return r
}

func (r credentialsRun) without(text string) {
	r.t.Helper()
	if strings.Contains(r.output, text) {
		r.t.Errorf("%q: %q is in:\n%s", r.args, text, r.output)
	}
}

func telegramJSON(driver, sut int) string {
	return string(credentialtest.New("telegram", driver, sut).JSON())
}

func startBroker(t *testing.T) *brokertest.Broker {
	broker := brokertest.New(time.Now)
	server := httptest.NewServer(broker)
	t.Cleanup(server.Close)
	for name, value := range brokertest.Env(server.URL) {
		t.Setenv(name, value)
	}
	return broker
}

func TestCredentialsAtABroker(t *testing.T) {
	broker := startBroker(t)
	run := func(stdin string, args ...string) credentialsRun {
		t.Helper()
		return runCredentials(t, stdin, append(args, "--source", "convex")...)
	}
	run("", "list").succeeds("no credentials")
	run(telegramJSON(1, 2), "add", "--kind", "telegram", "--note", "first\n\x1b[2Jbots").succeeds("Added row0001").without("warning")
	run("", "doctor").succeeds("^ok .* accepts the ci secret", "^ok convex/row0001")
	run(telegramJSON(3, 1), "add", "--kind", "telegram").succeeds("warning: it shares an account with convex/row0001", "Added row0002")
	run("", "doctor").fails("^problem convex/row0002 shares an account with convex/row0001|^problem convex/row0001 shares an account with convex/row0002")
	if holders := broker.Holders(); len(holders) != 0 {
		t.Errorf("doctor left leases: %v", holders)
	}

	if _, err := broker.Client().Acquire(t.Context(), "telegram", "some-lab"); err != nil {
		t.Fatal(err)
	}
	run("", "remove", "row0001").fails("LEASE_ACTIVE")
	run("", "remove", "row0002").succeeds("Disabled row0002")
	run("", "remove", "row0002").succeeds("already")
	run("", "list").succeeds(`^row0001 telegram Leased some-lab \d+s `+credential.Fingerprint("row0001")+" first .*bots$", "^row0002 telegram Disabled").without("\x1b")
	broker.Expire("row0001")
	run("", "list").succeeds("^row0001 telegram Free - - ")

	broker.Inject(brokertest.Fault{Call: "admin/add", Effect: brokertest.DropReply, Times: 1})
	run(telegramJSON(5, 6), "add", "--kind", "telegram").fails("may have been added")
	if calls := broker.Calls("admin/add"); calls != 3 {
		t.Errorf("three adds made %d calls", calls)
	}
	broker.Inject(brokertest.Fault{Effect: brokertest.InternalError})
	run(telegramJSON(7, 8), "add", "--kind", "telegram").fails("INTERNAL_ERROR")
}

func TestDoctorOfABroker(t *testing.T) {
	for name, tc := range map[string]struct {
		variable, value, want string
		fails                 bool
	}{
		"no URL":             {convex.EnvSiteURL, "", "SITE_URL is not set", true},
		"wrong ci secret":    {"OPENCLAW_QA_CONVEX_SECRET_CI", "canary", "acquire: AUTH_INVALID", true},
		"wrong admin secret": {convex.EnvMaintainerSecret, "canary", "admin/list: AUTH_INVALID", true},
		"no admin secret":    {convex.EnvMaintainerSecret, "", "^warning .*rows were not checked", false},
		"refused TTL":        {"OPENCLAW_QA_CREDENTIAL_LEASE_TTL_MS", "9000000", "INVALID_LEASE_TTL", true},
		"wrong prefix":       {"OPENCLAW_QA_CONVEX_ENDPOINT_PREFIX", "/v9", "HTTP 404", true},
	} {
		t.Run(name, func(t *testing.T) {
			startBroker(t)
			t.Setenv("OPENCLAW_QA_CREDENTIAL_ROLE", "") // As in the manager's pod.
			t.Setenv("CI", "")
			t.Setenv(tc.variable, tc.value)
			runCredentials(t, "", "doctor", "--source", "convex").ends(tc.fails, []string{tc.want})
		})
	}
	broker := startBroker(t)
	broker.AddJSON("telegram-test-userbot", []byte(`{}`))
	broker.AddJSON("whatsapp", []byte(`{"__openclawQaCredentialPayloadChunksV1":true}`))
	runCredentials(t, "", "doctor", "--source", "convex").succeeds("^warning convex/row0001 was not checked", "^warning convex/row0002 was not checked")
	broker.AddJSON("slack", []byte(`{"channelId":"canary"}`))
	runCredentials(t, "", "doctor", "--source", "convex").fails("^problem convex/row0003: .*channelId must be")
	broker.Inject(brokertest.Fault{Effect: brokertest.Unavailable})
	runCredentials(t, "", "doctor", "--source", "convex").fails("^problem .*HTTP 503")
}

func TestAddRefusesBadInputBeforeItConnects(t *testing.T) {
	nowhere := filepath.Join(t.TempDir(), "kubeconfig")
	if err := os.WriteFile(nowhere, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	valid := telegramJSON(1, 2)
	for _, tc := range []struct {
		stdin string
		args  []string
		want  string
	}{
		{valid, []string{"bots"}, "--namespaces: no namespace"},
		{valid, []string{"bots", "--namespaces", "team-*"}, "not a namespace's name"},
		{"", []string{"bots", valid, "--namespaces", "qa"}, "standard input"},
		{"", []string{valid, "--namespaces", "qa"}, "name must be"},
		{"", []string{"bots", "--namespaces", "qa", "-f", valid}, "--file: no such file"},
		{valid, []string{"clawqa-lease-1", "--namespaces", "qa"}, "manager's own"},
		{valid, []string{"bots", "--namespaces", "qa", "--kind", "canary"}, "--kind: unknown"},
		{valid, []string{"bots", "--namespaces", "qa", "--note", valid}, "--note holds a secret"},
		{valid, []string{"bots", "--source", "secret"}, "pool or convex"},
		{valid, []string{"--source", "convex", "--namespaces", "qa"}, "--convex-namespaces"},
		{"", []string{"--source", "convex", valid}, "standard input"},
		{"groupId: canary", []string{"bots", "--namespaces", "qa"}, "groupId must be.*driverToken is missing"},
		{`{"groupId":"1","driverToken":"a","sutToken":"` + strings.Repeat("canary", 171_000) + `"}`, []string{"bots", "--namespaces", "qa"}, "1000 KiB"},
	} {
		runCredentials(t, tc.stdin, append([]string{"add", "--kubeconfig", nowhere, "--kind", "telegram"}, tc.args...)...).fails(tc.want)
	}
	runCredentials(t, "", "relase").fails("unknown command")
}

func TestAnInterruptEndsAWaitForInput(t *testing.T) {
	silent, writer := io.Pipe()
	defer writer.Close()
	ctx, interrupt := context.WithCancel(t.Context())
	interrupt()
	cmd := Root()
	cmd.SetIn(silent)
	cmd.SetArgs([]string{"credentials", "add", "bots", "--kind", "slack", "--namespaces", "qa"})
	if err := cmd.ExecuteContext(ctx); err == nil || !strings.Contains(err.Error(), "canceled") {
		t.Errorf("got %v", err)
	}
}
