package needs

import "slices"

// liveSettings has, by its path, each setting that a running Gateway takes just as it would at a boot: it reloads it
// without restarting anything, and reads it anew for each turn. The values are listed too, since a boot also migrates
// some and turns on plugins for others, such as the tools image and browser. So no live patch holds a secret.
var liveSettings = map[string]any{
	"messages": map[string]any{
		"visibleReplies": isReplyMode,
		"groupChat":      map[string]any{"visibleReplies": isReplyMode},
	},
	"tools": map[string]any{"alsoAllow": isCoreToolList},
}

func isReplyMode(value any) bool { return value == "automatic" || value == "message_tool" }

func isCoreToolList(value any) bool {
	tools, isList := value.([]any)
	return isList && !slices.ContainsFunc(tools, func(tool any) bool { return tool != "message" })
}

// IsLivePatch reports whether a running Gateway can take all of a gatewayConfigPatch, and give it up again.
// An empty patch is live.
func IsLivePatch(patch map[string]any) bool { return allowedBy(liveSettings, patch) }

func allowedBy(settings, patch map[string]any) bool {
	for key, value := range patch {
		allowed := false
		switch setting := settings[key].(type) {
		case func(any) bool:
			allowed = setting(value)
		case map[string]any:
			section, isMap := value.(map[string]any)
			allowed = isMap && allowedBy(setting, section)
		}
		if !allowed {
			return false
		}
	}
	return true
}
