package crabline

import (
	"context"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/clawqa/clawqa/qa/transport/crabline/server"
	"github.com/clawqa/clawqa/qa/transport/remote"
	"github.com/clawqa/clawqa/qa/transport/whatsapp"
	"github.com/clawqa/clawqa/qa/transport/whatsapp/archive"
	"github.com/clawqa/clawqa/qa/transport/whatsapp/relay"
)

const whatsAppBot, whatsAppUsers = "15550000000", "@s.whatsapp.net"

func init() {
	register(channel{
		id:      whatsapp.Channel,
		plugins: whatsapp.Plugins(),
		server:  server.Spec{Starter: "startWhatsAppServer", Params: object{"selfJid": whatsAppBot + whatsAppUsers}},
		user:    phoneNumber, prepare: linkWhatsApp,
		config: func(a *adapter) object {
			return with(a.access(), object{"accounts": object{a.AccountID(): object{"authDir": whatsAppAuthDir(a)}}})
		},
		send: sendWhatsApp, observe: observeWhatsApp,
	})
}

func whatsAppAuthDir(a *adapter) string { return filepath.Join(a.options.GatewayDir, "whatsapp-auth") }

// linkWhatsApp gives the plugin the files of a device that is already linked, since the server does no pairing.
func linkWhatsApp(_ context.Context, a *adapter) error {
	a.env["OPENCLAW_WHATSAPP_WEB_SOCKET_URL"] = "ws://" + a.forwarder.Address + "/ws/chat?access_token=" + url.QueryEscape(a.field("accessToken"))
	files, err := relay.LinkedArchive(whatsAppBot, whatsAppBot)
	if err != nil {
		return err
	}
	return archive.Unpack(files, whatsAppAuthDir(a))
}

func sendWhatsApp(ctx context.Context, a *adapter, message remote.Outgoing) (remote.Sent, error) {
	number := strings.TrimPrefix(phoneNumber(message.SenderID), "+")
	jid := number + whatsAppUsers
	answer, err := a.inbound(ctx, object{"chatJid": jid, "senderJid": jid, "pushName": message.SenderName, "text": message.Text})
	return remote.Sent{Ref: remote.Ref{Chat: number, ID: answer.Get("message.key.id").String()}}, err
}

// whatsAppChat drops the domain, as the server gives a user the same digits for a phone and for a LID.
func whatsAppChat(jid string) string {
	chat, _, _ := strings.Cut(jid, "@")
	return chat
}

func observeWhatsApp(a *adapter, e event) {
	to, tag := e.body("attrs.to"), e.body("tag")
	toGroup := strings.HasSuffix(to, "@g.us")
	switch {
	case e.Type != server.Recorded:
	case tag == "receipt" || tag == "ack":
		a.progress.took(e.body("attrs.id"))
	case e.Accepted && e.body("key.id") != "":
		a.Saw(remote.Said{Ref: remote.Ref{Chat: whatsAppChat(e.body("key.remoteJid")), ID: e.body("key.id")}, Text: e.body("message.conversation")})
	case tag == "message" && (e.Accepted || toGroup) && e.body("attrs.type") != "reaction" && e.body("attrs.category") != "peer":
		// The server cannot read this one, but the bot has not been silent.
		a.Saw(remote.Said{Ref: remote.Ref{Chat: whatsAppChat(to), ID: e.body("attrs.id")}, Kind: kindOf(!toGroup)})
	}
}
