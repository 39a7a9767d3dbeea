package crabline

import (
	"context"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/clawqa/clawqa/qa/transport/crabline/server"
	"github.com/clawqa/clawqa/qa/transport/remote"
)

const slackBot, slackWebhookPath = "UOPENCLAW", "/slack/events"

func init() {
	register(channel{
		id:     "slack",
		server: server.Spec{Starter: "startSlackServer", Params: object{"botUserId": slackBot}, WebhookParam: "eventsRequestUrl"},
		user:   slackUser,
		// Earlier ones say nothing in HTTP mode. A webhook is repeated until they take it.
		connectsSince: "2026.8.1",
		prepare: func(_ context.Context, a *adapter) error {
			a.env["SLACK_API_URL"] = a.url + "/api/"
			return nil
		},
		config: configureSlack, send: sendSlack, observe: observeSlack,
	})
}

func slackUser(label string) string { return "U" + digits(label) }

func configureSlack(a *adapter) object {
	config, room := a.accessByRoom()
	if a.options.Policy.TopLevelReplies {
		config["replyToMode"] = "off"
	}
	// The server has no Socket Mode, and can neither edit nor stream a message.
	return with(config, object{
		"mode": "http", "webhookPath": slackWebhookPath, "streaming": object{"mode": "off"},
		"botToken": a.field("botToken"), "signingSecret": a.field("signingSecret"), "channels": object{"*": room},
	})
}

func sendSlack(ctx context.Context, a *adapter, message remote.Outgoing) (sent remote.Sent, err error) {
	user := a.channel.sender(message.SenderID)
	sent.Chat, sent.Thread = a.channel.realOr(message.Conversation.ID, "CG", "C"+digits(message.Conversation.ID)), message.Thread
	if isDirect(message) {
		sent.Chat = "D" + digits(message.SenderID)
	}
	if message.ThreadID != "" && sent.Thread == "" {
		// A thread hangs from a message, and one with no text asks the bot nothing.
		root, err := a.inbound(ctx, object{"channel": sent.Chat, "user": user})
		if err != nil {
			return sent, err
		}
		sent.Thread = root.Get("message.ts").String()
	}
	text := strings.ReplaceAll(message.Text, remote.Mention, "<@"+slackBot+">")
	answer, err := a.inbound(ctx, object{"channel": sent.Chat, "user": user, "threadTs": sent.Thread, "text": text})
	sent.ID = answer.Get("message.ts").String()
	return sent, err
}

var slackEscapes = strings.NewReplacer("&lt;", "<", "&gt;", ">", "&amp;", "&")

func observeSlack(a *adapter, e event) {
	switch {
	case e.Type == server.Webhook:
		a.queueWebhook(webhook{e, slackWebhookPath, gjson.GetBytes(e.Signed, "event.ts").String()})
	case e.is(server.Answer, "/chat.postMessage") && e.answer("ok") == "true":
		chat := e.answer("channel")
		a.Saw(remote.Said{
			Ref: remote.Ref{Chat: chat, ID: e.answer("ts")}, Kind: kindOf(strings.HasPrefix(chat, "D")),
			Thread: e.answer("message.thread_ts"), Text: slackEscapes.Replace(e.answer("message.text")),
		})
	}
}
