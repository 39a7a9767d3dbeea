package crabline

import (
	"cmp"
	"context"

	"github.com/clawqa/clawqa/qa/transport/crabline/server"
	"github.com/clawqa/clawqa/qa/transport/remote"
)

func init() {
	register(channel{
		id:     "signal",
		server: server.Spec{Starter: "startSignalServer"},
		user:   phoneNumber, mentionsInText: true,
		config: func(a *adapter) object {
			return with(a.access(), object{
				"account": a.field("account"), "transport": object{"kind": "external-native", "url": a.url}, "groups": object{"*": a.mentionGate()},
			})
		},
		send: sendSignal, observe: observeSignal,
	})
}

// phoneNumber is in the area code 555, which belongs to nobody.
func phoneNumber(label string) string { return "+1555" + digits(label)[:7] }

func sendSignal(ctx context.Context, a *adapter, message remote.Outgoing) (remote.Sent, error) {
	sender, group := phoneNumber(message.SenderID), ""
	if !isDirect(message) {
		group = "room" + digits(message.Conversation.ID)
	}
	answer, err := a.inbound(ctx, object{"groupId": group, "sourceNumber": sender, "sourceName": message.SenderName, "text": message.Text})
	return remote.Sent{Ref: remote.Ref{Chat: cmp.Or(group, sender), ID: answer.Get("event.envelope.timestamp").String()}}, err
}

func observeSignal(a *adapter, e event) {
	switch {
	case e.Type == server.Pushed:
		a.progress.took(e.body("envelope.timestamp"))
	case e.body("method") == "send" && e.answer("result.timestamp") != "":
		group := e.body("params.groupId")
		a.Saw(remote.Said{
			Ref:  remote.Ref{Chat: cmp.Or(group, e.body("params.recipient.0")), ID: e.answer("result.timestamp")},
			Kind: kindOf(group == ""), ReplyTo: e.body("params.quoteTimestamp"), Text: e.body("params.message"),
		})
	}
}
