package crabline

import (
	"cmp"
	"context"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/clawqa/clawqa/qa/transport/crabline/server"
	"github.com/clawqa/clawqa/qa/transport/remote"
)

const matrixServer = ":matrix.test"

func init() {
	register(channel{
		id:     "matrix",
		server: server.Spec{Starter: "startMatrixServer"},
		user:   matrixUser, mentionsInText: true,
		// Until the bot has a list of its DMs, the plugin takes any room with two members for one.
		prepare: func(ctx context.Context, a *adapter) error {
			_, err := a.inbound(ctx, object{"roomId": "!earlier" + matrixServer, "senderId": "@earlier" + matrixServer, "direct": true, "text": " "})
			return err
		},
		config: func(a *adapter) object {
			return object{
				"homeserver": a.url, "userId": a.field("botUserId"), "accessToken": a.field("accessToken"),
				"encryption": false, "network": object{"dangerouslyAllowPrivateNetwork": true},
				"dm":          object{"policy": a.senderPolicy(), "allowFrom": a.senders()},
				"groupPolicy": a.senderPolicy(), "groupAllowFrom": a.senders(), "groups": object{"*": a.mentionGate()},
			}
		},
		send: sendMatrix, observe: observeMatrix,
	})
}

func matrixUser(label string) string { return "@user" + digits(label) + matrixServer }

func sendMatrix(ctx context.Context, a *adapter, message remote.Outgoing) (sent remote.Sent, err error) {
	sent.Chat = "!room" + digits(message.Conversation.ID) + matrixServer
	if isDirect(message) {
		sent.Chat = "!dm" + digits(message.SenderID) + matrixServer
	}
	if message.ThreadID != "" {
		sent.Thread = cmp.Or(message.Thread, "$thread"+digits(message.ThreadID)+matrixServer)
	}
	answer, err := a.inbound(ctx, object{
		"roomId": sent.Chat, "direct": isDirect(message), "threadId": sent.Thread,
		"senderId": matrixUser(message.SenderID), "senderName": message.SenderName, "text": message.Text,
	})
	sent.ID = answer.Get("event.event_id").String()
	return sent, err
}

var matrixSendPath = regexp.MustCompile(`/rooms/([^/]+)/send/m\.room\.message/`)

func observeMatrix(a *adapter, e event) {
	route := matrixSendPath.FindStringSubmatch(e.Path)
	switch {
	case e.is(server.Request, "/sync"):
		a.progress.polled()
	case e.is(server.Answer, "/sync"):
		for _, id := range gjson.GetBytes(e.Answer, "rooms.join.@values.#.timeline.events.#.event_id|@flatten").Array() {
			a.progress.offer(id.String())
		}
	case e.Type == server.Answer && route != nil:
		room, related := route[1], e.body(`m\.relates_to.event_id`)
		said := remote.Said{
			Ref: remote.Ref{Chat: room, ID: e.answer("event_id")}, Kind: kindOf(strings.HasPrefix(room, "!dm")),
			ReplyTo: e.body(`m\.relates_to.m\.in_reply_to.event_id`), Text: e.body("body"),
		}
		switch e.body(`m\.relates_to.rel_type`) {
		case "m.replace":
			a.SawEdit(remote.Ref{Chat: room, ID: related}, e.body(`m\.new_content.body`))
			return
		case "m.thread":
			said.Thread = related
		}
		a.Saw(said)
	}
}
