package builtin_test

import (
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/clawqa/clawqa/qa/openclaw/needs"
	"github.com/clawqa/clawqa/qa/run/lint"
	"github.com/clawqa/clawqa/qa/scenario/builtin"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
)

func builtinCatalog(t *testing.T) *catalog.Catalog {
	t.Helper()
	loaded, err := catalog.Load(catalog.Builtin())
	if err != nil {
		t.Fatal(err)
	}
	return loaded
}

// channelBoundNames are the helpers that exist only for files written against qa-channel.
var channelBoundNames = regexp.MustCompile(`\b(waitForQaChannelReady|waitForNoOutbound|formatConversationTranscript|resetBus|handleQaAction)\b`)

func TestEveryScenarioIsCompleteAndGeneric(t *testing.T) {
	for _, s := range builtinCatalog(t).Scenarios {
		t.Run(s.ID, func(t *testing.T) {
			if err := lint.Check(s); err != nil {
				t.Error(err)
			}
			for key, present := range map[string]bool{
				"category": s.Category != "", "capabilities": len(s.Capabilities) > 0, "risk": s.Risk != "",
				"coverage": len(s.Coverage.Primary) > 0, "docsRefs": len(s.DocsRefs) > 0, "codeRefs": len(s.CodeRefs) > 0,
			} {
				if !present {
					t.Errorf("scenario.%s is missing", key)
				}
			}
			if name := channelBoundNames.FindString(s.Text); name != "" {
				t.Errorf("uses %s, which is not a generic helper", name)
			}
		})
	}
}

// A boot costs more than any scenario, so a new lab in the baseline pack should be a choice and not an accident.
func TestTheBaselinePackNeedsThreeLabs(t *testing.T) {
	pack, err := builtinCatalog(t).Match(catalog.Selector{Packs: []string{catalog.BaselinePack}})
	if err != nil {
		t.Fatal(err)
	}
	var apart []string
	seen := []catalog.Setup{{}}
	for _, s := range pack {
		setup := needs.Setup(s)
		if needs.IsLivePatch(setup.ConfigPatch) {
			setup.ConfigPatch = nil
		}
		if needs.Isolated(s) || !slices.ContainsFunc(seen, func(other catalog.Setup) bool { return cmp.Equal(setup, other, cmpopts.EquateEmpty()) }) {
			apart, seen = append(apart, s.ID), append(seen, setup)
		}
	}
	if diff := cmp.Diff([]string{"gateway-restart-resume", "second-person-dm"}, apart); diff != "" {
		t.Errorf("scenarios that open a lab beside the shared one (-want +got):\n%s", diff)
	}
}

func TestRepoHasThePathsThatPromptsName(t *testing.T) {
	for _, path := range []string{"package.json", "docs/help/testing.md", "qa/scenarios/index.yaml", "extensions/qa-lab/src/suite.ts"} {
		if text, err := fs.ReadFile(builtin.Repo(), path); err != nil || strings.TrimSpace(string(text)) == "" {
			t.Errorf("%s: got %q and error %v", path, text, err)
		}
	}
}
