package userconfig

import (
	"maps"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/clawqa/clawqa/internal/testing/redacttest"
)

func stripFiles(t *testing.T, config string, texts map[string]string) (kept map[string]string, untested string) {
	t.Helper()
	files := map[string][]byte{}
	for name, text := range texts {
		files[name] = []byte(text)
	}
	r := Ready(parse(t, config), Options{})
	r.StripFiles(files)
	kept = map[string]string{}
	for name, data := range files {
		kept[name] = string(data)
	}
	return kept, strings.Join(r.Untested, "\n")
}

func TestFilesThatAreCredentialsAreLeftOutAndNamed(t *testing.T) {
	key := redacttest.Keys("files")["GitHub"]
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("password: tr0ub4dor")
	files := map[string]string{
		"deploy": redacttest.PrivateKey("OPENSSH"), "notes.txt": redacttest.PrivateKey("RSA"), "robot.json": `{"type": "service_account"}`,
		"logins": "machine host login bot password x\n", "gmail.json": `{"refresh_token": "` + redacttest.Random("r", 30) + `"}`,
		"state.db": "SQLite\x00\x01" + key + "\x00", "windows.md": utf16,
	}
	for name := range strings.FieldsSeq(`.env a/.env.local prod.env .envrc .npmrc .netrc .pypirc .pgpass .git-credentials id_ed25519 tls.pem tls.key a.p12 a.pfx
		credentials.json secrets.yaml api_key.txt token.json cookies.txt client_secret_1.json service-account.json secrets/db auth-profiles.json`) {
		files[name] = "x"
	}
	names := keysOf(files)
	maps.Copy(files, map[string]string{".ssh/config": "x", ".aws/config": "x", ".git/config": "x", key + ".md": "x"})
	kept, untested := stripFiles(t, `{}`, files)
	for _, name := range append(names, ".ssh/", ".aws/", ".git/") {
		if !strings.Contains(untested, name) {
			t.Errorf("%s is not named in:\n%s", name, untested)
		}
	}
	if len(kept) > 0 || strings.Contains(untested, key) {
		t.Errorf("kept %q, and said:\n%s", keysOf(kept), untested)
	}
}

func TestOnlyTheSecretIsTakenOutOfAFileAndItsLineIsNamed(t *testing.T) {
	key, shared := redacttest.Keys("files")["OpenAI"], redacttest.Random("shared", 12)
	kept, untested := stripFiles(t, `{hooks: {token: "from-the-config"}}`, map[string]string{
		"TOOLS.md": "\ufeff# Tools\r\nUse " + key + ".\r\n- NAS password: tr0ub4dor\r\nSend from-the-config or " + shared + ".\r\n",
		"index.js": `const client = new Client("` + key + `");`, "prod.env": "DB_PWD=" + shared,
	})
	want := map[string]string{
		"TOOLS.md": "\ufeff# Tools\r\nUse §.\r\n- NAS password: §\r\nSend § or §.\r\n", "index.js": `const client = new Client("§");`,
	}
	for name := range want {
		want[name] = strings.ReplaceAll(want[name], "§", Placeholder)
	}
	if diff := cmp.Diff(want, kept); diff != "" || !strings.Contains(untested, "TOOLS.md:2-4, index.js:1: a secret is stripped") {
		t.Errorf("said:\n%s\n(-want +got):\n%s", untested, diff)
	}
}

func TestStrippingChangesNoCodeAndNoID(t *testing.T) {
	files := map[string]string{
		"index.js":       `import postgres from "postgres"; rows.sort((a, b) => b.createdAt - a.createdAt); const token = config.token, password = args.password;`,
		"credentials.js": "export {};", "secrets.md": "Never tell a secret.", "tokens.json": `{"blue": "#00f"}`, "bin/token": "#!/bin/sh\ncurl -u \"$USER:$PASS\" host",
		"USER.md": "Call +15555550123 in room 4xp9fdt77pncbef59f4k1qe83o, sorted by createdAt, from postgres://db/shop.",
		"ca.pem":  "-----BEGIN CERTIFICATE-----\n" + redacttest.Random("ca", 64) + "\n-----END CERTIFICATE-----\n", "logo.png": "\x89PNG\x00\x00key",
	}
	kept, untested := stripFiles(t, `{plugins: {entries: {x: {config: {sortKey: "createdAt", password: "postgres"}}}}}`, files)
	if diff := cmp.Diff(files, kept); diff != "" || untested != "plugins.entries.x.config.password: a secret is stripped" {
		t.Errorf("said:\n%s\n(-want +got):\n%s", untested, diff)
	}
}
