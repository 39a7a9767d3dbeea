package credential

import (
	"fmt"
	"strings"
)

// Kind is the shape of the credentials of one chat service.
type Kind struct {
	Name   string
	Fields []Field
	// closed is true if unknown fields are refused. Otherwise they are dropped.
	closed bool
	// twoAccounts is true if the driver's account must differ from the account under test.
	twoAccounts bool
}

// Field is one string of a payload.
type Field struct {
	// Name is its key in JSON and in a pool Secret, and Env its key in the environment.
	Name, Env string
	Optional  bool

	shape shape
	// account gives the identity of the account that a valid value stands for.
	account func(value string) string
	// secrets gives what must be masked of a valid value. It is nil for a field that is not secret.
	secrets func(value string) []string
}

var kinds = []Kind{
	{Name: "buzz", closed: true, twoAccounts: true, Fields: []Field{
		{Name: "relayUrl", Env: "OPENCLAW_QA_BUZZ_RELAY_URL", shape: relayURL},
		{Name: "roomId", Env: "OPENCLAW_QA_BUZZ_ROOM_ID", shape: roomUUID},
		{Name: "driverPrivateKey", Env: "OPENCLAW_QA_BUZZ_DRIVER_PRIVATE_KEY", shape: nostrKey, account: nostrPublicKey, secrets: nostrSpellings},
		{Name: "sutPrivateKey", Env: "OPENCLAW_QA_BUZZ_SUT_PRIVATE_KEY", shape: nostrKey, account: nostrPublicKey, secrets: nostrSpellings},
		{Name: "driverAuthTag", Env: "OPENCLAW_QA_BUZZ_DRIVER_AUTH_TAG", Optional: true, shape: authTag, secrets: tagAndSignature},
		{Name: "sutAuthTag", Env: "OPENCLAW_QA_BUZZ_SUT_AUTH_TAG", Optional: true, shape: authTag, secrets: tagAndSignature},
	}},
	{Name: "custom", twoAccounts: true, Fields: []Field{
		{Name: "driverAccount", Env: "OPENCLAW_QA_CUSTOM_DRIVER_ACCOUNT", account: strings.ToLower},
		{Name: "sutAccount", Env: "OPENCLAW_QA_CUSTOM_SUT_ACCOUNT", account: strings.ToLower},
		{Name: "driverToken", Env: "OPENCLAW_QA_CUSTOM_DRIVER_TOKEN", secrets: whole},
		{Name: "sutToken", Env: "OPENCLAW_QA_CUSTOM_SUT_TOKEN", secrets: whole},
		{Name: "settings", Env: "OPENCLAW_QA_CUSTOM_SETTINGS", Optional: true},
	}},
	{Name: "discord", Fields: []Field{
		{Name: "guildId", Env: "OPENCLAW_QA_DISCORD_GUILD_ID", shape: snowflake},
		{Name: "channelId", Env: "OPENCLAW_QA_DISCORD_CHANNEL_ID", shape: snowflake},
		{Name: "sutApplicationId", Env: "OPENCLAW_QA_DISCORD_SUT_APPLICATION_ID", shape: snowflake},
		{Name: "voiceChannelId", Env: "OPENCLAW_QA_DISCORD_VOICE_CHANNEL_ID", Optional: true, shape: snowflake},
		{Name: "driverBotToken", Env: "OPENCLAW_QA_DISCORD_DRIVER_BOT_TOKEN", account: discordBot, secrets: tokenAndTail(".")},
		{Name: "sutBotToken", Env: "OPENCLAW_QA_DISCORD_SUT_BOT_TOKEN", account: discordBot, secrets: tokenAndTail(".")},
	}},
	{Name: "slack", Fields: []Field{
		{Name: "channelId", Env: "OPENCLAW_QA_SLACK_CHANNEL_ID", shape: slackChannel},
		{Name: "driverBotToken", Env: "OPENCLAW_QA_SLACK_DRIVER_BOT_TOKEN", account: slackAccount, secrets: tokenAndTail("-")},
		{Name: "sutBotToken", Env: "OPENCLAW_QA_SLACK_SUT_BOT_TOKEN", account: slackAccount, secrets: tokenAndTail("-")},
		{Name: "sutAppToken", Env: "OPENCLAW_QA_SLACK_SUT_APP_TOKEN", account: slackAccount, secrets: tokenAndTail("-")},
	}},
	{Name: "telegram", Fields: []Field{
		{Name: "groupId", Env: "OPENCLAW_QA_TELEGRAM_GROUP_ID", shape: telegramChat},
		{Name: "driverToken", Env: "OPENCLAW_QA_TELEGRAM_DRIVER_BOT_TOKEN", account: telegramBot, secrets: tokenAndTail(":")},
		{Name: "sutToken", Env: "OPENCLAW_QA_TELEGRAM_SUT_BOT_TOKEN", account: telegramBot, secrets: tokenAndTail(":")},
	}},
	{Name: "whatsapp", twoAccounts: true, Fields: []Field{
		{Name: "driverPhoneE164", Env: "OPENCLAW_QA_WHATSAPP_DRIVER_PHONE_E164", shape: phoneNumber, account: phoneDigits, secrets: phoneSpellings},
		{Name: "sutPhoneE164", Env: "OPENCLAW_QA_WHATSAPP_SUT_PHONE_E164", shape: phoneNumber, account: phoneDigits, secrets: phoneSpellings},
		{Name: "driverAuthArchiveBase64", Env: "OPENCLAW_QA_WHATSAPP_DRIVER_AUTH_ARCHIVE_BASE64", secrets: whole},
		{Name: "sutAuthArchiveBase64", Env: "OPENCLAW_QA_WHATSAPP_SUT_AUTH_ARCHIVE_BASE64", secrets: whole},
		{Name: "groupJid", Env: "OPENCLAW_QA_WHATSAPP_GROUP_JID", Optional: true, secrets: whole},
	}},
}

// Kinds returns the names of the kinds, sorted.
func Kinds() []string {
	names := make([]string, len(kinds))
	for i, kind := range kinds {
		names[i] = kind.Name
	}
	return names
}

// Lookup returns a kind. Its error does not repeat the name, which may be a secret typed in the wrong place.
func Lookup(name string) (Kind, error) {
	for _, kind := range kinds {
		if kind.Name == name {
			return kind, nil
		}
	}
	return Kind{}, fmt.Errorf("unknown kind of credential; the kinds are %s", strings.Join(Kinds(), ", "))
}

func (k Kind) fieldNames() []string {
	names := make([]string, len(k.Fields))
	for i, field := range k.Fields {
		names[i] = field.Name
	}
	return names
}
