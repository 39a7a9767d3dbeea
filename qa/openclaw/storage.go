package openclaw

// Storage says where a Gateway keeps its state, and has the SQL that reads it. The comment of each statement gives
// its arguments and its columns.
type Storage struct {
	// AgentDatabase is below an agent's directory, and StateDatabase below the state directory.
	AgentDatabase, StateDatabase string

	// SessionsInFiles is true if an agent's sessions are in sessions.json, and each transcript is a file of JSON lines
	// beside it. Sessions and Transcript are then not used.
	SessionsInFiles bool

	// Sessions: () gives key, json.
	Sessions Statement
	// Transcript: (session key, the same in lower case) gives json, in order.
	Transcript Statement
	// SubagentRuns: (requester's session key or "") gives json, oldest first.
	SubagentRuns Statement
	// IdentityContexts: () gives n. IdentityDecisions: (run id, action family, reason code; each may be "") gives n.
	IdentityContexts, IdentityDecisions Statement
	// QueuedMessage: (channel) gives the status of one message that the Gateway has not finished with. It is empty
	// for a release that has no such queue.
	QueuedMessage Statement
	// QueuedStatuses are those that such a message can have.
	QueuedStatuses []string
	// PairedSenders: () gives json. Older releases have them in files.
	PairedSenders Statement
	// ActiveMemoryOn takes (key), and ActiveMemoryOff (key, value as JSON, time).
	ActiveMemoryOn, ActiveMemoryOff Statement
}

// Statement is one SQL statement.
type Statement struct {
	SQL string `json:"sql"`
	// LazyTable is a table that the Gateway makes with its first row. Any other that is missing is an error.
	LazyTable string `json:"lazyTable,omitempty"`
	Args      []any  `json:"args"`
}

// With returns the statement with its arguments.
func (s Statement) With(args ...any) Statement {
	s.Args = args
	return s
}

func transcriptIn(column string) Statement {
	return Statement{SQL: `SELECT ` + column + ` AS json FROM transcript_events
		JOIN session_nodes ON session_id = current_session_id WHERE session_key IN (?, ?) AND entry_json <> '{}' ORDER BY seq`}
}

func sqliteStorage() Storage {
	countIn := func(table, condition string) Statement {
		return Statement{SQL: "SELECT count(*) AS n FROM " + table + " WHERE " + condition, LazyTable: table}
	}
	return Storage{
		AgentDatabase: "agent/openclaw-agent.sqlite", StateDatabase: "state/openclaw.sqlite",
		// A deleted session keeps its row, with an empty entry.
		Sessions: Statement{SQL: `SELECT session_key AS key, json_insert(entry_json, '$.sessionId', current_session_id, '$.updatedAt', updated_at) AS json
			FROM session_nodes WHERE entry_json <> '{}'`},
		Transcript: transcriptIn("coalesce(event_json, unzstd(event_zstd))"),
		SubagentRuns: Statement{SQL: `SELECT json_set(payload_json, '$.runId', run_id, '$.childSessionKey', child_session_key,
				'$.requesterSessionKey', requester_session_key, '$.createdAt', created_at) AS json
			FROM subagent_runs WHERE ? IN ('', requester_session_key) ORDER BY created_at, run_id`},
		IdentityContexts:  countIn("execution_identity_contexts", "true"),
		IdentityDecisions: countIn("execution_decision_facts", `? IN ('', run_id) AND ? IN ('', action_family) AND ? IN ('', reason_code)`),
		QueuedMessage:     Statement{SQL: `SELECT status FROM channel_ingress_events WHERE channel_id = ? AND status NOT IN ('completed', 'failed') LIMIT 1`},
		PairedSenders: Statement{SQL: `SELECT json_object('channel', channel_key, 'account', account_id, 'id', entry) AS json
			FROM channel_pairing_allow_entries ORDER BY updated_at DESC`},
		QueuedStatuses: []string{"pending", "claimed"},
		ActiveMemoryOn: Statement{SQL: `DELETE FROM plugin_state_entries WHERE plugin_id = 'active-memory' AND namespace = 'session-toggles' AND entry_key = ?`},
		ActiveMemoryOff: Statement{SQL: `INSERT OR REPLACE INTO plugin_state_entries (plugin_id, namespace, entry_key, value_json, created_at)
			VALUES ('active-memory', 'session-toggles', ?, ?, ?)`},
	}
}
