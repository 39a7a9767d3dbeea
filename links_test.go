package main

import (
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

// The linter sees only direct imports, and a program grows by the indirect ones.
func TestEachProgramLinksOnlyWhatItNeeds(t *testing.T) {
	const (
		javaScript  = `/goja$|/qa/flow`
		chatClients = `slack-go|discordgo|gotgbot`
		drivers     = `/qa/transport/(crabline|external|live|qachannel|remote|whatsapp)`
		kubernetes  = `k8s.io/(api|client-go)/|controller-runtime`
		storage     = `aws-sdk|/go-git/v5$`
	)
	links := func(packages, pattern string) []string {
		out, err := exec.CommandContext(t.Context(), "go", "list", "-deps", packages).Output()
		if err != nil {
			t.Fatalf("go list %s: %v", packages, err)
		}
		return regexp.MustCompile(`(?m)^.*(`+pattern+`).*$`).FindAllString(string(out), 5)
	}
	for packages, unwanted := range map[string][]string{
		"./controllers/...":    {javaScript, chatClients, drivers, storage},
		"./qa/cmd/clawqa-lab":  {kubernetes, storage},
		"./qa/cmd/clawqa-init": {javaScript, chatClients, storage, `k8s.io|cobra|^net/http$`},
	} {
		if found := links(packages, strings.Join(unwanted, "|")); found != nil {
			t.Errorf("%s links %q", packages, found)
		}
	}
	for _, pattern := range []string{javaScript, chatClients, drivers, kubernetes, storage} {
		if links(".", pattern) == nil {
			t.Errorf("%s matches nothing even in clawqa, so it guards nothing", pattern)
		}
	}
}
