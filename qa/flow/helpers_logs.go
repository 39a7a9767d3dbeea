package flow

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/openclaw/rpc"
)

func init() {
	register("Logs",
		helper{name: "readGatewayLogs", signature: "(since?)", fn: (*session).logsSince, doc: "The Gateway's output so far, or that after a cursor."},
		helper{name: "markGatewayLogCursor", signature: "()", doc: "Its length, to pass as `since` or to `slice`.",
			fn: (*session).logCursor},
		helper{name: "scanGatewayLogSentinels", signature: "(options)", fn: (*session).scanLogs,
			doc: "The log lines that show a known fault, as `{kind, verdict, line, text}`. Kinds: " + sentinelKinds(openclaw.ProfileOf(openclaw.DefaultVersion).Log.Sentinels, "`") + "."},
		helper{name: "assertNoGatewayLogSentinels", signature: "(options)", check: true, fn: (*session).assertCleanLogs,
			doc: "Fails if there are any. `allowEnvironmentBlocked` tolerates quota and subscription lines."},
	)
}

func sentinelKinds(sentinels []openclaw.Sentinel, quote string) string {
	kinds := make([]string, len(sentinels))
	for i, s := range sentinels {
		kinds[i] = quote + s.Kind + quote
	}
	return strings.Join(kinds, ", ")
}

func (s *session) logs() string { return s.Gateway.Logs() }

func (s *session) logCursor() int { return len(utf16.Encode([]rune(s.logs()))) }

// logsSince counts in JavaScript's units, as flows do.
func (s *session) logsSince(cursor int) (string, error) {
	units := utf16.Encode([]rune(s.logs()))
	if cursor < 0 || cursor > len(units) {
		return "", mistake("the cursor %d is outside the %d characters of the Gateway's log: take one from markGatewayLogCursor()", cursor, len(units))
	}
	if last := s.stimuli.last(); cursor > 0 && last.line > 0 {
		// A cursor that was taken after the last message leaves out what that caused.
		s.Saboteur.cameTo(s.record.at(), cursor < len(units) || last.logLength == len(s.logs()))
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
func (o scanOptions) chosen(sentinels []openclaw.Sentinel) ([]openclaw.Sentinel, error) {
	for _, kind := range slices.Concat(o.Kinds, o.IgnoreKinds) {
		if !slices.ContainsFunc(sentinels, func(s openclaw.Sentinel) bool { return s.Kind == kind }) {
			return nil, mistake("there is no log sentinel %q: use %s", kind, sentinelKinds(sentinels, ""))
		}
	}
	chosen := slices.DeleteFunc(slices.Clone(sentinels), func(s openclaw.Sentinel) bool {
		return len(o.Kinds) > 0 && !slices.Contains(o.Kinds, s.Kind) || slices.Contains(o.IgnoreKinds, s.Kind)
	})
	if len(chosen) == 0 {
		return nil, mistake("ignoreKinds leaves no log sentinel to look for")
	}
	return chosen, nil
}

func (s *session) scanLogs(options scanOptions) ([]finding, error) {
	rules, err := options.chosen(s.profile().Log.Sentinels)
	if err != nil {
		return nil, err
	}
	text, err := s.logsSince(options.Since)
	if err != nil {
		return nil, err
	}
	whole := utf16.Encode([]rune(s.logs()))
	if len(whole) == 0 {
		return nil, rpc.Unsupported("the Gateway has printed nothing, not even at its start, so its log cannot show a fault: check %s", s.profile().Log.LevelSetting)
	}
	number := strings.Count(string(utf16.Decode(whole[:options.Since])), "\n")
	findings := []finding{}
	for line := range strings.Lines(text) {
		number++
		for _, rule := range rules {
			if rule.Subject.MatchString(line) && rule.Fault.MatchString(line) {
				findings = append(findings, finding{rule.Kind, rule.Verdict, number, s.excerpt(line)})
			}
		}
	}
	return findings, nil
}

func (s *session) assertCleanLogs(options scanOptions) ([]finding, error) {
	findings, err := s.scanLogs(options)
	var faults []string
	for _, f := range findings {
		if !options.AllowEnvironmentBlocked || f.Verdict != openclaw.EnvironmentBlocked {
			faults = append(faults, fmt.Sprintf("%s at line %d: %s", f.Kind, f.Line, f.Text))
		}
	}
	if len(faults) > 0 {
		return nil, fmt.Errorf("the Gateway's log shows faults:\n%s", strings.Join(faults, "\n"))
	}
	return findings, err
}
