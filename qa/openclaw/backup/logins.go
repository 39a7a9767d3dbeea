package backup

import (
	"context"
	"io/fs"
	"path"
	"regexp"
	"strings"

	"github.com/clawqa/clawqa/internal/safefs"
	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/openclaw/userconfig"
)

// leftOut matches what a lab does not get of a state directory.
var leftOut = regexp.MustCompile(`^(` + strings.Join([]string{
	// Logins, and copies of the config with its secrets.
	`identity|devices|nodes|browser|matrix|backups|service-env|openclaw\.json\..*|agents/[^/]+/agent/(auth[^/]*|models\.json|codex-home|plugins)`,
	// Installed code, which lacks its dependencies in a backup. A suite brings plugins in gateway.plugins.
	`extensions|npm|tools|plugins/installs\.json`,
	// What the running Gateway holds or has printed.
	`logs|tmp|locks|cache`,
}, "|") + `)$|(^|/)(node_modules|\.git)$`)

// isLeftOut takes a name below a state directory or a workspace, and the first bytes of a file.
func isLeftOut(name string, isDir bool, start []byte) bool {
	switch {
	case leftOut.MatchString(name):
		return true
	case path.Dir(name) == openclaw.CredentialsDir:
		return !strings.HasSuffix(name, openclaw.PairingsSuffix)
	case isDir || strings.HasPrefix(name, "agents/"):
		// A transcript that quotes a key is no file of credentials.
		return false
	}
	return !safefs.IsDatabase(start) && userconfig.IsCredentialFile(name, start)
}

const sniffedBytes = 16 << 10

func removeLoginFiles(ctx context.Context, files *safefs.Dir, top string) error {
	return files.Visit(ctx, top, func(name string, info fs.FileInfo) (err error) {
		var start []byte
		if !info.IsDir() {
			start, err = files.Head(name, sniffedBytes)
		}
		if err != nil || name == top || !isLeftOut(strings.TrimPrefix(name, top+"/"), info.IsDir(), start) {
			return err
		}
		if err := files.Remove(name); err != nil {
			return err
		}
		return fs.SkipDir
	})
}

// MayHoldLogins says whether a file is one of the Gateway's databases that have LoginRows.
func MayHoldLogins(name string) bool {
	return path.Base(name) == "openclaw.sqlite" || path.Base(name) == "openclaw-agent.sqlite"
}

// LoginRows returns, by table, the SQL condition of the rows that hold a login, or work that the real bot has yet to do.
func LoginRows() map[string]string {
	rows := map[string]string{
		"config_machine_state": `state_key GLOB 'authProfiles.*' OR state_key GLOB 'nodeHost.*' OR state_key = 'webPush.vapidKeys'`,
	}
	for table := range strings.FieldsSeq(`auth_profile_store auth_profile_stores auth_profile_state secret_store_entries
		mcp_oauth_stores mcp_oauth_pending_authorizations device_identities device_auth_tokens device_bootstrap_tokens
		device_pairing_paired device_pairing_join_codes gateway_origin_device_tokens worker_environment_credentials
		apns_registrations web_push_subscriptions web_push_vapid_keys native_hook_relay_bridges clawhub_promotion_claims
		channel_pairing_requests channel_ingress_events delivery_queue_entries state_leases agent_database_leases`) {
		rows[table] = "TRUE"
	}
	return rows
}
