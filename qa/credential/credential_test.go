package credential_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/clawqa/clawqa/internal/redact"
	"github.com/clawqa/clawqa/internal/testing/credentialtest"
	"github.com/clawqa/clawqa/qa/credential"
)

// The example of NIP-19, in both encodings.
const (
	exampleHex  = "67dea2ed018072d675f5415ecfaed7d2597555e202d85b3d65ea4e58d2d92ffa"
	exampleNsec = "nsec1vl029mgpspedva04g90vltkh6fvh240zqtv9k0t9af8935ke9laqsnlfe5"
	exampleNpub = "npub10elfcs4fr0l0r8af98jlmgdh9c8tcxjvz9qkw038js35mp4dma8qzvjptg"
)

type edits map[string]any

// edited reads a valid payload of the kind with some fields replaced.
func edited(kind string, changes edits) (credential.Credential, error) {
	payload := map[string]any{}
	for name, value := range credentialtest.New(kind, 1, 2).Fields() {
		payload[name] = string(value)
	}
	for name, value := range changes {
		payload[name] = value
	}
	data, _ := json.Marshal(payload)
	return credential.FromJSON(kind, data)
}

func mustEdit(t *testing.T, kind string, changes edits) credential.Credential {
	t.Helper()
	c, err := edited(kind, changes)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestEverySourceGivesTheSameCredential(t *testing.T) {
	for _, kind := range credential.Kinds() {
		want := credentialtest.New(kind, 1, 2)
		env := credentialtest.Env(want)
		for key, value := range env {
			env[key] = fmt.Appendf(nil, "\uFEFF%s\r\n", value)
		}
		env["OPENAI_API_KEY"] = []byte("unrelated")
		fromEnv, envErr := credential.FromEnv(kind, env)
		fromJSON, jsonErr := credential.FromJSON(kind, want.JSON())
		if err := errors.Join(envErr, jsonErr); err != nil || !want.Equal(fromEnv) || !want.Equal(fromJSON) {
			t.Errorf("%s: the sources differ: %v", kind, err)
		}
		if want.Equal(credentialtest.New(kind, 1, 3)) {
			t.Errorf("%s: different credentials are equal", kind)
		}
	}
}

func TestEnvNamesFollowTheFields(t *testing.T) {
	exceptions := map[string]string{"driverToken": "driverBotToken", "sutToken": "sutBotToken"}
	for _, name := range credential.Kinds() {
		kind, _ := credential.Lookup(name)
		for _, field := range kind.Fields {
			want := "OPENCLAW_QA_" + name + "_"
			if exception, is := exceptions[field.Name]; is && name == "telegram" {
				field.Name = exception
			}
			for _, r := range field.Name {
				if r >= 'A' && r <= 'Z' {
					want += "_"
				}
				want += string(r)
			}
			if field.Env != strings.ToUpper(want) {
				t.Errorf("%s.%s is %s, want %s", name, field.Name, field.Env, strings.ToUpper(want))
			}
		}
	}
}

func TestBadValuesAreRefusedByFieldAndNeverShown(t *testing.T) {
	for _, tc := range []struct {
		kind, field string
		values      []any
	}{
		{"buzz", "relayUrl", []any{"ws://relay.invalid", "ws://localhost.invalid", "ws://127.0.0.1.invalid", "https://relay.invalid", "wss:///path", "%canary"}},
		{"buzz", "roomId", []any{"123e4567-e89b-62d3-a456-426614174000", "123e4567-e89b-42d3-c456-426614174000", "canary"}},
		{"buzz", "sutPrivateKey", []any{strings.Repeat("0", 64), strings.Repeat("f", 64), exampleHex[2:], exampleHex + "00", exampleNpub,
			exampleNsec[:62] + "q", "N" + exampleNsec[1:]}},
		{"buzz", "sutAuthTag", []any{"  \n  ", `["auth","a","b"]`, `["other","a","b","c"]`, `["auth","a","b",4]`, `["auth","a",null,"c"]`, "[canary"}},
		{"discord", "guildId", []any{"1234567890123456", "123456789012345678901", 123456789012345678, "١٢٣٤٥٦٧٨٩٠١٢٣٤٥٦٧٨"}},
		{"discord", "voiceChannelId", []any{"canary"}},
		{"slack", "channelId", []any{"c0123456789", "#general", "0123456789A"}},
		{"slack", "sutAppToken", []any{nil, " \t ", true, []string{"canary"}}},
		{"telegram", "groupId", []any{-4242, "@canary", "-42\n-43"}},
		{"whatsapp", "sutPhoneE164", []any{"15550000002", "+05550000002", "+155500", "+1555000000000002", "+1 555 000 0002", "+15550000001"}},
	} {
		for _, value := range tc.values {
			_, err := edited(tc.kind, edits{tc.field: value})
			var invalid *credential.InvalidError
			if !errors.As(err, &invalid) || len(invalid.Problems) != 1 || !strings.Contains(err.Error(), tc.field) ||
				strings.Contains(err.Error(), fmt.Sprint(value)) {
				t.Errorf("%s.%s = %v: got %v, want one problem that names the field alone", tc.kind, tc.field, value, err)
			}
		}
	}
}

func TestAcceptedValues(t *testing.T) {
	for _, tc := range []struct{ kind, field, given, want string }{
		{"buzz", "relayUrl", "ws://localhost:7000", "ws://localhost:7000"},
		{"buzz", "relayUrl", "ws://[::1]:7000/x", "ws://[::1]:7000/x"},
		{"buzz", "relayUrl", "ws://127.8.9.10", "ws://127.8.9.10"},
		{"buzz", "roomId", "123E4567-E89B-12D3-B456-426614174000", "123e4567-e89b-12d3-b456-426614174000"},
		{"buzz", "sutPrivateKey", exampleNsec, exampleNsec},
		{"discord", "voiceChannelId", " ", ""},
		{"discord", "unknown", "dropped", ""},
		{"slack", "sutBotToken", " no-prefix ", "no-prefix"},
		{"telegram", "groupId", "42", "42"},
		{"whatsapp", "groupJid", "", ""},
		{"whatsapp", "groupJid", "any form", "any form"},
	} {
		if got, err := edited(tc.kind, edits{tc.field: tc.given}); err != nil || got.Get(tc.field) != tc.want {
			t.Errorf("%s.%s = %q: got %q, %v", tc.kind, tc.field, tc.given, got.Get(tc.field), err)
		}
	}
}

func TestRefusalsOfAWholePayload(t *testing.T) {
	errorOf := func(_ credential.Credential, err error) string { return fmt.Sprint(err) }
	for want, got := range map[string]string{
		"must be different accounts":        errorOf(edited("buzz", edits{"driverPrivateKey": exampleHex, "sutPrivateKey": exampleNsec})),
		"has a field other than relayUrl":   errorOf(edited("buzz", edits{"canary": "x"})),
		"not a JSON object":                 errorOf(credential.FromJSON("slack", []byte(`{"sutAppToken": canary}`))),
		"the kinds are buzz":                errorOf(credential.FromJSON("canary", []byte(`{}`))),
		"groupId is missing; driverToken":   errorOf(credential.FromFields("telegram", nil)),
		"TELEGRAM_SUT_BOT_TOKEN is missing": errorOf(credential.FromEnv("telegram", nil)),
		"sutToken must be UTF-8":            errorOf(credential.FromFields("telegram", map[string][]byte{"sutToken": []byte("canary\xff")})),
	} {
		if !strings.Contains(got, want) || strings.Contains(got, "canary") {
			t.Errorf("got %q, want %q and no value", got, want)
		}
	}
}

func TestPrintingShowsNoSecret(t *testing.T) {
	c := credentialtest.New("telegram", 1, 2)
	secret := c.Get("sutToken")
	hidden := credential.Hide(secret)
	type holder struct {
		Exported   credential.Credential
		Token      credential.Hidden
		unexported credential.Credential
		token      credential.Hidden
		pointer    *credential.Credential
	}
	var out strings.Builder
	for _, value := range []any{c, &c, hidden, &holder{c, hidden, c, hidden, &c}, []any{c}, map[string]any{"k": hidden}} {
		for _, verb := range []string{"%v", "%+v", "%#v", "%s", "%q", "%x", "%d", "%p"} {
			fmt.Fprintf(&out, verb, value)
		}
		slog.New(slog.NewTextHandler(&out, nil)).Info("", "value", value)
		slog.New(slog.NewJSONHandler(&out, nil)).Info("", "value", value)
		if err := json.NewEncoder(&out).Encode(value); err != nil {
			t.Fatal(err)
		}
	}
	if text := out.String(); strings.Contains(text, secret[11:]) || strings.Contains(text, fmt.Sprintf("%x", secret)) {
		t.Errorf("the secret was printed:\n%s", text)
	}
}

func TestSecretFieldsAreMaskedByValueAndByName(t *testing.T) {
	public := map[string]bool{
		"relayUrl": true, "roomId": true, "guildId": true, "channelId": true, "sutApplicationId": true, "groupId": true,
		"driverAccount": true, "sutAccount": true,
	}
	for _, name := range credential.Kinds() {
		c := mustEdit(t, name, nil)
		if name == "whatsapp" {
			c = mustEdit(t, name, edits{"groupJid": "120363000000000001@g.us"})
		}
		kind, _ := credential.Lookup(name)
		for _, field := range kind.Fields {
			value := c.Get(field.Name)
			if value == "" {
				continue
			}
			if kept := redact.New(c.SecretValues()...).String("x"+value+"x") == "x"+value+"x"; kept != public[field.Name] {
				t.Errorf("%s.%s: kept by value = %t", name, field.Name, kept)
			}
			if public[field.Name] {
				continue
			}
			// A redactor that was never told the values has only the field's name and the value's shape to go by.
			middle := value[len(value)/2:][:6]
			quoted, _ := json.Marshal(string(c.JSON()))
			for _, line := range []string{string(c.JSON()), string(quoted), field.Env + "=" + value, field.Name + ": " + value, field.Env + "='" + value + "'"} {
				if got := redact.New().String(line); strings.Contains(got, middle) {
					t.Errorf("%s.%s is not masked in %s", name, field.Name, got)
				}
			}
		}
	}
}

func TestSecretValuesIncludeOtherSpellings(t *testing.T) {
	for _, tc := range []struct{ kind, field, given, printed string }{
		{"buzz", "sutPrivateKey", exampleHex, exampleNsec},
		{"buzz", "sutPrivateKey", exampleNsec, exampleHex},
		{"buzz", "sutAuthTag", `["auth", "o", "", "0123456789abcdef"]`, "0123456789abcdef"},
		{"telegram", "sutToken", "42:0123456789abcdef", "0123456789abcdef"},
		{"whatsapp", "sutPhoneE164", "+4915112345678", "4915112345678"},
	} {
		redactor := redact.New(mustEdit(t, tc.kind, edits{tc.field: tc.given}).SecretValues()...)
		if diff := cmp.Diff("x"+redact.Mask, redactor.String("x"+tc.printed)); diff != "" {
			t.Errorf("%s.%s (-want +got):\n%s", tc.kind, tc.field, diff)
		}
	}
}
