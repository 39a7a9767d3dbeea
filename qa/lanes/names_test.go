package lanes_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	_ "github.com/clawqa/clawqa/qa/lanes"
	"github.com/clawqa/clawqa/qa/provider"
	"github.com/clawqa/clawqa/qa/transport"
)

// laneCode matches the Go files that are not shared: each lane's own package and command, the list of lanes, the
// credential kinds, the API's enums and defaults, and tests with their fakes.
var laneCode = regexp.MustCompile(`^qa/provider/\w+/|^qa/transport/(qachannel|crabline|live|whatsapp)/|^qa/cli/(mockopenai|aimock)\.go$|` +
	`^qa/lanes/|^qa/credential/(kinds|accounts|shapes)\.go$|^api/|_test\.go$|^internal/testing/`)

// everydayWords are the names of lanes that also mean something else in Go or in a flow.
var everydayWords = []string{"live", "relay", "external", "signal", "matrix"}

// tolerated are the mentions that decide nothing about a lane.
var tolerated = []string{
	// The registries' defaults.
	`qa/provider/provider.go: "mock-openai"`, `qa/transport/registry.go: "qa-channel"`,
	// Names under which OpenClaw's scenario files call generic helpers.
	`qa/flow/helpers_bus.go: "qaChannelPlugin.actions.handleAction"`, `qa/flow/helpers_gateway.go: "waitForQaChannelReady"`,
	// Chat addresses are masked on every lane.
	"internal/redact/patterns.go: `\\b(\\d[\\d:.-]{4,})@(?:s\\.whatsapp\\.net|[cg]\\.us|lid)\\b`",
}

func laneNames() *regexp.Regexp {
	names := provider.Modes()
	for _, factory := range transport.All() {
		names = append(names, factory.Driver, factory.Channel, factory.CredentialKind)
	}
	names = slices.DeleteFunc(names, func(name string) bool { return name == "" || slices.Contains(everydayWords, name) })
	return regexp.MustCompile("(?i)" + strings.ReplaceAll(strings.Join(names, "|"), "-", "-?"))
}

// mentions returns the identifiers, imports and strings of a file that name a lane. Comments and sentences may give one as an example.
func mentions(t *testing.T, names *regexp.Regexp, source []byte) (found []string) {
	file, err := parser.ParseFile(token.NewFileSet(), "", source, parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	for node := range ast.Preorder(file) {
		var text string
		switch node := node.(type) {
		case *ast.Ident:
			text = node.Name
		case *ast.BasicLit:
			text = node.Value
		}
		imported := strings.TrimPrefix(strings.Trim(text, `"`), "github.com/clawqa/clawqa/")
		ownPackage := strings.HasPrefix(imported, "qa/provider/") || strings.HasPrefix(imported, "qa/transport/") && laneCode.MatchString(imported+"/")
		if !strings.Contains(text, " ") && (names.MatchString(text) || ownPackage) {
			found = append(found, text)
		}
	}
	return found
}

func TestSharedCodeNamesNoProviderAndNoChannel(t *testing.T) {
	repo, names := os.DirFS("../.."), laneNames()
	var found []string
	for _, root := range []string{"main.go", "controllers", "internal", "qa"} {
		if err := fs.WalkDir(repo, root, func(name string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(name, ".go") || laneCode.MatchString(name) {
				return err
			}
			source, err := fs.ReadFile(repo, name)
			for _, text := range mentions(t, names, source) {
				found = append(found, name+": "+text)
			}
			return err
		}); err != nil {
			t.Fatal(err)
		}
	}
	if diff := cmp.Diff(slices.Sorted(slices.Values(tolerated)), slices.Sorted(slices.Values(found))); diff != "" {
		t.Errorf("shared code must ask a registry (-tolerated +found):\n%s", diff)
	}
}

func TestABranchOnALanesNameIsFound(t *testing.T) {
	const source = `package p
import "github.com/clawqa/clawqa/qa/provider/frontier"
// Such as whatsapp.
func f(channel string) { if channel == "whatsapp" || isMockOpenAI { panic("use one such as whatsapp") } }`
	want := []string{`"github.com/clawqa/clawqa/qa/provider/frontier"`, `"whatsapp"`, "isMockOpenAI"}
	if diff := cmp.Diff(want, mentions(t, laneNames(), []byte(source))); diff != "" {
		t.Error(diff)
	}
}
