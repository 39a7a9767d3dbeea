package credential

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"regexp"
	"slices"
	"strings"
)

// Accounts returns the keys that a lease locks, sorted and without repeats. A key is 32 hex digits, a hash of the
// kind and of one account's identity, so it is the same in any role, spelling or source, and is safe to show.
// A change to these keys would let two versions of the manager give one account to two labs.
func (c Credential) Accounts() []string {
	var keys []string
	for _, field := range c.kind.Fields {
		if field.account != nil {
			sum := sha256.Sum256([]byte(c.kind.Name + "\x00" + field.account(c.Get(field.Name))))
			keys = append(keys, hex.EncodeToString(sum[:16]))
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// Fingerprint is how reports refer to the credential with the given id, such as a broker's credentialId.
func Fingerprint(id string) string {
	sum := sha256.Sum256([]byte(id))
	return "sha256:" + hex.EncodeToString(sum[:8])
}

var (
	telegramToken = regexp.MustCompile(`^(?i:bot)?0*(\d+)(?::|%3[Aa])`)
	discordPrefix = regexp.MustCompile(`^(?i:bot)\s+`)
	slackBotToken = regexp.MustCompile(`^xox[bp]-(\d+(?:-\d+)?)-`)
	slackAppToken = regexp.MustCompile(`^xapp-\d+-(A[A-Z0-9]+)-`)
)

// opaque returns the identity of a token whose account cannot be read from it. Only an identical token counts as the
// same account.
func opaque(token string) string { return "token " + token }

func telegramBot(token string) string {
	if match := telegramToken.FindStringSubmatch(token); match != nil {
		return "bot " + match[1]
	}
	return opaque(token)
}

// discordBot reads the bot's user id, which a token starts with in base64.
func discordBot(token string) string {
	token = discordPrefix.ReplaceAllString(token, "")
	head, _, _ := strings.Cut(token, ".")
	if id, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(head, "=")); err == nil && snowflake.fits(string(id)) {
		return "bot " + string(id)
	}
	return opaque(token)
}

// slackAccount reads an app token's app id, or the numbers before a bot token's secret. Slack does not promise
// that those numbers survive a reinstall, but the app id does, and Socket Mode shares events out by app.
func slackAccount(token string) string {
	if match := slackAppToken.FindStringSubmatch(token); match != nil {
		return "app " + match[1]
	}
	if match := slackBotToken.FindStringSubmatch(token); match != nil {
		return "bot " + match[1]
	}
	return opaque(token)
}

func phoneDigits(number string) string { return strings.TrimPrefix(number, "+") }
