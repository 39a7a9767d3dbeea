package aimock

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/clawqa/clawqa/internal/pattern"
	"github.com/clawqa/clawqa/internal/spelling"
	"github.com/clawqa/clawqa/internal/yamldoc"
	"github.com/clawqa/clawqa/qa/provider"
)

const fixturesKey = "fixtures"

// AIMock ignores a key that it does not know, and a fixture with a misspelt match would answer everything.
var (
	fixtureKeys = []string{
		"match", "response", "latency", "chunkSize", "truncateAfterChunks", "disconnectAfterMs", "streamingProfile",
		"recordedTimings", "replaySpeed", "chaos", "openRouterProcessing", "metadata",
	}
	nestedKeys = map[string][]string{
		"match": {
			"userMessage", "systemMessage", "inputText", "toolCallId", "toolResultContains", "toolName", "model",
			"responseFormat", "sequenceIndex", "turnIndex", "hasToolResult", "endpoint", "context",
		},
		"chaos": {"dropRate", "malformedRate", "rateLimitRate", "disconnectRate", "latencyMs"},
	}
)

// fixtureFile is a file of fixtures. Keys beside them, such as a recorder's warnings, are dropped.
type fixtureFile struct {
	Name     string                       `json:"name"`
	Fixtures []map[string]json.RawMessage `json:"fixtures"`
}

func (aimock) MockKey() string { return fixturesKey }

// CheckMock needs no budget, since a fixture matches plain text.
func (aimock) CheckMock(mock []byte, _ *pattern.File) []provider.Problem {
	_, problems := decodeFixtures(mock)
	return problems
}

func decodeFixtures(data []byte) (file fixtureFile, problems []provider.Problem) {
	if json.Unmarshal(data, &file) != nil || file.Fixtures == nil {
		return file, []provider.Problem{{Path: []string{fixturesKey}, Message: "must be a list of maps, each with match and response"}}
	}
	for i, fixture := range file.Fixtures {
		report := func(message string, path ...string) {
			problems = append(problems, provider.Problem{Path: append([]string{fixturesKey, strconv.Itoa(i)}, path...), Message: message})
		}
		only := func(found map[string]json.RawMessage, known []string, path ...string) {
			for _, key := range slices.Sorted(maps.Keys(found)) {
				if !slices.Contains(known, key) {
					report("unknown key"+spelling.Hint(key, known), append(path, key)...)
				}
			}
		}
		only(fixture, fixtureKeys)
		for _, key := range []string{"match", "response", "chaos"} {
			var nested map[string]json.RawMessage
			_ = json.Unmarshal(fixture[key], &nested) // What is no map stays nil.
			if nested == nil && (key != "chaos" || fixture[key] != nil) {
				report("must be a map", key)
			} else if known, closed := nestedKeys[key]; closed {
				only(nested, known, key)
			}
			// AIMock would take a number for an empty pattern, which matches every prompt.
			if prompt := nested["userMessage"]; key == "match" && prompt != nil && prompt[0] != '"' {
				report("must be text; put it in quotes", key, "userMessage")
			}
		}
	}
	return file, problems
}

// readFixtures reads files of JSON or YAML, in the order of their names.
func readFixtures(files map[string][]byte) ([]fixtureFile, error) {
	read := []fixtureFile{}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if line := commentLine(files[name]); line > 0 {
			return nil, fmt.Errorf("%s: line %d: JSON has no // or /* comments; remove it, or write the file as YAML and use #", name, line)
		}
		stream, err := yamldoc.ParseStream(files[name])
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		for _, document := range append([]*yamldoc.Node{stream.Root}, stream.Rest...) {
			if document.IsNull() {
				continue
			}
			file, problems := decodeFixtures(document.JSON())
			if len(problems) > 0 {
				var lines []string
				for _, problem := range problems[:min(len(problems), 10)] {
					lines = append(lines, problem.String())
				}
				return nil, fmt.Errorf("%s: %s", name, strings.Join(lines, "; "))
			}
			file.Name = name
			read = append(read, file)
		}
	}
	return read, nil
}

var (
	jsonStart = regexp.MustCompile(`\A[\s\x{FEFF}]*[{/]`)
	// commentOrText has a comment's opening as its group. The rest skips what may hold one: quotes, YAML's comments and URLs.
	commentOrText = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|'[^']*'|#.*|://|\B(//|/\*)`)
)

// commentLine returns the line of the first JavaScript comment in a file that starts as JSON, or 0.
// The YAML parser would take one for part of a key, which in a response nothing would report.
func commentLine(data []byte) int {
	if !jsonStart.Match(data) {
		return 0
	}
	for _, match := range commentOrText.FindAllSubmatchIndex(data, -1) {
		if start := match[2]; start >= 0 {
			return 1 + bytes.Count(data[:start], []byte("\n"))
		}
	}
	return 0
}
