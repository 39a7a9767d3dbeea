package openclaw

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// SessionKey returns the key of an agent's session.
func SessionKey(agent string, name ...string) string {
	return "agent:" + agent + ":" + strings.Join(name, ":")
}

// MainSession returns the key of the session that holds every direct message by default.
func MainSession(agent string) string { return SessionKey(agent, "main") }

// AgentOf returns the agent that a session's key names, or "".
func AgentOf(sessionKey string) string {
	if parts := strings.Split(sessionKey, ":"); len(parts) > 2 && parts[0] == "agent" {
		return parts[1]
	}
	return ""
}

// Route is what the Gateway chooses a message's session by.
type Route struct {
	AgentID   string `json:"agentId"`
	Channel   string `json:"channel"`
	AccountID string `json:"accountId"`
	Peer      struct {
		Kind string `json:"kind"`
		ID   string `json:"id"`
	} `json:"peer"`
	MainKey       string              `json:"mainKey"`
	DMScope       string              `json:"dmScope"`
	GroupScope    string              `json:"groupScope"`
	IdentityLinks map[string][]string `json:"identityLinks"`
}

// SessionKey returns the key of the route's session. It refuses a route whose key would name a session that nobody uses.
func (r Route) SessionKey() (string, error) {
	channel, peer := fold(r.Channel), fold(r.Peer.ID)
	switch {
	case !slices.Contains([]string{"", "direct", "group", "channel"}, r.Peer.Kind):
		return "", fmt.Errorf("peer.kind is %q: use direct, group or channel", r.Peer.Kind)
	case !slices.Contains([]string{"", "main", "per-peer", "per-channel-peer", "per-account-channel-peer"}, r.DMScope):
		return "", fmt.Errorf("dmScope is %q: use main, per-peer, per-channel-peer or per-account-channel-peer", r.DMScope)
	case !slices.Contains([]string{"", "main", "per-group"}, r.GroupScope):
		return "", fmt.Errorf("groupScope is %q: use main or per-group", r.GroupScope)
	case fold(r.AgentID) == "" || channel == "" || r.Peer.Kind != "" && peer == "":
		return "", errors.New("it needs agentId, channel and the id of its peer")
	}
	name := []string{cmp.Or(r.MainKey, "main")}
	if kind := cmp.Or(r.Peer.Kind, "direct"); kind != "direct" {
		if r.GroupScope != "main" {
			name = []string{channel, kind, peer}
		}
	} else if scope, ok := map[string][]string{
		"per-peer": {}, "per-channel-peer": {channel}, "per-account-channel-peer": {channel, cmp.Or(r.AccountID, "default")},
	}[r.DMScope]; ok && peer != "" {
		name = slices.Concat(scope, []string{"direct", r.linkedIdentity(channel, peer)})
	}
	return fold(SessionKey(fold(r.AgentID), name...)), nil
}

func (r Route) linkedIdentity(channel, peer string) string {
	for _, name := range slices.Sorted(maps.Keys(r.IdentityLinks)) {
		if slices.ContainsFunc(r.IdentityLinks[name], func(id string) bool { return fold(id) == peer || fold(id) == channel+":"+peer }) {
			return fold(name)
		}
	}
	return peer
}

func fold(text string) string { return strings.ToLower(strings.TrimSpace(text)) }
