package crabline

import (
	"cmp"
	"context"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/clawqa/clawqa/qa/transport/crabline/server"
	"github.com/clawqa/clawqa/qa/transport/remote"
)

func init() {
	register(channel{
		id:     "feishu",
		server: server.Spec{Starter: "startFeishuServer", TLS: true},
		user:   feishuUser,
		config: func(a *adapter) object {
			// The server has no streaming cards, reactions or directory.
			return object{
				"domain": a.url, "appId": a.field("appId"), "appSecret": a.field("appSecret"),
				"dmPolicy": a.senderPolicy(), "allowFrom": a.senders(), "groupPolicy": "open", "groupSenderAllowFrom": a.senders(), "requireMention": false,
				"renderMode": "raw", "streaming": object{"mode": "off"}, "typingIndicator": false, "resolveSenderNames": false,
			}
		},
		send: sendFeishu, observe: observeFeishu,
	})
}

func feishuUser(label string) string { return "ou_" + digits(label) }

func sendFeishu(ctx context.Context, a *adapter, message remote.Outgoing) (remote.Sent, error) {
	chat, chatType := "oc_dm"+digits(message.SenderID), "p2p"
	if !isDirect(message) {
		chat, chatType = "oc_room"+digits(message.Conversation.ID), "group"
	}
	answer, err := a.inbound(ctx, object{"chatId": chat, "chatType": chatType, "senderId": feishuUser(message.SenderID), "text": message.Text})
	return remote.Sent{Ref: remote.Ref{Chat: chat, ID: answer.Get("messageId").String()}}, err
}

func observeFeishu(a *adapter, e event) {
	switch stage := e.body("stage"); {
	case e.Type != server.Recorded:
	case stage == "sdk.ack":
		a.progress.took(e.body("messageId"))
	case stage == "outbound.accepted":
		var lines []string
		content := gjson.Parse(e.body("message.body.content"))
		for _, line := range content.Get("@values.0.content.#.#.text|@flatten").Array() {
			lines = append(lines, line.String())
		}
		a.Saw(remote.Said{
			Ref:     remote.Ref{Chat: e.body("message.chat_id"), ID: e.body("message.message_id")},
			ReplyTo: e.body("message.parent_id"), Text: cmp.Or(content.Get("text").String(), strings.Join(lines, "\n")),
		})
	}
}
