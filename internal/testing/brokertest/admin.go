package brokertest

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/clawqa/clawqa/qa/credential"
)

// checkedKinds are those that OpenClaw's broker validates. It stores any other as given.
var checkedKinds = []string{"buzz", "discord", "telegram", "whatsapp"}

func (r *row) status() string {
	if r.active {
		return "active"
	}
	return "disabled"
}

func (r *row) describe() object {
	described := object{
		"credentialId": r.id, "kind": r.kind, "status": r.status(),
		"createdAtMs": r.created, "updatedAtMs": r.updated, "lastLeasedAtMs": r.leased,
	}
	if r.note != "" {
		described["note"] = r.note
	}
	if l := r.lease; l != nil {
		described["lease"] = object{
			"ownerId": l.owner, "actorRole": l.role, "acquiredAtMs": l.acquired, "heartbeatAtMs": l.heartbeat, "expiresAtMs": l.expires,
		}
	}
	return described
}

func (b *Broker) add(request object, _ int64) object {
	kind, status := request.text("kind"), cmp.Or(request.text("status"), "active")
	if _, isObject := request["payload"].(map[string]any); !isObject || status != "active" && status != "disabled" {
		return refusal("INVALID_BODY")
	}
	payload, _ := json.Marshal(request["payload"]) // It was JSON a moment ago.
	if slices.Contains(checkedKinds, kind) {
		valid, err := credential.FromJSON(kind, payload)
		if err != nil {
			return refusal("INVALID_PAYLOAD")
		}
		payload = valid.JSON()
	}
	added := b.insert(kind, payload)
	added.note, added.active = request.text("note"), status == "active"
	return object{"credential": added.describe()}
}

func (b *Broker) remove(request object, now int64) object {
	r := b.find(request.text("credentialId"))
	if r == nil {
		return refusal("CREDENTIAL_NOT_FOUND")
	}
	if r.heldAt(now) {
		return refusal("LEASE_ACTIVE")
	}
	changed := r.active
	if changed {
		r.active, r.updated = false, now
	}
	return object{"changed": changed, "credential": r.describe()}
}

func (b *Broker) list(request object, _ int64) object {
	limit, fits := request.number("limit", 100, 1, 500)
	if !fits {
		return refusal("INVALID_LIST_LIMIT")
	}
	kind, status := request.text("kind"), cmp.Or(request.text("status"), "all")
	listed := []object{}
	for _, r := range slices.SortedFunc(slices.Values(b.rows), func(x, y *row) int {
		return cmp.Or(cmp.Compare(x.kind, y.kind), cmp.Compare(x.status(), y.status()), cmp.Compare(y.updated, x.updated), cmp.Compare(x.id, y.id))
	}) {
		if kind != "" && kind != r.kind || status != "all" && status != r.status() || int64(len(listed)) == limit {
			continue
		}
		described := r.describe()
		if request["includePayload"] == true {
			described["payload"] = r.payload
		}
		listed = append(listed, described)
	}
	return object{"credentials": listed, "count": len(listed)}
}
