package crabline

import (
	"cmp"
	"context"
	"html"
	"regexp"
	"strings"
	"unicode/utf16"

	"github.com/tidwall/gjson"

	"github.com/clawqa/clawqa/qa/transport/bus"
	"github.com/clawqa/clawqa/qa/transport/crabline/server"
	"github.com/clawqa/clawqa/qa/transport/remote"
)

func init() {
	register(channel{
		id: "telegram",
		// Under this name a scenario's mention is already Telegram's.
		server: server.Spec{Starter: "startTelegramServer", Params: object{"botUsername": bus.BotID}},
		user:   digits,
		config: func(a *adapter) object {
			return with(a.access(), object{"botToken": a.field("botToken"), "apiRoot": a.url, "groups": object{"*": a.mentionGate()}})
		},
		send: sendTelegram, observe: observeTelegram,
	})
}

func sendTelegram(ctx context.Context, a *adapter, message remote.Outgoing) (sent remote.Sent, err error) {
	chat := a.channel.sender(message.SenderID)
	fields := object{"fromId": chat, "fromName": message.SenderName, "text": message.Text, "entities": telegramEntities(message)}
	if !isDirect(message) {
		chat, fields["chatType"] = a.channel.realOr(message.Conversation.ID, "-", "-100"+digits(message.Conversation.ID)), "supergroup"
	}
	if message.ThreadID != "" {
		sent.Thread = cmp.Or(message.Thread, digits(message.ThreadID))
		fields["isForum"], fields["messageThreadId"] = true, sent.Thread
	}
	answer, err := a.inbound(ctx, with(fields, object{"chatId": chat}))
	sent.Ref = telegramRef(chat, answer.Get("update.message.message_id").String())
	return sent, err
}

func telegramEntities(message remote.Outgoing) []object {
	units := func(text string) int { return len(utf16.Encode([]rune(text))) }
	entities := []object{}
	command := ""
	if message.NativeCommand != nil {
		// The entity covers the bot that the command is for, as in /status@OtherBot.
		command, _, _ = strings.Cut(message.Text, " ")
		entities = append(entities, object{"type": "bot_command", "offset": 0, "length": units(command)})
	}
	if before, _, found := strings.Cut(message.Text, remote.Mention); found && len(before) >= len(command) {
		entities = append(entities, object{"type": "mention", "offset": units(before), "length": units(remote.Mention)})
	}
	return entities
}

// telegramRef puts the chat into the id, as each chat numbers its messages from 1.
func telegramRef(chat, number string) remote.Ref {
	return remote.Ref{Chat: chat, ID: chat + "/" + number}
}

var htmlTag = regexp.MustCompile(`<[^>]*>`)

func observeTelegram(a *adapter, e event) {
	switch {
	case e.is(server.Request, "/getUpdates"):
		a.progress.polled()
	case e.is(server.Answer, "/getUpdates"):
		for _, message := range gjson.GetBytes(e.Answer, "result.#.message").Array() {
			a.progress.offer(telegramRef(message.Get("chat.id").String(), message.Get("message_id").String()).ID)
		}
	case e.is(server.Answer, "/deleteMessage"):
		a.SawDeletion(telegramRef(e.body("chat_id"), e.body("message_id")))
	case e.answer("result.message_id") != "":
		chat := e.answer("result.chat.id")
		said := remote.Said{
			Ref: telegramRef(chat, e.answer("result.message_id")), Kind: kindOf(e.answer("result.chat.type") == "private"),
			Thread: e.answer("result.message_thread_id"), Text: cmp.Or(e.answer("result.text"), e.answer("result.caption")),
		}
		// Telegram would turn the markup into entities, where Crabline returns it as it came.
		if e.body("parse_mode") == "HTML" {
			said.Text = html.UnescapeString(htmlTag.ReplaceAllString(said.Text, ""))
		}
		if quoted := cmp.Or(e.body("reply_parameters.message_id"), e.body("reply_to_message_id")); quoted != "" {
			said.ReplyTo = telegramRef(chat, quoted).ID
		}
		a.Saw(said)
	}
}
