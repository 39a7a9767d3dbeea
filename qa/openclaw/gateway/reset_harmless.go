package gateway

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// This file has all that may differ from a fresh Gateway's after a reset, each with its reason. Anything else
// retires the lab, so what a new release of OpenClaw stores costs boots until it is named here.

// harmlessFiles are patterns below the Gateway's directory.
var harmlessFiles = []string{
	// checkConfig compares the config, and only a person reads its backups.
	"openclaw.json", "openclaw.json.bak*", "openclaw.json.last-good",
	// Logs.
	"state/logs",
	// Locks, and the Gateway's temporary files.
	"state/tmp", "state/agents/*/agent/*lock.sqlite*",
	// A copy of the package's own files, which the Gateway makes in the background.
	"state/cache/control-ui-assets",
	// Archives of the sessions that the Gateway has deleted, such as those of cron runs. No turn reads them.
	"state/agents/*/sessions/*.jsonl.deleted.*",
	// resetSessions checks what is in this index of the releases before 2026.8.1.
	"state/agents/*/sessions/sessions.json",
	// Their copy of the config's models, made at the first turn.
	"state/agents/*/agent/models.json", "state/agents/*/agent/plugins/*/catalog.json",
	// Their lists of skills, each named by its digest. Only a session that is gone refers to one.
	"state/agents/*/sessions/skills-prompts",
	// resetCron compares the jobs of the release that keeps them in files.
	"state/cron",
	// A channel's place in its stream and its caches, as channelRecords are in later releases.
	"state/*/update-offset-*.json", "state/*/command-deploy-cache.json", "state/agents/*/sessions/sessions.json.*-message-dispatch-*.json",
	// Their note that the workspace has been set up.
	"state/workspace-attestations",
}

// pluginSkillsDir gets a link to each skill of the Gateway's plugins at the first turn. Those links are harmless.
const pluginSkillsDir = stateDir + "/plugin-skills"

// harmlessTables are those in which every row is harmless. A final * stands for any ending.
var harmlessTables = []string{
	// Ledgers. A scenario that calls their RPC methods gets a lab of its own.
	"audit_*", "diagnostic_events", "session_state_events", "session_state_heads", "trajectory_runtime_events",
	"cron_run_receipts", "cron_run_logs", "task_delivery_state", "message_tool_run_outcomes", "session_transcript_archives",
	// What the Gateway notes about its own process, databases, config file and workspace.
	"schema_meta", "sqlite_*", "migration_*", "state_leases", "gateway_boot_lifecycle", "gateway_restart_sentinel",
	"agent_databases", "agent_database_leases", "agent_integrity_verifications", "session_key_contract",
	"config_health_entries", "config_revision_keys", "workspace_path_aliases", "workspace_setup_state",
	// resetCron compares the jobs, without the times of their runs.
	"cron_jobs",
	// The addresses of past chats and the ids of past sessions, which the Gateway cannot be made to forget.
	"conversations", "session_conversations", "session_participants", "session_windows",
	// Indexes and caches. What they are made from is compared.
	"session_transcript_fts*", "session_transcript_index_state", "session_transcript_active_events", "transcript_event_identities",
	"transcript_rewrite_watermarks", "session_canonical_validation_pending", "standing_intents_fts*", "memory_index_*", "memory_embedding_cache",
	"agent_model_catalogs",
}

// channelRecords are patterns for the namespaces of a channel plugin's harmless state.
var channelRecords = []string{
	"*dedup*", "*cache*", "*offsets", "*sent-messages", "*thread-participation", "*reply-authors*", "*inbound-deliveries",
	"command-deploy-hashes", "storage-meta",
}

// harmlessRows returns, by table, the SQL condition that a harmless row meets.
func (l Layers) harmlessRows() map[string]string {
	rows := map[string]string{
		// A deleted session keeps an empty row, and resetMainSession checks the main one.
		"session_nodes": `entry_json = '{}' OR session_key GLOB 'agent:*:main'`,
		// An emptied transcript keeps its header, and the mark of a reset.
		"transcript_events": `event_json ->> 'type' IN ('session', 'reset')`,
		// The index of the memory files that the user brought, which are as they were. Any other would be searched.
		"memory_index_chunks": `source = 'memory' AND path IN (SELECT value FROM ` + sqlList(slices.Collect(maps.Keys(l.Own.Workspace))) + `)`,
		// The channel's place in its service's stream of messages, which goes on, and records by ids that never recur.
		"plugin_state_entries": `EXISTS (SELECT 1 FROM ` + sqlList(l.Plugins) + ` WHERE plugin_id GLOB value || '*')
			AND EXISTS (SELECT 1 FROM ` + sqlList(channelRecords) + ` WHERE namespace GLOB value)`,
		// Records of work that has ended.
		"task_runs":                 `ended_at IS NOT NULL`,
		"flow_runs":                 `ended_at IS NOT NULL`,
		"delivery_queue_entries":    `status = 'completed'`,
		"channel_ingress_events":    `status = 'completed'`,
		"operator_approvals":        `status <> 'pending'`,
		"worker_session_placements": `state = 'local' AND turn_claim_id IS NULL`,
		// The time of the config's last write, and the Gateway's own key for push messages, made at its first use.
		"config_machine_state": `state_key IN ('config.lastTouchedAt', 'webPush.vapidKeys')
			OR state_key = 'authProfiles.state' AND ` + noKeyFailed("value_json"),
		// Approval rules with no rule in them, written when a command first needs one.
		"exec_approvals_config": `NOT EXISTS (SELECT 1 FROM json_tree(raw_json) WHERE atom IS NOT NULL AND key <> 'version' AND path <> '$.socket')`,
		// A store with no key in it.
		"auth_profile_store": `store_json -> 'profiles' = '{}'`,
		"auth_profile_state": noKeyFailed("state_json"),
	}
	for _, table := range harmlessTables {
		rows[table] = "TRUE"
	}
	return rows
}

// noKeyFailed is the condition that a column says only when each model key last worked. A failure starts a cooldown,
// or lengthens the next.
func noKeyFailed(column string) string {
	return `NOT EXISTS (SELECT 1 FROM json_tree(` + column + `)
		WHERE atom <> 0 AND key NOT IN ('version', 'lastUsed', 'lastProbeAt') AND path <> '$.lastGood')`
}

// sqlList returns a table with those texts in its column value.
func sqlList(texts []string) string {
	list, _ := json.Marshal(texts) // Texts always encode.
	return "json_each('" + strings.ReplaceAll(string(list), "'", "''") + "')"
}

// harmlessSessionFields are what the main session may hold after its reset.
var harmlessSessionFields = []string{
	// Ids, times, and counts that are back at zero.
	"sessionId", "sessionFile", "lifecycleRevision", "updatedAt", "sessionStartedAt", "sessionDiffBaselineCapture", "usageFamilyKey",
	"usageFamilySessionIds", "systemSent", "abortedLastRun", "compactionCount", "inputTokens", "outputTokens", "totalTokens",
	"totalTokensFresh", "totalTokensVersion",
	// The model that the config gives, and that it was not overridden.
	"model", "modelProvider", "modelOverrideSource",
	// Who began it and who spoke last, which the Gateway cannot be made to forget. The next message replaces the route.
	"createdAt", "createdVia", "createdActor", "chatType", "displayName", "delivery",
	"deliveryContext", "origin", "route", "channel", "lastChannel", "lastTo", "lastAccountId", "lastThreadId",
}
