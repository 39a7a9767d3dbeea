package openclaw

import (
	"cmp"
	"regexp"
	"slices"
)

// LogPatterns match lines of the Gateway's output.
type LogPatterns struct {
	// OnlyToolPosts follows a turn whose final text is not posted.
	OnlyToolPosts *regexp.Regexp
	// Time is a line's RFC 3339 time, and Clutter all of a line that would differ in another run.
	Time, Clutter *regexp.Regexp
	// RunID has a run's id as its group.
	RunID *regexp.Regexp
	// FailedTurn is a turn that failed, or for which the Gateway posted an excuse in place of the model's answer.
	FailedTurn *regexp.Regexp
	// FailedAttempt has the run's id in one of its groups. A later attempt may have worked.
	FailedAttempt *regexp.Regexp
	// Unanswered is where a channel or the Gateway says why a message got no answer.
	Unanswered *regexp.Regexp
	ToolError  *regexp.Regexp
	// LostMessage is an error of a channel's plugin with which a message may have been lost before any turn began.
	LostMessage *regexp.Regexp

	InvalidConfig, BootProgress *regexp.Regexp
	// RefusedConfig is how a release that exits with a plain 1 says that the config was why.
	RefusedConfig *regexp.Regexp
	// StarvedAtBoot tells that the Gateway's own start-up timer ran out.
	StarvedAtBoot *regexp.Regexp
	// StarvedTurn tells that a message or a turn was lost to a lock that the Gateway's own upkeep held for too long.
	StarvedTurn *regexp.Regexp
	// NotInstalled has the id of a plugin that the Gateway has tried to fetch, and could not.
	NotInstalled *regexp.Regexp
	// RestartDue tells that a new config needs a restart, and Started that a boot or a restart is over.
	RestartDue, Started *regexp.Regexp
	// AsksForRepair tells that the installed plugins do not match the config.
	AsksForRepair *regexp.Regexp

	Sentinels []Sentinel
	// LevelSetting is the config key with which the log can be silenced.
	LevelSetting string
}

// Sentinel finds the lines that show a known fault: those that match both its subject and its fault.
type Sentinel struct {
	Kind, Verdict  string
	Subject, Fault *regexp.Regexp
}

// EnvironmentBlocked is the verdict of a sentinel that finds a fault of the model's account.
const EnvironmentBlocked = "environment-blocked"

// AwaitsRestart says whether a log ends before a restart that it has announced.
func (p LogPatterns) AwaitsRestart(log string) bool {
	due := p.RestartDue.FindAllStringIndex(log, -1)
	return len(due) > 0 && !p.Started.MatchString(log[due[len(due)-1][1]:])
}

func logPatterns() LogPatterns {
	const time = `\d{4}-\d\d-\d\dT[\d:.]+(Z|[+-]\d\d:\d\d)`
	re := regexp.MustCompile
	sentinel := func(kind, verdict, subject, fault string) Sentinel {
		return Sentinel{kind, verdict, re("(?i)" + subject), re("(?i)" + fault)}
	}
	return LogPatterns{
		Time:          re(time),
		Clutter:       re(time + `|\b(runId|sessionId|messageId)=\S+| raw_params=.*| [0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\b`),
		OnlyToolPosts: re(`recorded message-tool-only run outcome`),
		RunID:         re(`\brunId=(\S+)`),
		FailedTurn:    re(`message processed: .*\boutcome=error\b|settled-turn finalization .*using terminal fallback reply`),
		FailedAttempt: re(`\brunId=(\S+) isError=true\b|incomplete turn detected: runId=(\S+)`),
		Unanswered: re(`(?i)ignored message |message processed: .*\boutcome=skipped|` +
			`\b(blocked|drop(ped|ping)?|skipp(ed|ing)|ignor(ed|ing)|unauthori[sz]ed)\b.*\b(sender|dm|group|channel|room|mention|allow\w*|polic\w+)\b|` +
			`embedded run agent end: .*\bisError=true|\[source-reply/`),
		ToolError:     re(`\[tools\] \S+ failed: `),
		LostMessage:   re(`(?i)\b(polling error|(handler|dispatch|message) failed)\b`),
		InvalidConfig: re(`(?i)invalid config|config (is |still )?invalid|config validation failed|unrecognized key`),
		RefusedConfig: re(`Gateway failed to start: Invalid config`),
		BootProgress:  re(`(?m)^\S+ \[gateway\] (loading|resolving|starting|shutdown budget|spawn broker).*\n`),
		StarvedAtBoot: re(`state lease heartbeat did not become ready`),
		StarvedTurn:   re(`(?i)\b(error|failed)\b.*another OpenClaw process owns state-lifecycle`),
		NotInstalled:  re(`Failed to install missing configured plugin "([\w@/.-]+)"`),
		RestartDue:    re(`config change requires gateway restart|\[gateway\] received SIGUSR1`),
		Started:       re(`(?m)\[gateway\] ready$`),
		AsksForRepair: re(`openclaw update repair`),
		Sentinels: []Sentinel{
			sentinel("plugin-hook-failure", "qa-harness-bug", `before_prompt_build|before_tool_call`, `\b(crash(ed)?|exception|failed|failure|error)\b`),
			sentinel("plugin-contract-error", "qa-harness-bug", `contracts\.tools`, `\b(missing|invalid|regist\w+|manifest|undeclared|must declare|error|failed)\b`),
			sentinel("codex-app-server-timeout", "product-bug", `\bapp-server\b`, `\b(timed out|timeout)\b`),
			sentinel("stalled-agent-run", "product-bug", `\b(agent|run|turn|session)\b`, `\b(stalled|no progress)\b`),
			sentinel("cron-model-allowlist", "product-bug", `\bcron\b.*\bmodel\b|\bmodel\b.*\bcron\b`, `allowlist|not allowed`),
			sentinel("live-quota-or-subscription", EnvironmentBlocked, `quota|subscription|billing|credit balance`,
				`exceeded|exhausted|insufficient|too low|expired|hard limit`),
		},
		LevelSetting: "logging.consoleLevel",
	}
}

// refusedKey matches a line of a refusal of a config. Its groups are a key's path, or a place and its unknown keys.
var refusedKey = regexp.MustCompile(`(?m)(?:^|\s)(?:([\w<>.-]+: Unrecognized keys?: ".*")|([a-z]\w*(?:\.[\w*-]+)+): )`)

// RefusedKeys returns a line for each key that a refusal of a config names, with none of its values.
func RefusedKeys(refusal string) (lines []string) {
	for _, match := range refusedKey.FindAllStringSubmatch(refusal, -1) {
		if line := cmp.Or(match[1], match[2]+": refused"); !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	return lines
}
