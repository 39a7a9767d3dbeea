package openclaw_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/clawqa/clawqa/qa/openclaw"
)

const seam = "qa/openclaw/"

var repo = os.DirFS("../..")

// exempt matches the seam, qa-channel's own seam, the API's docs and defaults, and tests with their fakes.
var exempt = regexp.MustCompile(`^` + seam + `|/qa-channel/sdk\.js$|^api/|_test\.go$|/testdata/|^internal/testing/`)

// tolerated are the texts that only look like OpenClaw's, by the start of their file's name.
var tolerated = map[string][]string{
	// Names of clawqa's own: a member of a flow's objects, a file of evidence, a route of the mock and a pack's index.
	"qa/flow/": {"baseUrl"}, "qa/lab/runner/": {"gateway.log"}, "qa/provider/": {"/readyz"}, "qa/scenario/catalog/": {"index.yaml"},
	// Files of any npm package.
	"qa/": {"package.json", "index.js"}, "internal/nodepkg/": {"package.json"},
	// A setting of a channel's plugin.
	"qa/transport/": {"baseUrl", "allowFrom"},
}

// sources visits the Go and JavaScript files below the roots.
func sources(t *testing.T, visit func(name, source string), roots ...string) {
	for _, root := range roots {
		if err := fs.WalkDir(repo, root, func(name string, _ fs.DirEntry, err error) error {
			if err != nil || !slices.Contains([]string{".go", ".js", ".mjs"}, path.Ext(name)) {
				return err
			}
			source, err := fs.ReadFile(repo, name)
			visit(name, string(source))
			return err
		}); err != nil {
			t.Fatal(err)
		}
	}
}

var (
	jsComment = regexp.MustCompile(`(?m)^\s*//.*$`)
	jsString  = regexp.MustCompile("\"([^\"\n]*)\"|`([^`]*)`")
)

// textsIn returns the strings of a file, and those of them that are the key of an entry in a Go literal.
func textsIn(t *testing.T, name, source string) (texts, keys []string) {
	if path.Ext(name) != ".go" {
		for _, match := range jsString.FindAllStringSubmatch(jsComment.ReplaceAllString(source, ""), -1) {
			texts = append(texts, match[1]+match[2])
		}
		return texts, nil
	}
	file, err := parser.ParseFile(token.NewFileSet(), name, source, parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	add := func(list *[]string, node ast.Node) {
		if literal, ok := node.(*ast.BasicLit); ok && literal.Kind == token.STRING {
			text, _ := strconv.Unquote(literal.Value) // It has parsed.
			*list = append(*list, text)
		}
	}
	for node := range ast.Preorder(file) {
		add(&texts, node)
		if entry, ok := node.(*ast.KeyValueExpr); ok {
			add(&keys, entry.Key)
		}
	}
	return texts, keys
}

var (
	// A method or a config path is dotted, and a single word could be anyone's.
	dotted    = regexp.MustCompile(`^[a-z]+(\.[a-zA-Z]+)+$`)
	camelCase = regexp.MustCompile(`^[a-z]+[A-Z]\w*$`)
	snakeCase = regexp.MustCompile(`^[a-z]+(_[a-z]+)+$`)
	tableUse  = regexp.MustCompile(`\b(?:FROM|INTO|JOIN) ([a-z]+_\w+)`)
	sql       = regexp.MustCompile(`(?s)\b(SELECT\b.*\bFROM|INSERT\b.*\bINTO|DELETE FROM|UPDATE \w+ SET)\b`)
	// files is for texts of one word, since a sentence may name a file to its reader.
	files = regexp.MustCompile(`\.sqlite$|plugin-sdk|/(startup|ready)z$|^OPENCLAW_(HOME|STATE|CONFIG|GATEWAY|LOG|SERVICE)|` + strings.ReplaceAll(
		strings.Join([]string{openclaw.Launcher, openclaw.PluginsDir, openclaw.PluginManifest, openclaw.ConfigFile, openclaw.DefaultVersion}, "|"), ".", `\.`))
)

// vocabulary is what the seam's own source spells.
type vocabulary struct {
	// whole are methods, config keys and tables, and phrases are log text and wording.
	whole, phrases []string
}

func readVocabulary(t *testing.T) (v vocabulary) {
	sources(t, func(name, source string) {
		name = strings.TrimPrefix(name, seam)
		if strings.HasSuffix(name, "_test.go") || path.Ext(name) != ".go" {
			return
		}
		texts, keys := textsIn(t, name, source)
		if path.Base(name) == "config.go" && path.Dir(name) != "client" || name == "needs/live_patch.go" {
			v.whole = append(v.whole, slices.DeleteFunc(keys, func(key string) bool { return !camelCase.MatchString(key) })...)
		}
		for _, text := range texts {
			if dotted.MatchString(text) || snakeCase.MatchString(text) && (name == "storage.go" || name == "gateway/reset_harmless.go") {
				v.whole = append(v.whole, text)
			}
			for _, table := range tableUse.FindAllStringSubmatch(text, -1) {
				v.whole = append(v.whole, table[1])
			}
			if name == "log.go" || name == "replies.go" || strings.HasPrefix(name, "wording/") {
				v.phrases = append(v.phrases, phrase.FindAllString(text, -1)...)
			}
		}
	}, path.Clean(seam))
	return v
}

// phrase is a run of plain words in a text or a pattern that is long enough to be one program's.
var phrase = regexp.MustCompile(`[A-Za-z][\w :-]{19,}\w|NO_REPLY|HEARTBEAT_OK`)

func (v vocabulary) foundIn(t *testing.T, name, source string) (found []string) {
	texts, _ := textsIn(t, name, source)
	for _, text := range texts {
		if slices.Contains(v.whole, text) || sql.MatchString(text) || !strings.Contains(text, " ") && files.MatchString(text) ||
			slices.ContainsFunc(v.phrases, func(phrase string) bool { return strings.Contains(text, phrase) }) {
			found = append(found, text)
		}
	}
	// This is how a method whose name is a single word would be called.
	if strings.Contains(source, ".AskByName(") {
		found = append(found, "Client.AskByName")
	}
	return found
}

func TestOnlyTheSeamSpellsWhatOpenClawCallsThings(t *testing.T) {
	v, used := readVocabulary(t), map[string]bool{}
	sources(t, func(name, source string) {
		if exempt.MatchString(name) {
			return
		}
	texts:
		for _, text := range v.foundIn(t, name, source) {
			for start, texts := range tolerated {
				if strings.HasPrefix(name, start) && slices.Contains(texts, text) {
					used[start+text] = true
					continue texts
				}
			}
			t.Errorf("%s has %q, which belongs below %s", name, text, seam)
		}
	}, "main.go", "controllers", "hack", "internal", "qa")
	for start, texts := range tolerated {
		for _, text := range texts {
			if !used[start+text] {
				t.Errorf("%q need not be tolerated in %s", text, start)
			}
		}
	}
}

func TestEachKindOfLeakIsFound(t *testing.T) {
	v := readVocabulary(t)
	leaks := []string{
		"channels.status", "SELECT a FROM b", "session_nodes", "visibleReplies", "agents.defaults.memorySearch", "/app/dist/extensions/x",
		"openclaw/plugin-sdk/x", "OPENCLAW_STATE_DIR", "state lease heartbeat did not become ready", "say NO_REPLY",
	}
	list := `"` + strings.Join(append(leaks, "status", "your openclaw.json is wrong"), `", "`) + `"`
	for name, source := range map[string]string{
		"a.go":  "package a\n// \"config.get\"\nvar b = []string{" + list + "}",
		"a.mjs": "// \"config.get\"\nconst b = [" + list + "];",
	} {
		if diff := cmp.Diff(leaks, v.foundIn(t, name, source)); diff != "" {
			t.Errorf("%s (-want +found):\n%s", name, diff)
		}
	}
}

func TestTheSeamImportsNoneOfItsUsersAndItsRootOnlyTheStandardLibrary(t *testing.T) {
	users := regexp.MustCompile(`^github\.com/clawqa/clawqa/qa/(flow|transport|provider)\b`)
	sources(t, func(name, source string) {
		if strings.HasSuffix(name, "_test.go") {
			return
		}
		texts, _ := textsIn(t, name, source)
		for _, text := range texts {
			if users.MatchString(text) || path.Dir(name)+"/" == seam && regexp.MustCompile(`^\w+\.(com|org|io)/\w+/[\w/.-]+$`).MatchString(text) {
				t.Errorf("%s imports %s", name, text)
			}
		}
	}, path.Clean(seam))
}
