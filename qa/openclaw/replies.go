package openclaw

import "regexp"

// ReplyPatterns match what the Gateway tells a chat, and what its tools tell the model.
type ReplyPatterns struct {
	// Failure is a reply at which OpenClaw's scenario files expect a wait to stop.
	Failure *regexp.Regexp
	// MediaPath has the path of a file that a tool made in one of its groups.
	MediaPath *regexp.Regexp
	// ToolRefusals has, by tool, how it refuses the bad call of the mock's tool fixture.
	ToolRefusals map[string]*regexp.Regexp
}

func replyPatterns() ReplyPatterns {
	re := regexp.MustCompile
	return ReplyPatterns{
		Failure: re(`(?i)` +
			`\A\s*⚠️ (something went wrong|agent failed before reply:|context overflow|session history|message ordering conflict|` +
			`model login|no api key found|missing api key)` +
			`|\btool \S+ not found\b` +
			`|(?m:^\s*status:\s*(blocked|failed)\b)` +
			`|checking thread context|thread context thin|post a tight progress reply here|posting a coordination nudge` +
			`|posted a short coordination reply|not inventing status`),
		MediaPath: re(`MEDIA:\s*([^\n"]+)|"(?:mediaUrl|path|filePath)"\s*:\s*"([^"]+)"|"(?:mediaUrls|paths)"\s*:\s*\[\s*"([^"]+)"`),
		ToolRefusals: map[string]*regexp.Regexp{
			"exec":           re(`exited with code 3\b`),
			"read":           re(`ENOENT|File not found`),
			"ls":             re(`ENOENT`),
			"write":          re(`EEXIST|ENOTDIR|not a directory`),
			"edit":           re(`Could not find`),
			"apply_patch":    re(`(?i)(escapes|outside)( the)? (sandbox|workspace) root`),
			"web_fetch":      re(`Invalid URL`),
			"web_search":     re(`query required`),
			"session_status": re(`Unknown session`),
			"sessions_spawn": re(`task required`),
			"image_generate": re(`prompt required`),
		},
	}
}
