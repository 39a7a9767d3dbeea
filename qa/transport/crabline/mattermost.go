package crabline

import (
	"cmp"
	"context"
	"net/http"
	"path"

	"github.com/tidwall/gjson"

	"github.com/clawqa/clawqa/qa/transport/bus"
	"github.com/clawqa/clawqa/qa/transport/crabline/server"
	"github.com/clawqa/clawqa/qa/transport/remote"
)

func init() {
	register(channel{
		id: "mattermost",
		// Under this name a scenario's mention is already Mattermost's.
		server: server.Spec{Starter: "startMattermostServer", Params: object{"botUsername": bus.BotID}},
		user:   func(label string) string { return mattermostID("user", label) },
		config: func(a *adapter) object {
			config := with(a.access(), a.mentionGate())
			if a.options.Policy.TopLevelReplies {
				config["replyToMode"] = "off"
			}
			return with(config, object{"baseUrl": a.url, "botToken": a.field("botToken"), "network": object{"dangerouslyAllowPrivateNetwork": true}})
		},
		send: sendMattermost, observe: observeMattermost,
	})
}

// mattermostID has the 26 characters of a real one, given a kind of four.
func mattermostID(kind, label string) string { return kind + "0000000000000" + digits(label) }

func sendMattermost(ctx context.Context, a *adapter, message remote.Outgoing) (sent remote.Sent, err error) {
	// The server takes a sender's name as a username, which must be unique and has no spaces.
	fields := object{"senderId": mattermostID("user", message.SenderID), "channelType": "D", "text": message.Text}
	fields["senderName"] = "user" + digits(message.SenderID)
	if !isDirect(message) {
		fields["channelType"], fields["channelId"] = "O", mattermostID("room", message.Conversation.ID)
	}
	if message.ThreadID != "" {
		sent.Thread = cmp.Or(message.Thread, mattermostID("root", message.ThreadID))
	}
	answer, err := a.inbound(ctx, with(fields, object{"rootId": sent.Thread}))
	sent.Ref = remote.Ref{Chat: answer.Get("post.channel_id").String(), ID: answer.Get("post.id").String()}
	return sent, err
}

func observeMattermost(a *adapter, e event) {
	switch {
	case e.Type == server.Pushed && e.body("event") == "posted":
		a.progress.took(gjson.Get(e.body("data.post"), "id").String())
	case e.Type != server.Answer || e.Method == http.MethodGet:
	case e.Method == http.MethodDelete:
		if room, known := a.parents.Load(path.Base(e.Path)); known {
			a.SawDeletion(remote.Ref{Chat: room.(string), ID: path.Base(e.Path)})
		}
	case e.answer("channel_id") != "":
		ref := remote.Ref{Chat: e.answer("channel_id"), ID: e.answer("id")}
		a.parents.Store(ref.ID, ref.Chat)
		a.Saw(remote.Said{Ref: ref, Thread: e.answer("root_id"), Text: e.answer("message")})
	}
}
