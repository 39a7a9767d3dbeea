package controlplane

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"time"

	"github.com/clawqa/clawqa/config"
	"github.com/clawqa/clawqa/internal/testing/testcluster"
)

// auditPolicy logs every write of the manager but those of its leader election. It logs the Job controller's too,
// so that the log slows labs and Jobs alike.
const auditPolicy = `apiVersion: audit.k8s.io/v1
kind: Policy
omitStages: [RequestReceived]
rules:
  - level: None
    namespaces: [` + config.Namespace + `]
    resources:
      - {group: coordination.k8s.io, resources: [leases]}
      - {group: "", resources: [events]}
  - level: Metadata
    users: ["` + testcluster.ManagerUser + `", "` + testcluster.ControllerManagerUser + `"]
    verbs: [create, update, patch, delete, deletecollection]
`

// auditLog counts writes as the API server has logged them, whatever it answered.
type auditLog struct {
	dir string
	// taken is the number of bytes that have been counted.
	taken int
}

func (a *auditLog) path() string { return filepath.Join(a.dir, "audit.log") }

// flags writes the policy, and returns the API server's flags.
func (a *auditLog) flags() (map[string]string, error) {
	policy := filepath.Join(a.dir, "audit-policy.yaml")
	// The size is in megabytes. A log that rotated would lose writes.
	return map[string]string{"audit-policy-file": policy, "audit-log-path": a.path(), "audit-log-maxsize": "100000"},
		os.WriteFile(policy, []byte(auditPolicy), 0o600)
}

func (a *auditLog) lastWrite() (time.Time, error) {
	info, err := os.Stat(a.path())
	if err != nil {
		return time.Time{}, err
	}
	return info.ModTime(), nil
}

// take returns a user's writes since the last call, by resource, verb and status code.
func (a *auditLog) take(user string) (tally, error) {
	data, err := os.ReadFile(a.path())
	if err != nil {
		return nil, err
	}
	data = data[:bytes.LastIndexByte(data, '\n')+1]
	writes := tally{}
	for line := range bytes.Lines(data[a.taken:]) {
		var event struct {
			Verb           string
			User           struct{ Username string }
			ObjectRef      struct{ Resource, Subresource string }
			ResponseStatus struct{ Code int }
		}
		if err := json.Unmarshal(line, &event); err != nil {
			return nil, fmt.Errorf("read the audit log: %w", err)
		}
		if event.User.Username == user {
			writes[fmt.Sprintf("%s %s %d", path.Join(event.ObjectRef.Resource, event.ObjectRef.Subresource), event.Verb, event.ResponseStatus.Code)]++
		}
	}
	a.taken = len(data)
	return writes, nil
}
