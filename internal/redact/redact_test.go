package redact

import (
	"encoding/base64"
	"encoding/json"
	"net/url"
	"strings"
	"testing"
)

func TestPatterns(t *testing.T) {
	// In each case, § is the secret.
	for _, template := range []string{
		"Set-Cookie: §", "  X-API-KEY: §", `{"cookie":"§","ok":true}`,
		"OPENCLAW_GATEWAY_TOKEN=§ next", "OPENCLAW_QA_CONVEX_SECRET_CI: §", "OPENCLAW_LIVE_OPENAI_KEYS='§'",
		`{"ANTHROPIC_API_KEY": "§"}`, "ANTHROPIC_OAUTH_TOKEN=§", "AWS_SECRET_ACCESS_KEY=§", "AWS_ACCESS_KEY_ID=§",
		"AWS_SESSION_TOKEN=§", "AWS_BEARER_TOKEN_BEDROCK=§", `"OPENAI_API_KEYS": [§]`,
		"{ accessToken: '§', n: 1 }", "refresh_token=§", "run --client-secret=§ --go", "run --api-key § --go", "leaseToken: §, next",
		`{"msg":"{\"sutBotToken\":\"§\"}"}`, "sutAppToken=§", "driverPrivateKey: §", "sutAuthArchiveBase64=§", `"driverAuthTag":"§"`,
		`{"apiKey":"§`, "http://h/p?a=1&token=§&b=2", "http://h/#token=§", "http://h/?key=§", "http://h/?api_key=§&b=2",
		"http://h/?deviceToken=§", "Authorization: Bearer §", "postgres://user:§@db/x", "https://discord.test/api/webhooks/12/§",
	} {
		text := strings.ReplaceAll(template, "§", "s3cr3tV4lue")
		want := strings.ReplaceAll(template, "§", Mask)
		got := New().String(text + "\nnext line")
		if got != want+"\nnext line" {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
		if again := New().String(got); again != got {
			t.Errorf("redacting %q again gave %q", got, again)
		}
	}
}

func TestShapes(t *testing.T) {
	for text, want := range map[string]string{
		"cookie: a=1; b=2":                    "cookie: " + Mask,
		`{"apiKey":"a \" b","n":1}`:           `{"apiKey":"` + Mask + `","n":1}`,
		"GEMINI_API_KEYS=one,two":             "GEMINI_API_KEYS=" + Mask,
		"using sk-ant-oat01-AbC_d-1 now":      "using " + Mask + " now",
		"GET /bot12345:AA-bb_cc/getMe":        "GET /bot" + Mask + "/getMe",
		"from +15550001234 to 1555000123@lid": "from " + Mask + " to " + Mask + "@lid",
		"  ::error::x\na ##[group]b":          "  : :error::x\na # #[group]b",
	} {
		if got := New().String(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestOrdinaryTextIsLeftAlone(t *testing.T) {
	const text = "2026-01-02T03:04:05+01:00 [gateway] sessionKey=agent:qa:main maxTokens: 4096 auth mode=token\n" +
		"listening on http://[::1]:18789/?view=chat, Bearer auth is on, 1+1 ## heading\n"
	if got := New("", " ", "1").String(text); got != text {
		t.Errorf("got %q", got)
	}
}

const canary = `c4n"ary/+ ~val\ue<é>?!`

func TestKnownValuesAreMaskedInEveryForm(t *testing.T) {
	quoted, _ := json.Marshal(canary)
	for name, form := range map[string]string{
		"raw":                canary,
		"Go JSON":            strings.Trim(string(quoted), `"`),
		"JavaScript JSON":    `c4n\"ary/+ ~val\\ue<é>?!`,
		"JSON inside JSON":   `c4n\\\"ary/+ ~val\\\\ue<é>?!`,
		"query":              url.QueryEscape(canary),
		"encodeURIComponent": "c4n%22ary%2F%2B%20~val%5Cue%3C%C3%A9%3E%3F!",
		"base64":             base64.StdEncoding.EncodeToString([]byte(canary)),
		"base64url":          base64.RawURLEncoding.EncodeToString([]byte(canary)),
	} {
		if got := string(New(canary).Bytes([]byte("a " + form + " b"))); got != "a "+Mask+" b" {
			t.Errorf("%s: got %q", name, got)
		}
	}
	for _, before := range []string{"u:", "us:", "use:"} {
		encoded := base64.StdEncoding.EncodeToString([]byte(before + canary + "\n"))
		if left := strings.Replace(New(canary).String(encoded), Mask, "", 1); len(left) > 11 {
			t.Errorf("of %s, %s is left", encoded, left)
		}
	}
}

func TestOverlappingSecretsLeaveNothing(t *testing.T) {
	r := New("abcdef12")
	r.Add("ef12ghij", "two words")
	if got, want := r.String("abcdef12ghij apiKey=two words"), Mask+" apiKey="+Mask; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSecretSplitAcrossWrites(t *testing.T) {
	const key = "-----BEGIN KEY-----\nMIIEvQIBADANBg\n-----END KEY-----"
	text := "a " + canary + "\napiKey=hidden-value\n" + key + "\nend"
	want := "a " + Mask + "\napiKey=" + Mask + "\n" + strings.Repeat(Mask+"\n", 3) + "end"
	for size := 1; size <= len(text); size++ {
		var out strings.Builder
		w := New(canary, key).Writer(&out)
		for rest := text; rest != ""; rest = rest[min(size, len(rest)):] {
			if _, err := w.Write([]byte(rest[:min(size, len(rest))])); err != nil {
				t.Fatal(err)
			}
		}
		if err := w.Close(); err != nil || out.String() != want {
			t.Fatalf("writes of %d bytes gave %q, %v", size, out.String(), err)
		}
	}
}

func TestTailMasksBeforeItCuts(t *testing.T) {
	const secret = "ZZZZ-YYYY-ZZZZ-YYYY"
	text := strings.Repeat("é "+secret+" x\n", 20)
	redacted := strings.ReplaceAll(text, secret, Mask)
	for limit := 1; limit < len(redacted)+2; limit++ {
		tail := New(secret).Tail(limit)
		for i := range len(text) {
			_, _ = tail.Write([]byte{text[i]})
		}
		got, cut := strings.CutPrefix(tail.String(), TailCutMark)
		if !strings.HasSuffix(redacted, got) || len(got) > limit || len(got) < min(limit, len(redacted))-1 || cut != (limit < len(redacted)) {
			t.Fatalf("limit %d: got %q, cut %v", limit, got, cut)
		}
	}
}

func TestTailHidesASecretThatIsHalfWritten(t *testing.T) {
	tail := New(canary).Tail(100)
	_, _ = tail.Write([]byte("saw " + canary[:10]))
	if got := tail.String(); got != "saw "+Mask {
		t.Errorf("got %q", got)
	}
}

func TestEndlessLineIsCutWithoutLeaking(t *testing.T) {
	tail := New(canary).Tail(60)
	_, _ = tail.Write([]byte(strings.Repeat(".", maxLineBytes-10) + canary))
	for range 100 {
		_, _ = tail.Write([]byte(strings.Repeat(".", 10_000)))
	}
	_, _ = tail.Write([]byte("\nnext\n"))
	if got := tail.String(); !strings.HasSuffix(got, "."+Mask+lineCutMark+"next\n") {
		t.Errorf("got %q", got)
	}
	if held := len(tail.lines.pending) + len(tail.kept.data); held > 200 {
		t.Errorf("holds %d bytes", held)
	}
}
