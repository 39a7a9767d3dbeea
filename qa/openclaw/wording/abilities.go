package wording

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/clawqa/clawqa/qa/openclaw"
)

// What a model or a user says to the Gateway.
const (
	// Silence is a model's way to post nothing.
	Silence = "NO_REPLY"
	// MediaDirective, before a path on a line of its own, attaches that file.
	MediaDirective = "MEDIA:"
	// OwnersCommand is one that only an owner may give, and that changes nothing.
	OwnersCommand = "/send inherit"
)

// HarmlessCalls are the arguments with which a tool of OpenClaw's only reads.
var HarmlessCalls = map[string]map[string]any{
	"session_status": {}, "sessions_list": {}, "ls": {}, "process": {"action": "list"}, "cron": {"action": "list"}, "automations": {"action": "list"},
}

var (
	// OwnersCommandDone is the reply to an owner's OwnersCommand.
	OwnersCommandDone = regexp.MustCompile(`(?i)send policy set`)
	// AsksForApproval is in a message that tells a chat how to approve.
	AsksForApproval = regexp.MustCompile(`/approve\b`)

	skillEntry     = regexp.MustCompile(`(?s)<skill>\s*<name>([^<]+)</name>.*?<location>([^<]+)</location>`)
	directoryEntry = regexp.MustCompile(`(?m)^- ([\w-]+)`)
	foundTool      = regexp.MustCompile(`"name":\s*"([\w-]+)"`)
	frontMatter    = regexp.MustCompile(`(?s)\A\x{feff}?(---\r?\n.*?\n---\r?\n)?`)
	refusal        = regexp.MustCompile(`"status":\s*"(blocked|error|forbidden)"|"isError":\s*true`)
	blocked        = regexp.MustCompile(`(?i)"status":\s*"(blocked|forbidden)"|\bblocked by\b`)
	notInTool      = regexp.MustCompile(`[^\w-]`)
	// unsteady matches what differs between two labs of one bot.
	unsteady = regexp.MustCompile(`(?m)^Runtime: .*$|\b\d{4}-\d\d-\d\d(T[\d:.]+Z?)?\b|\b[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\b|127\.0\.0\.1:\d+|sha256:[0-9a-f]+`)
)

// Skills returns the file of each skill that a prompt lists, by its name.
func Skills(prompt string) map[string]string {
	skills := map[string]string{}
	for _, entry := range skillEntry.FindAllStringSubmatch(prompt, -1) {
		skills[entry[1]] = entry[2]
	}
	return skills
}

// WithoutFrontMatter returns as much of a workspace's file as a prompt gets.
func WithoutFrontMatter(file string) string { return frontMatter.ReplaceAllString(file, "") }

// SteadyPrompt returns a system prompt as it reads in any lab.
func SteadyPrompt(prompt string, lab openclaw.Info) string {
	return unsteady.ReplaceAllString(strings.NewReplacer(lab.TempRoot, "<lab>", lab.InstallDir, "<openclaw>").Replace(prompt), "<varies>")
}

// ReportsRefusal recognises the result of a call that did not do its work, at any depth of wrapping.
func ReportsRefusal(output string) bool { return ReportsError(output) || refusal.MatchString(output) }

// ReportsBlock recognises the result of a call that a guard has stopped.
func ReportsBlock(output string) bool { return blocked.MatchString(output) }

// PrivateReplies is in the instructions of a chat in which only the message tool posts.
const PrivateReplies = "Normal final replies are private"

// PostCall returns the call that posts a text in the chat of the present turn.
func PostCall(text string) (string, map[string]any) {
	return "message", map[string]any{"action": "send", "message": text}
}

// HistoryCall returns the call that reads a session's messages.
func HistoryCall(sessionKey string) (string, map[string]any) {
	return "sessions_history", map[string]any{"sessionKey": sessionKey}
}

// IsToolOfServer says whether a tool's name is one that the Gateway gives to those of an MCP server.
func IsToolOfServer(tool, server string) bool {
	return strings.HasPrefix(strings.ToLower(tool), strings.ToLower(notInTool.ReplaceAllString(server, "-"))+"__")
}

// IsToolSearch says whether a tool only leads to others.
func IsToolSearch(tool string) bool {
	return IsToolSearchCaller(tool) || slices.Contains([]string{toolDescriber, toolSearcher, codeSearcher, codeWaiter}, tool)
}

// DefersTools says whether a request that declares these tools can call others too.
func DefersTools(declared []string) bool { return slices.ContainsFunc(declared, IsToolSearch) }

// DeferredTools returns the tools that a system prompt lists, and that only a search leads to.
func DeferredTools(prompt string) []string {
	_, directory, _ := strings.Cut(prompt, "\nAvailable deferred-schema tools:\n")
	directory, _, _ = strings.Cut(directory, "\n\n")
	return firstGroups(directoryEntry, directory)
}

// SearchCall returns the call that searches for tools.
func SearchCall(query string) (string, map[string]any) {
	return toolSearcher, map[string]any{"query": query, "limit": 20}
}

// FoundTools returns the names in the result of that call.
func FoundTools(output string) []string { return firstGroups(foundTool, output) }

func firstGroups(pattern *regexp.Regexp, text string) (groups []string) {
	for _, match := range pattern.FindAllStringSubmatch(text, -1) {
		groups = append(groups, match[1])
	}
	return groups
}

// DescribeCall returns the call that asks for the schema of a tool that is not declared.
func DescribeCall(tool string) (string, map[string]any) {
	return toolDescriber, map[string]any{"id": tool}
}

// DescribedSchema returns the schema in the result of that call, or nil.
func DescribedSchema(output string) json.RawMessage {
	var described struct{ Parameters json.RawMessage }
	// The text of an MCP server comes between warnings.
	if start := strings.Index(output, "{"); start >= 0 {
		_ = json.NewDecoder(strings.NewReader(output[start:])).Decode(&described) // With no schema, the call gets no arguments.
	}
	return described.Parameters
}
