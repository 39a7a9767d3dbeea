package crabline

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"net/http"
	"regexp"
	"strconv"
	"strings"

	"github.com/clawqa/clawqa/qa/transport/crabline/server"
	"github.com/clawqa/clawqa/qa/transport/remote"
)

func init() {
	register(channel{
		id:     "discord",
		server: server.Spec{Starter: "startDiscordServer"},
		user:   discordUser,
		prepare: func(ctx context.Context, a *adapter) (err error) {
			a.env["DISCORD_API_URL"] = a.url + "/api/v10"
			a.proxyURL, err = a.standIn(ctx, "discord.com")
			return err
		},
		config: func(a *adapter) object {
			config, guild := a.accessByRoom()
			// Those plugins do not read DISCORD_API_URL.
			if a.gatewayIsBefore("2026.9.5") {
				config["proxy"] = a.proxyURL
			}
			return with(config, object{
				"token": a.field("botToken"), "applicationId": a.field("applicationId"),
				"guilds": object{"*": guild}, "voice": object{"enabled": false},
				// The bot joins the guild as the server starts, and must not greet it in the middle of a scenario.
				"joinIntro": false,
			})
		},
		send: sendDiscord, observe: observeDiscord,
	})
}

func discordUser(label string) string { return "200000000" + digits(label) }

// discordDM derives a DM's id as Crabline does when the bot opens one, so that both sides use the same.
func discordDM(bot, user string) string {
	const lowest = 100_000_000_000_000_000
	digest := sha256.Sum256([]byte(min(bot, user) + ":" + max(bot, user)))
	return strconv.FormatUint(lowest+binary.BigEndian.Uint64(digest[:])%(9*lowest), 10)
}

func sendDiscord(ctx context.Context, a *adapter, message remote.Outgoing) (sent remote.Sent, err error) {
	bot, user := a.field("botUserId"), discordUser(message.SenderID)
	fields := object{"senderId": user, "senderName": message.SenderName, "content": strings.ReplaceAll(message.Text, remote.Mention, "<@"+bot+">")}
	sent.Chat = discordDM(bot, user)
	if !isDirect(message) {
		sent.Chat, fields["guildId"] = "300000000"+digits(message.Conversation.ID), a.field("fixture.guildId")
	}
	if message.ThreadID != "" {
		sent.Thread, fields["parentChannelId"] = cmp.Or(message.Thread, "400000000"+digits(message.ThreadID)), sent.Chat
		a.parents.Store(sent.Thread, sent.Chat)
	}
	answer, err := a.inbound(ctx, with(fields, object{"channelId": cmp.Or(sent.Thread, sent.Chat)}))
	sent.ID = answer.Get("message.id").String()
	return sent, err
}

var discordMessagePath = regexp.MustCompile(`/channels/(\d+)/messages(?:/(\d+))?$`)

func observeDiscord(a *adapter, e event) {
	route := discordMessagePath.FindStringSubmatch(e.Path)
	switch {
	case e.Type == server.Pushed && e.body("t") == "MESSAGE_CREATE":
		a.progress.took(e.body("d.id"))
	case e.is(server.Answer, "/threads") && e.Method == http.MethodPost:
		a.parents.Store(e.answer("id"), e.answer("parent_id"))
	case e.Type == server.Answer && route != nil && e.Method != http.MethodGet:
		said := remote.Said{
			Ref: remote.Ref{Chat: route[1], ID: cmp.Or(route[2], e.answer("id"))}, Kind: kindOf(e.answer("guild_id") == ""),
			ReplyTo: e.answer("message_reference.message_id"), Text: e.answer("content"),
		}
		if room, inThread := a.parents.Load(said.Chat); inThread {
			said.Chat, said.Thread = room.(string), said.Chat
		}
		if e.Method == http.MethodDelete {
			a.SawDeletion(said.Ref)
			return
		}
		a.Saw(said)
	}
}
