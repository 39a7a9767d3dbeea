//go:build gateway && full

package userconfig_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/clawqa/clawqa/internal/testing/labtest"
	"github.com/clawqa/clawqa/qa/openclaw/userconfig"
)

// sensitivePaths prints the paths that the Gateway's own schema marks as sensitive.
const sensitivePaths = `
import { readdirSync, readFileSync } from "node:fs";
const file = readdirSync("dist").find((name) => /^schema-.*js$/.test(name) && readFileSync("dist/" + name, "utf8").includes("function buildConfigSchemaCore("));
const build = Object.values(await import("./dist/" + file)).find((value) => value.name === "buildConfigSchemaCore");
console.log(JSON.stringify(Object.entries(build().uiHints).filter(([, hint]) => hint.sensitive).map(([path]) => path)));
`

func TestWhatOpenClawCallsSecretIsStripped(t *testing.T) {
	install := labtest.Install(t, "")
	command := exec.CommandContext(t.Context(), install.Node, "--input-type=module", "-e", sensitivePaths)
	command.Dir, command.Stderr = install.Dir, t.Output()
	output, err := command.Output()
	var paths []string
	if err != nil || json.Unmarshal(output, &paths) != nil || len(paths) < 20 {
		t.Fatalf("the schema's hints: %v: %s", err, output)
	}
	page, err := os.ReadFile(filepath.Join(install.Dir, "docs", "reference", "secretref-credential-surface.md"))
	listed := regexp.MustCompile("(?m)^- `([^`]+)`$").FindAllSubmatch(page, -1)
	if err != nil || len(listed) < 100 {
		t.Fatalf("the docs list %d paths: %v", len(listed), err)
	}
	// The others are in the Gateway's databases, and not in openclaw.json.
	elsewhere := regexp.MustCompile(`^(auth-profiles|gateway\.cloudflareAccess)\.`)
	for _, match := range listed {
		if !elsewhere.Match(match[1]) {
			paths = append(paths, string(match[1]))
		}
	}
	for _, path := range paths {
		userconfig.ExpectStripped(t, path)
	}
	t.Logf("%d paths", len(paths))
}
