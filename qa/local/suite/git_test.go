package suite

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/internal/testing/fakegateway"
	"github.com/clawqa/clawqa/internal/testing/gittest"
	"github.com/clawqa/clawqa/qa/local"
	"github.com/clawqa/clawqa/qa/report"
	"github.com/clawqa/clawqa/qa/run/prepare"
)

// spoiler passes only in a checkout that no other scenario has run in.
func spoiler(id string) string {
	return "title: t\nscenario: {id: " + id + ", surface: dm}\nflow:\n  steps:\n    - name: reads the checkout\n      actions:\n" +
		"        - assert: \"await fs.readFile(path.join(env.repoRoot, 'version'), 'utf8') === 'committed'\"\n" +
		"        - assert: \"(await fs.writeFile(path.join(env.repoRoot, 'version'), 'spoilt'), true)\"\n"
}

// leakyNode stands in for a script that puts a secret in its log and its evidence.
const leakyNode = `#!/bin/sh
echo "signing in with $API_TOKEN"
echo '{"entries": [{"test": {"id": "login", "title": "as '$API_TOKEN'"}, "result": {"status": "pass"}}]}' > "$2/qa-evidence.json"
`

func TestAGitSourceRunsFlowsAndScriptsInItsCheckout(t *testing.T) {
	const secret = "canary-of-the-suite"
	repo := gittest.New(t)
	commit := repo.Commit(map[string]string{
		"version": "committed", "qa/flow.yaml": spoiler("from-git"), "fake-node": leakyNode, "check.js": "",
		"qa/script.yaml": "title: t\nscenario: {id: script, surface: x, execution: {kind: script, path: check.js, args: ['${outputDir}']}}",
	})
	if err := os.WriteFile(filepath.Join(repo.Dir, "version"), []byte("not committed"), 0o600); err != nil {
		t.Fatal(err)
	}
	spec := &v1alpha1.QASuiteSpec{Concurrency: 1, Sources: []v1alpha1.Source{
		{Inline: spoiler("inline")}, {Git: &v1alpha1.GitSource{GitRepository: v1alpha1.GitRepository{URL: repo.Dir}, Path: "qa"}},
	}}
	spec.Provider.Mode = "mock-openai"
	spec.Tests = v1alpha1.Tests{
		Install: "mkdir -p node_modules/.bin; install fake-node node_modules/.bin/node", Env: []v1alpha1.EnvVar{{Name: "API_TOKEN", Value: secret}},
	}

	checkouts := &local.Checkouts{Progress: io.Discard}
	defer func() { _ = checkouts.Close() }()
	sources, err := prepare.Sources(spec.Sources, nil, checkouts.Reader(t.Context()))
	if err != nil {
		t.Fatal(err)
	}
	run, refusal := prepare.Suite(spec, sources)
	if refusal != nil {
		t.Fatal(refusal)
	}
	dir, node := fakegateway.Install(t)
	install := local.Install{Dir: dir, Node: node, Cache: t.TempDir()}
	outcome, err := (&Session{Spec: spec, Open: OpenProcesses, Install: install, Checkouts: checkouts, Progress: t.Output()}).Run(t.Context(), run)
	if err != nil || outcome.Message != "3 of 3 passed" {
		t.Fatalf("got %s, %v", outcome.Message, err)
	}
	for _, word := range []string{`"id": "login"`, `"sha": "` + commit} {
		if evidence := string(outcome.Files[report.EvidenceFile]); !strings.Contains(evidence, word) {
			t.Errorf("the evidence lacks %s:\n%s", word, evidence)
		}
	}
	for name, data := range outcome.Files {
		if strings.Contains(string(data), secret) {
			t.Errorf("%s shows the secret", name)
		}
	}
}
