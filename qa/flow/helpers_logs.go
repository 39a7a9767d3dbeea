package flow

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf16"
)

func init() {
	register("Logs",
		helper{name: "readGatewayLogs", signature: "(since?)", fn: (*session).logsSince, doc: "The Gateway's output so far, or that after a cursor."},
		helper{name: "markGatewayLogCursor", signature: "()", doc: "Its length, to pass as `since` or to `slice`.",
			fn: func(s *session) int { return len(utf16.Encode([]rune(s.logs()))) }},
		helper{name: "scanGatewayLogSentinels", signature: "(options)", fn: (*session).scanLogs,
			doc: "The log lines that show a known fault, as `{kind, verdict, line, text}`. Kinds: " + sentinelKinds("`") + "."},
		helper{name: "assertNoGatewayLogSentinels", signature: "(options)", check: true, fn: (*session).assertCleanLogs,
			doc: "Fails if there are any. `allowEnvironmentBlocked` tolerates quota and subscription lines."},
	)
}

const environmentBlocked = "environment-blocked"

// sentinel finds the lines that match both its subject and its fault.
type sentinel struct {
	kind, verdict  string
	subject, fault *regexp.Regexp
}

func newSentinel(kind, verdict, subject, fault string) sentinel {
	return sentinel{kind, verdict, regexp.MustCompile("(?i)" + subject), regexp.MustCompile("(?i)" + fault)}
}

var sentinels = []sentinel{
	newSentinel("plugin-hook-failure", "qa-harness-bug", `before_prompt_build|before_tool_call`, `\b(crash(ed)?|exception|failed|failure|error)\b`),
	newSentinel("plugin-contract-error", "qa-harness-bug", `contracts\.tools`, `\b(missing|invalid|regist\w+|manifest|undeclared|must declare|error|failed)\b`),
	newSentinel("codex-app-server-timeout", "product-bug", `\bapp-server\b`, `\b(timed out|timeout)\b`),
	newSentinel("stalled-agent-run", "product-bug", `\b(agent|run|turn|session)\b`, `\b(stalled|no progress)\b`),
	newSentinel("cron-model-allowlist", "product-bug", `\bcron\b.*\bmodel\b|\bmodel\b.*\bcron\b`, `allowlist|not allowed`),
	newSentinel("live-quota-or-subscription", environmentBlocked, `quota|subscription|billing|credit balance`,
		`exceeded|exhausted|insufficient|too low|expired|hard limit`),
}

func sentinelKinds(quote string) string {
	kinds := make([]string, len(sentinels))
	for i, s := range sentinels {
		kinds[i] = quote + s.kind + quote
	}
	return strings.Join(kinds, ", ")
}

func (s *session) logs() string { return s.Gateway.Logs() }

// logsSince counts in JavaScript's units, as flows do.
func (s *session) logsSince(cursor int) (string, error) {
	units := utf16.Encode([]rune(s.logs()))
	if cursor < 0 || cursor > len(units) {
		return "", mistake("the cursor %d is outside the %d characters of the Gateway's log: take one from markGatewayLogCursor()", cursor, len(units))
	}
	return string(utf16.Decode(units[cursor:])), nil
}

type scanOptions struct {
	Since                   int      `json:"since"`
	Kinds                   []string `json:"kinds"`
	IgnoreKinds             []string `json:"ignoreKinds"`
	AllowEnvironmentBlocked bool     `json:"allowEnvironmentBlocked"`
}

type finding struct {
	Kind    string `json:"kind"`
	Verdict string `json:"verdict"`
	Line    int    `json:"line"`
	Text    string `json:"text"`
}

// chosen refuses a choice with which a scan could never fail.
func (o scanOptions) chosen() ([]sentinel, error) {
	for _, kind := range slices.Concat(o.Kinds, o.IgnoreKinds) {
		if !slices.ContainsFunc(sentinels, func(s sentinel) bool { return s.kind == kind }) {
			return nil, mistake("there is no log sentinel %q: use %s", kind, sentinelKinds(""))
		}
	}
	chosen := slices.DeleteFunc(slices.Clone(sentinels), func(s sentinel) bool {
		return len(o.Kinds) > 0 && !slices.Contains(o.Kinds, s.kind) || slices.Contains(o.IgnoreKinds, s.kind)
	})
	if len(chosen) == 0 {
		return nil, mistake("ignoreKinds leaves no log sentinel to look for")
	}
	return chosen, nil
}

func (s *session) scanLogs(options scanOptions) ([]finding, error) {
	rules, err := options.chosen()
	if err != nil {
		return nil, err
	}
	text, err := s.logsSince(options.Since)
	if err != nil {
		return nil, err
	}
	whole := utf16.Encode([]rune(s.logs()))
	if len(whole) == 0 {
		return nil, unsupported("the Gateway has printed nothing, not even at its start, so its log cannot show a fault: check logging.consoleLevel")
	}
	number := strings.Count(string(utf16.Decode(whole[:options.Since])), "\n")
	findings := []finding{}
	for line := range strings.Lines(text) {
		number++
		for _, rule := range rules {
			if rule.subject.MatchString(line) && rule.fault.MatchString(line) {
				findings = append(findings, finding{rule.kind, rule.verdict, number, s.excerpt(line)})
			}
		}
	}
	return findings, nil
}

func (s *session) assertCleanLogs(options scanOptions) ([]finding, error) {
	findings, err := s.scanLogs(options)
	var faults []string
	for _, f := range findings {
		if !options.AllowEnvironmentBlocked || f.Verdict != environmentBlocked {
			faults = append(faults, fmt.Sprintf("%s at line %d: %s", f.Kind, f.Line, f.Text))
		}
	}
	if len(faults) > 0 {
		return nil, fmt.Errorf("the Gateway's log shows faults:\n%s", strings.Join(faults, "\n"))
	}
	return findings, err
}
