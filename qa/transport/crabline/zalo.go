package crabline

import (
	"cmp"
	"context"

	"github.com/clawqa/clawqa/qa/transport/crabline/server"
	"github.com/clawqa/clawqa/qa/transport/remote"
)

func init() {
	register(channel{
		id:     "zalo",
		server: server.Spec{Starter: "startZaloServer"},
		user:   digits, connectsLate: true,
		prepare: func(_ context.Context, a *adapter) error {
			a.env["ZALO_API_URL"] = a.url
			return nil
		},
		config: func(a *adapter) object { return with(a.access(), object{"botToken": a.field("botToken")}) },
		send:   sendZalo, observe: observeZalo,
	})
}

func sendZalo(ctx context.Context, a *adapter, message remote.Outgoing) (remote.Sent, error) {
	sender := digits(message.SenderID)
	chat, chatType := sender, "PRIVATE"
	if !isDirect(message) {
		chat, chatType = "room"+digits(message.Conversation.ID), "GROUP"
	}
	answer, err := a.inbound(ctx, object{"chatId": chat, "chatType": chatType, "senderId": sender, "senderName": message.SenderName, "text": message.Text})
	return remote.Sent{Ref: remote.Ref{Chat: chat, ID: answer.Get("result.message.message_id").String()}}, err
}

func observeZalo(a *adapter, e event) {
	switch {
	case e.is(server.Request, "/getUpdates"):
		a.progress.polled()
	case e.is(server.Answer, "/getUpdates"):
		a.progress.offer(e.answer("result.message.message_id"))
	case e.answer("result.message_id") != "":
		a.Saw(remote.Said{Ref: remote.Ref{Chat: e.body("chat_id"), ID: e.answer("result.message_id")}, Text: cmp.Or(e.body("text"), e.body("caption"))})
	}
}
