package userconfig

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func expectNoMarker(t *testing.T, what string, r Readied) {
	t.Helper()
	if all, err := json.Marshal(r); err != nil || strings.Contains(strings.ToUpper(string(all)), "MARKER") || strings.Contains(string(all), "987654") {
		t.Errorf("%s leaks: %s %v", what, all, err)
	}
}

// nest returns a config with one value. A * in the path is a name, and a [] after a key makes a list.
func nest(path string, value any) object {
	for _, key := range slices.Backward(strings.Split(path, ".")) {
		if name, isList := strings.CutSuffix(key, "[]"); isList {
			key, value = name, []any{value}
		}
		value = object{strings.ReplaceAll(key, "*", "x"): value}
	}
	return value.(object)
}

// ExpectStripped is also for the test against OpenClaw's own lists, which imports packages that import this one.
func ExpectStripped(t *testing.T, path string) {
	t.Helper()
	expectNoMarker(t, path, Ready(nest(path, "a marker"), Options{}))
}

func TestSecretsAreStrippedByTheirPlace(t *testing.T) {
	for path := range strings.FieldsSeq(`
		env.X env.vars.X skills.entries.*.apiKey skills.entries.*.env.X skills.entries.*.config.accessKey
		mcp.servers.*.env.X mcp.servers.*.headers.X mcp.servers.*.url mcp.servers.*.oauth.clientSecret
		hooks.token hooks.mappings[].sessionKey hooks.internal.entries.*.env.X cron.webhookToken
		channels.buzz.authTag channels.buzz.privateKey channels.feishu.accounts.*.encryptKey channels.msteams.appPassword
		channels.googlechat.serviceAccount channels.googlechat.serviceAccount.client_email channels.slack.signingSecret
		channels.x.webhookUrl channels.x.incomingUrl agents.defaults.sandbox.ssh.identityData agents.defaults.sandbox.docker.env.X
		plugins.entries.*.config.mcpServers.*.env.X plugins.entries.*.config.extraHeaders.X
		plugins.entries.*.config.request.auth.value plugins.entries.*.config.tls.passphrase plugins.entries.*.config.db_pass
		plugins.entries.*.config.credentials.user plugins.entries.*.config.tokens[] plugins.entries.*.config.basicAuth
		plugins.entries.*.config.tokenValue plugins.entries.*.config.accessCode plugins.entries.*.config.passcode plugins.entries.*.config.pw
		plugins.entries.*.config.totp plugins.entries.*.config.DB_PWD plugins.entries.*.config.sentryDsn nodeHost.mcp.servers.*.url
		plugins.entries.*.config.auth plugins.entries.*.config.tokenFile talk.providers.*.apiKey proxy.proxyUrl gateway.remote.edgeAuth.*`) {
		ExpectStripped(t, path)
	}
}

func TestSecretsAreStrippedByTheirShape(t *testing.T) {
	for _, value := range []string{
		`"https://bot:marker@host/"`, `"https://marker@host/"`, `"https://host/path?sig=marker"`, `"redis://:marker@host"`,
		`"Send Bearer marker-marker with it"`, `"run --api-key marker"`, `"API_KEY=marker run"`, `["--token", "marker"]`, `["--auth-token=marker"]`,
		`"ghp_markermarkermarker"`, `"sk-proj-markermarkermarker"`, `"xoxb-marker"`, `"eyJmarker.marker.marker"`,
		`"123456789:markermarkermarkermarkermarkerabc"`, `"https://host/hook/marker0marker1marker2marker3"`,
		`"-----BEGIN PRIVATE KEY-----\nmarker\n-----END PRIVATE KEY-----"`, `{pin: 987654}`, `{apiToken: "987654"}`, `{weatherKey: "marker-4f9a2"}`, `{password: "<marker-it-is>"}`, `{"ghp_markermarkermarker": true}`,
		`[{name: "API_TOKEN", value: "marker"}]`, `{token: "marker-twice", greeting: "it is marker-twice"}`,
		`{token: "marker-twice", owners: {"marker-twice": "${OWNER}"}}`,
	} {
		expectNoMarker(t, value, Ready(parse(t, `{plugins: {entries: {x: {config: {note: `+value+`}}}}}`), Options{}))
	}
}

func TestSettingsThatOnlyLookSecretStay(t *testing.T) {
	const text = `{
		agents: {defaults: {contextTokens: 9000}, entries: {"secret-santa": {thinkingDefault: "low", name: "Santa"}}},
		skills: {entries: {"1password": {enabled: true, config: {vault: "home"}}}},
		session: {mainKey: "home", dmScope: "per-account-channel-peer"},
		channels: {whatsapp: {allowFrom: ["+15555550123", "0f8fad5b-d9cb-469f-a165-70867728950e"], groups: {"120363403215116621@g.us": {systemPrompt: "Keep the password safe."}}}},
		bindings: [
			{match: {channel: "mattermost", peer: {id: "4xp9fdt77pncbef59f4k1qe83o"}}}, {match: {channel: "feishu", peer: {id: "oc_a0553eda9014c201e6969b478895c230"}}},
			{match: {channel: "buzz", peer: {id: "0f8fad5b-d9cb-469f-a165-70867728950e"}}}, {match: {channel: "matrix", peer: {id: "!QtykxKocfZaZOUrTwp:example.org"}}},
		],
		plugins: {entries: {x: {config: {
			sortKey: "createdAt", projectKey: "OPS", key: "status", keys: ["id", "title"], board: "0f8fad5b-d9cb-469f-a165-70867728950e", maxTokens: "4096",
			spreadsheet: "1BxiMVs0XRA5nFMdKvBdBZjgmUUqptlbs74OgvE2upms", signature: "Yours, the bot", auth: "api-key", tokenType: "bearer", apiKeyEnv: "ACME_KEY",
			sortKeyPath: "a.b", link: "https://example.org/search?q=tides&lang=fr#top", env: {TZ: "Europe/Paris", JIRA_PROJECT_KEY: "OPS", TEAM_ID: "4xp9fdt77pncbef59f4k1qe83o"},
			args: ["-y", "@acme/server@1.2.3", "--room", "4xp9fdt77pncbef59f4k1qe83o", "--no-auth", "--port", "8080", "-u", "1000:1000", "/srv/data"],
			mcpServers: {a: {url: "https://mcp.example.org/v1/streamable-http/sse?transport=http"}},
		}}}},
		messages: {responsePrefix: "${PREFIX} $${LITERAL}"},
	}`
	r := Ready(parse(t, text), Options{Env: []string{"PREFIX"}})
	if diff := cmp.Diff(parse(t, text), r.Settings); diff != "" || len(r.Untested) > 0 {
		t.Errorf("untested: %q (-want +got):\n%s", r.Untested, diff)
	}
}

func TestUnresolvedReferencesAreNamed(t *testing.T) {
	got := Ready(parse(t, `{a: {token: "${ONE}"}, b: "x ${TWO}", c: {apiKey: {source: "env", provider: "default", id: "THREE"}}, d: {tokenFile: "/run/four"}}`), Options{})
	want := []string{
		"a.token: ${ONE} is unresolved", "b: ${TWO} is unresolved",
		"c.apiKey: the secret reference env:THREE is unresolved", "d.tokenFile: the secret file is not read",
	}
	if diff := cmp.Diff(want, got.Untested); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
