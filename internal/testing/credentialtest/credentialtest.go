// Package credentialtest makes valid credentials of accounts that do not exist.
package credentialtest

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"fmt"

	"github.com/clawqa/clawqa/qa/credential"
)

// New returns a credential whose driver and system under test are the accounts with the given numbers, so tests
// choose which credentials share an account. Each of its SecretValues is a marker that occurs nowhere else.
// It panics if they do not make a valid credential of the kind.
func New(kind string, driver, sut int) credential.Credential {
	marker := func(account int, use string) string {
		sum := sha256.Sum256(fmt.Append(nil, kind, account, use))
		return hex.EncodeToString(sum[:])
	}
	discordID := func(account int) string { return fmt.Sprintf("1%017d", account) }
	discord := func(account int) string {
		return base64.RawStdEncoding.EncodeToString([]byte(discordID(account))) + ".Gtest0." + marker(account, "token")[:38]
	}
	slack := func(account int) string { return fmt.Sprintf("xoxb-1000-%d-%.24s", account, marker(account, "token")) }
	telegram := func(account int) string { return fmt.Sprintf("7%09d:%.35s", account, marker(account, "token")) }
	tag := func(account int) string { return fmt.Sprintf(`["auth","owner","",%q]`, marker(account, "tag")) }

	data := map[string][]byte{}
	for field, value := range map[string]map[string]string{
		"buzz": {
			"relayUrl": "wss://relay.invalid", "roomId": "123e4567-e89b-42d3-a456-426614174000",
			"driverPrivateKey": marker(driver, "key"), "sutPrivateKey": marker(sut, "key"),
			"driverAuthTag": tag(driver), "sutAuthTag": tag(sut),
		},
		"custom": {
			"driverAccount": fmt.Sprint("user", driver, "@chat.invalid"), "sutAccount": fmt.Sprint("user", sut, "@chat.invalid"),
			"driverToken": marker(driver, "token"), "sutToken": marker(sut, "token"),
		},
		"discord": {
			"guildId": "200000000000000001", "channelId": "200000000000000002", "sutApplicationId": discordID(sut),
			"driverBotToken": discord(driver), "sutBotToken": discord(sut),
		},
		"slack": {
			"channelId": "C0123456789", "driverBotToken": slack(driver), "sutBotToken": slack(sut),
			"sutAppToken": fmt.Sprintf("xapp-1-A%09d-1-%s", sut, marker(sut, "app")),
		},
		"telegram": {"groupId": "-1001234567890", "driverToken": telegram(driver), "sutToken": telegram(sut)},
		"whatsapp": {
			"driverPhoneE164": fmt.Sprintf("+1555%07d", driver), "sutPhoneE164": fmt.Sprintf("+1555%07d", sut),
			"driverAuthArchiveBase64": marker(driver, "archive"), "sutAuthArchiveBase64": marker(sut, "archive"),
		},
	}[kind] {
		data[field] = []byte(value)
	}
	made, err := credential.FromFields(kind, data)
	if err != nil {
		panic(err)
	}
	return made
}

// Env returns a credential as the data of a Secret with OPENCLAW_QA_* keys.
func Env(c credential.Credential) map[string][]byte {
	kind, _ := credential.Lookup(c.Kind())
	data := map[string][]byte{}
	for _, field := range kind.Fields {
		if value := c.Get(field.Name); value != "" {
			data[field.Env] = []byte(value)
		}
	}
	return data
}
