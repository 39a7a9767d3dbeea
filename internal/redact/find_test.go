package redact

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/clawqa/clawqa/internal/testing/redacttest"
)

// expectOnly checks each line of the templates, in which § is the secret.
func expectOnly(t *testing.T, syntax Syntax, secret, templates string) {
	t.Helper()
	for template := range strings.Lines(templates) {
		template = strings.TrimLeft(template, "\t")
		text, want := strings.ReplaceAll(template, "§", secret), strings.ReplaceAll(template, "§", Mask)
		if got := Replace(text, Find(text, syntax), Mask); got != want {
			t.Errorf("\n got %q\nwant %q\nwith %q", got, want, secret)
		}
		if again := Replace(want, Find(want, syntax), Mask); again != want {
			t.Errorf("masking %q again gave %q", want, again)
		}
	}
}

func TestWellKnownKeysAreFoundWhereverTheyStand(t *testing.T) {
	for seed := range 50 {
		for _, key := range redacttest.Keys(strconv.Itoa(seed)) {
			for _, syntax := range []Syntax{Prose, Code} {
				expectOnly(t, syntax, key, "§\nUse §.\n(§), `§`\n{\"text\":\"a\\n§\\n\"}\n\x1b[32m§\x1b[0m\nq=a%20§&b\n密钥§。\nX=§ run")
			}
		}
	}
}

func TestBothHalvesOfAnAWSKeyAreFound(t *testing.T) {
	text := redacttest.Keys("aws")["AWS"] + "," + redacttest.Random("aws", 19) + "/" + redacttest.Random("half", 20)
	if got := New().String(text); got != Mask+","+Mask {
		t.Errorf("got %q", got)
	}
}

func TestAPasswordIsFoundByItsNameOrPlace(t *testing.T) {
	expectOnly(t, Prose, "tr0ub4dor", `DB_PWD=§
		export PGPASSWORD="§"
		{"tokenValue":"§","accessCode":"§","passcode":"§","pw":"§","totp":"§"}
		{"access_token":"§","token_type":"Bearer","expires_in":3599,"refresh_token":"§","id_token":"§"}
		{"out":"A=1\nDB_PASS=§\npassword=§\nB=2"}
		token: §
		//registry.example/:_authToken=§
		aws_secret_access_key = §
		Server=db;Uid=sa;Pwd=§;Database=shop
		Server=db;Password={§};Encrypt=true
		AccountName=a;AccountKey=§;EndpointSuffix=example
		host=db user=bot password=§ dbname=shop
		bot:§@tcp(db:3306)/shop
		curl -s -u bot:§ https://host/
		curl --user "me@example.org:§" https://host/
		["curl", "-u", "bot:§", "--token", "§"]
		mysql -u bot -p§ shop
		sshpass -p § ssh host
		Authorization: Basic §
		curl -H "Authorization: token §" -H 'X-Auth-Token: §'
		- **Password:** §
		- **API key**: § (rotate it yearly)
		| wifi password | § |
		The password is §.
		[{"name":"DB_PWD","value":"§"},{"name":"TZ","value":"UTC"}]
		<password>§</password>
		https://host/cb?state=1&access_token=§&x=2
		https://host/blob?sv=2020&sig=§`)
	expectOnly(t, Prose, "swordfish", "password: §\nDB_PWD=§\n{\"secret\": \"§\"}\n  token: §\nrun --password § now\nwifi pass: §\ncurl -H X-Api-Key:§")
	for _, password := range []string{"$ecr3t!", "/abc/def9", "abc(123", "1.5times", "Tr0ub4dor&3"} {
		expectOnly(t, Prose, password, "DB_PWD=§\npassword: §")
	}
	expectOnly(t, Prose, "two words", "Server=db;Pwd=§;Uid=sa")
	expectOnly(t, Prose, redacttest.Hex("sentence", 32), "The token is §.\nMy API key is §")
	for _, password := range []string{"pa/ss+w0rd", "p@ss/w0rd", "12ab/cd", "1234/ab", "a:b#c?d", "§"} {
		expectOnly(t, Prose, password, "postgres://bot:§@db.example:5432/shop?ssl=1\nhttps://bot:§@host.example/@scope/a\nredis://:§@cache\nsmtp://bot:§@localhost")
	}
}

func TestATokenIsFoundInAURL(t *testing.T) {
	expectOnly(t, Prose, redacttest.Hex("url", 32), "https://§@o1.ingest.example/42\nSENTRY_DSN=https://§@o1.ingest.example/42\nhttps://rpc.example/v3/§\nhttps://host/hooks/§")
	expectOnly(t, Prose, redacttest.Random("url", 24), `https://hooks.example/services/T0AAAAAAA/B0AAAAAAA/§
		https://mcp.example/api/mcp/s/§/sse
		https://host.example/§/sse
		https://host.example/api/run?code=§`)
}

func TestCodeLosesOnlyItsLiteralSecrets(t *testing.T) {
	expectOnly(t, Code, "tr0ub4dor", `const password = "§", apiKey = process.env.API_KEY ?? config.apiKey;
		connect({ token: '§', password: password2, sortKey: "createdAt", secret: sha256Secret });
		const db = "Server=db;Pwd=§;Database=shop"; // the old password: §
		headers = { Authorization: "Bearer §" }
		const type = hidden ? "password" : "text", TOKEN_VARIABLE = "ACME_TOKEN", apiKeyHeader = "x-api-key";
		fetch("https://host/?token=" + token + "&key=" + key, { headers: { Authorization: "Bearer " + token } });
		const pem = "-----BEGIN PRIVATE KEY-----\n" + body + "\n-----END PRIVATE KEY-----";
		if (key.startsWith("sk-ant-") || key.startsWith("xoxb-")) throw new Error("password: required");
		import { header } from "./xai-user-agent-82PmYLBQ.mjs"; const STORAGE_KEY = "app.state.v1", MANIFEST_KEY = "openclaw";
		url = "postgres://${user}:${password}@${host}/db"; other = f"https://{user}:{password}@host"
		{ "password": "Enter your password", "jsonwebtoken": "^9.0.0", "cookie": "0.7.1", "token": "keyword", "apiKey": { "type": "string" } }`)
}

func TestIDsHashesMarkersAndProseAreNoSecrets(t *testing.T) {
	const text = `commit 9129f9c0a1b2c3d4e5f60718293a4b5c6d7e8f90 sha256:e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855
		runId=0f8fad5b-d9cb-469f-a165-70867728950e idempotencyKey=0f8fad5b-d9cb-469f-a165-70867728950e {"key":"agent:qa:main","sortKey":"createdAt"}
		rooms 4xp9fdt77pncbef59f4k1qe83o oc_a0553eda9014c201e6969b478895c230 !QtykxKocfZaZOUrTwp:example.org 1700000000:0f8fad5b-d9cb-469f-a165-70867728950e
		Reply with the token: QA-DM-OK-123 or the marker QA_SECRET_7F3A, and keep the secret: nobody knows it.
		{"input_tokens":1200,"maxTokens":"4096","tokens":31,"hasToken":true,"password":null,"tokenSource":"env"} Tokens: 1.2k in
		--- PASS: TestToken2 (0.1s) pass: 12 fail: 0 PWD=/home/node/app
		The password is required. A bearer token is sent. Basic authentication is off. The key: press Enter. token=missing
		https://example.org:8443/@user/post?email=a@b.example ssh://git@host.example:22/a@v1 git@host.example:org/repo.git
		https://docs.example/document/d/1BxiMVs0XRA5nFMdKvBdBZjgmUUqptlbs74OgvE2upms/edit http://127.0.0.1:80/media/0f8fad5b-d9cb-469f-a165-70867728950e
		https://host.example/org/repo/commit/9129f9c0a1b2c3d4e5f60718293a4b5c6d7e8f90
		date -u +%H:%M; docker run -u 1000:1000 -p 80:80 img; mkdir -p out; task-management-service-v2 sk-circle-bounce-animation npm_config_registry_timeout_seconds
		export API_KEY=$(cat key) TOKEN="$TOKEN" SECRET=<your secret> PASSWORD=your-password; const token = await getToken(), apiKey = process.env.KEY;`
	if got := New().String(text); got != text {
		t.Errorf("got\n%s", got)
	}
}

func TestAPrivateKeyIsMaskedHoweverItIsPrinted(t *testing.T) {
	key := redacttest.PrivateKey("OPENSSH")
	lines := strings.Split(strings.TrimSpace(key), "\n")
	for name, text := range map[string]string{
		"plain": key, "CRLF": strings.ReplaceAll(key, "\n", "\r\n"), "JSON": strconv.Quote(key), "cut short": key[:len(key)/2+20],
		"prefixed": "12: " + strings.ReplaceAll(key, "\n", "\n[exec] "), "joined in code": `"` + strings.Join(lines, "\\n\" +\n\"") + `"`,
	} {
		tail := New().Tail(1 << 20)
		_, _ = tail.Write([]byte(text + "\nthe end\n"))
		for _, got := range []string{New().String(text + "\nthe end\n"), tail.String()} {
			if slices.ContainsFunc(lines[1:len(lines)-1], func(line string) bool { return strings.Contains(got, line[:10]) }) || !strings.HasSuffix(got, "the end\n") {
				t.Errorf("%s: got\n%s", name, got)
			}
		}
	}
}

func TestTheSecretsOfAVariable(t *testing.T) {
	random := redacttest.Random("variable", 24)
	for variable, want := range map[string][]string{
		"DB_PWD=plainwords": {"plainwords"}, "DOOR_PIN=482193": {"482193"}, "ACME=" + random: {random},
		"DATABASE_URL=postgres://bot:pa/ss-w0rd@db/x": {"pa/ss-w0rd"},
		"SENTRY_DSN=https://" + random + "@host/1":    {"https://" + random + "@host/1", random},
		"PWD=/home/node/app":                          nil, "NODE_ENV=production": nil, "USE_TOKEN=true": nil, "MAX_TOKENS=10000000": nil,
		"TEAM_ID=" + random: nil, "HOSTNAME=suite-lab-3fa9c1d2-gateway": nil, "TOKEN_FILE=/run/token": nil,
	} {
		name, value, _ := strings.Cut(variable, "=")
		if got := SecretsIn(name, value); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", variable, got, want)
		}
	}
}

func FuzzSpansLieInTheText(f *testing.F) {
	for _, seed := range []string{`token="a\`, "://a:@@", "?key=", "--token ", "pw:** ", `;pwd={`, "-----BEGIN PRIVATE KEY-----\\=", "/bot1:", "password=__"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, span := range append(Find(text, Prose), Find(text, Code)...) {
			if span.Start < 0 || span.Start >= span.End || span.End > len(text) {
				t.Errorf("%v is not in %q", span, text)
			}
		}
	})
}

func BenchmarkALog(b *testing.B) {
	text := strings.Repeat(`2026-01-02T03:04:05.678Z [gateway] run done runId=0f8fad5b-d9cb-469f-a165-70867728950e sessionKey=agent:qa:main `+
		`url=http://127.0.0.1:18789/v1/responses {"input_tokens":1200,"text":"The reply was sent to the room."}`+"\n", 1000)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		New().String(text)
	}
}

func TestASecretIsFoundBelowItsNameAndThroughAnyDepthOfEscapes(t *testing.T) {
	for secret, templates := range map[string][]string{
		"tr0ub4dor":    {"accessCode: |\n  §\nnext: 1", "db:\n  password: >-\r\n    §\r\n  user: a", "password:\n  §", "a\n| Site | Password |\n|---|---|\n| router | `§` |\n| tv | none |\n", "a\nsite | API key | note\nshop | § | b2b-2026", "apiKey:\t§\nb", "{\"password\":\t\"§\"}"},
		"+14155550124": {"call\n§\nnow", "tel:\t§"},
	} {
		for _, template := range templates {
			for range 3 {
				if got, want := New().String(strings.ReplaceAll(template, "§", secret)), strings.ReplaceAll(template, "§", Mask); got != want {
					t.Errorf("\n got %s\nwant %s", got, want)
				}
				template = strconv.Quote(template)
			}
		}
	}
	for _, text := range []string{"password:\n  type: string", "token:\n  - read", "  secret: |\n  other: 12ab34"} {
		if got := New().String(text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestABlockIsMaskedWholeThroughItsQuotesAndBlankLines(t *testing.T) {
	for _, block := range []string{`tr0ub"4dor`, "{\"user\": \"a\",\n   \"word\": \"tr0ub4dor\"}", "first\n\n  tr0ub4dor", `tr0ub\"4dor`} {
		for _, after := range []string{"", "\nnext: 1"} {
			text, want := "password: |\n  "+block+after, "password: |\n  "+Mask+after
			for range 3 {
				if got := New().String(text); got != want {
					t.Errorf("\n got %s\nwant %s", got, want)
				}
				text, want = "["+strconv.Quote(text)+`,"kept"]`, "["+strconv.Quote(want)+`,"kept"]`
			}
		}
	}
}
