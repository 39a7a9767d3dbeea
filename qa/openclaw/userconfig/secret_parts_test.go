package userconfig

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/clawqa/clawqa/internal/testing/redacttest"
)

func TestOnlyTheSecretIsTakenOutOfArgumentsAndURLsAndItsPathIsNamed(t *testing.T) {
	for secret, servers := range map[string][]string{
		"tr0ub4dor": {
			`args: ["-y", "server", "--api-key", "§", "--port", "80"]`, `args: ["--token=§", "--verbose"]`, `args: ["-u", "bot:§", "https://host/"]`,
			`args: ["--header", "Authorization: Bearer §"]`, `args: ["run", "-e", "DB_PWD=§", "image"]`, `command: "mysql", args: ["-p§", "shop"]`,
			`command: "curl -u bot:§ https://host/"`, `args: ["Server=db;Pwd=§;Database=shop"]`, `url: "https://host/sse?team=7&api_key=§"`,
		},
		"pa/ss w0rd":                           {`args: ["--password", "§"]`},
		"pa/ssw0rd":                            {`args: ["postgres://bot:§@db.example/shop?ssl=1"]`, `env: {DATABASE_URL: "postgres://bot:§@db.example/shop"}`},
		redacttest.Hex("parts", 32):            {`args: ["server", "§"]`, `url: "https://host/§/sse"`, `url: "https://host/sse?k=§"`, `baseUrl: "https://host/api/§"`},
		"0f8fad5b-d9cb-469f-a165-70867728950e": {`url: "https://host/§/sse"`, `args: ["mcp-remote", "https://host/§"]`, `webhookUrl: "https://host/in/§"`},
	} {
		for _, server := range servers {
			config := `{nodeHost: {mcp: {servers: {x: {` + server + `}}}}}`
			s := strip(parse(t, strings.ReplaceAll(config, "§", secret)), nil)
			notes := s.notes()
			if diff := cmp.Diff(parse(t, strings.ReplaceAll(config, "§", Placeholder)), s.config); diff != "" ||
				len(notes) != 1 || !strings.HasPrefix(notes[0], "nodeHost.mcp.servers.x.") {
				t.Errorf("%s: said %q (-want +got):\n%s", server, notes, diff)
			}
		}
	}
}

func TestEveryChangeIsListedInLinesThatAStatusHoldsWhole(t *testing.T) {
	variables := object{}
	for i := range 200 {
		variables[fmt.Sprintf("SERVICE_%03d", i)] = "x"
	}
	lines := strip(object{"env": variables}, nil).notes()
	for name := range variables {
		if !strings.Contains(strings.Join(lines, "\n"), "env."+name) {
			t.Errorf("%s is not named", name)
		}
	}
	for _, line := range lines {
		if len(line) > 800 {
			t.Errorf("a line has %d bytes", len(line))
		}
	}
}
