//go:build gateway

package gateway

import (
	"bytes"
	"encoding/json"
	"os/exec"
	"strings"
	"testing"
)

// tablesAfter returns the state of a new database after some statements, in a lab whose channel is telegram.
func tablesAfter(t *testing.T, statements string) (s state) {
	t.Helper()
	input, err := json.Marshal(object{"databases": []string{"a.sqlite"}, "harmless": Layers{Plugins: []string{"telegram"}}.harmlessRows()})
	if err != nil {
		t.Fatal(err)
	}
	write := `{ const written = new DatabaseSync("a.sqlite"); written.exec(process.argv[1]); written.close(); }`
	node := exec.CommandContext(t.Context(), "node", "--no-warnings", "--input-type=module", "--eval", write+"\n"+digestTables, statements)
	node.Dir, node.Stdin, node.Stderr = t.TempDir(), bytes.NewReader(input), t.Output()
	output, err := node.Output()
	if err == nil {
		err = json.Unmarshal(output, &s)
	}
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestOnlyRowsThatAreNamedHarmlessMayDiffer(t *testing.T) {
	const auth, plugins = "CREATE TABLE auth_profile_state AS SELECT ", "CREATE TABLE plugin_state_entries AS SELECT "
	for statements, changed := range map[string]string{
		"CREATE TABLE made_by_a_first_turn (a)":          "",
		"CREATE TABLE audit_events AS SELECT 1":          "",
		"CREATE TABLE task_runs AS SELECT 1 AS ended_at": "",
		auth + `'{"version":1,"lastGood":{"a":"b"},"usageStats":{"b":{"lastUsed":5,"errorCount":0}}}' AS state_json`: "",
		plugins + "'telegram' AS plugin_id, 'telegram.update-offsets' AS namespace":                                  "",
		"CREATE TABLE of_a_later_release AS SELECT 9007199254740993, x'00'":                                          "the table of_a_later_release of a.sqlite",
		"CREATE TABLE task_runs AS SELECT NULL AS ended_at":                                                          "task_runs",
		"CREATE TABLE memory_index_chunks AS SELECT 'memory' AS source, 'MEMORY.md' AS path":                         "memory_index_chunks",
		"CREATE TABLE memory_index_chunks AS SELECT 'sessions' AS source, 'a' AS path":                               "memory_index_chunks",
		"CREATE TABLE task_runs AS SELECT 1 AS renamed":                                                              "task_runs",
		"CREATE TABLE operator_approvals AS SELECT 'pending' AS status":                                              "operator_approvals",
		"CREATE VIRTUAL TABLE notes USING fts5(text); INSERT INTO notes VALUES ('a')":                                "notes_content",
		auth + `'{"version":1,"usageStats":{"b":{"cooldownUntil":5}}}' AS state_json`:                                "auth_profile_state",
		plugins + "'telegram' AS plugin_id, 'telegram.thread-bindings' AS namespace":                                 "(telegram telegram.thread-bindings)",
		plugins + "'mine' AS plugin_id, 'cache' AS namespace":                                                        "(mine cache)",
	} {
		err := state{}.compare(tablesAfter(t, statements))
		if (err == nil) != (changed == "") || err != nil && !strings.Contains(err.Error(), changed) {
			t.Errorf("%s: got %v, want a change of %q", statements, err, changed)
		}
	}
}
