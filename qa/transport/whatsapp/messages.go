package whatsapp

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/clawqa/clawqa/qa/transport/bus"
	"github.com/clawqa/clawqa/qa/transport/remote"
)

var errNoGroup = errors.New("the credential has no groupJid")

// messageKey is how WhatsApp names a message.
type messageKey struct {
	ID          string `json:"id"`
	RemoteJID   string `json:"remoteJid"`
	FromMe      bool   `json:"fromMe"`
	Participant string `json:"participant,omitempty"`
	MessageText string `json:"messageText,omitempty"`
}

// Locate implements remote.Locator. Every direct conversation is the one between the two accounts, and every other the group.
func (a *adapter) Locate(conversation bus.Conversation) (chat, target string, err error) {
	switch {
	case conversation.Kind == bus.Direct:
		return a.gatewayPhone, a.driverPhone, nil
	case a.group == "":
		return "", "", errNoGroup
	}
	return a.group, a.group, nil
}

// Send implements remote.Driver.
func (a *adapter) Send(ctx context.Context, message remote.Outgoing) (remote.Sent, error) {
	chat, _, err := a.Locate(message.Conversation)
	if err != nil {
		return remote.Sent{}, err
	}
	if !a.speaksFor(message.SenderID) {
		return remote.Sent{}, fmt.Errorf("its one account is on the allowlist, so it cannot speak as %s", message.SenderID)
	}
	text := strings.ReplaceAll(message.Text, remote.Mention, mentionWord)
	a.hide(message.Text, text)
	method, args, err := a.encode(message, text)
	if err != nil {
		return remote.Sent{}, err
	}
	id, err := a.write(ctx, method, append([]any{chat}, args...)...)
	return remote.Sent{Ref: remote.Ref{Chat: chat, ID: id}}, err
}

// encode chooses the session's method, and gives its arguments after the chat.
func (a *adapter) encode(message remote.Outgoing, text string) (method string, args []any, err error) {
	options := object{}
	if message.ReplyToID != "" {
		key := a.keyOf(message.ReplyTo)
		key.MessageText = message.Quoted.Text
		options["quotedMessageKey"] = key
	}
	var file bus.Attachment
	if len(message.Attachments) > 0 {
		file = message.Attachments[0]
	}
	parts := len(message.Attachments)
	for _, present := range []bool{message.Poll != nil, message.Location != nil, message.Contact != nil} {
		if present {
			parts++
		}
	}
	takesText := parts == len(message.Attachments) && file.Kind != "sticker"
	switch {
	case message.ThreadID != "":
		return "", nil, errors.New("WhatsApp has no threads")
	case parts > 1:
		return "", nil, errors.New("a message holds one attachment, poll, location or contact at most")
	case !takesText && (text != "" || message.ReplyToID != ""):
		return "", nil, errors.New("a sticker, poll, location or contact has no text and quotes nothing")
	case parts == 0:
		return "sendText", []any{text, options}, nil
	case message.Poll != nil:
		a.hide(message.Poll.Question)
		return "sendPoll", []any{message.Poll}, nil
	case message.Location != nil:
		pin := message.Location
		return "sendLocation", []any{object{"degreesLatitude": pin.Latitude, "degreesLongitude": pin.Longitude, "name": pin.Name, "address": pin.Address}}, nil
	case message.Contact != nil:
		a.hide(message.Contact.VCard)
		return "sendContact", []any{object{"displayName": message.Contact.Name, "vcard": message.Contact.VCard}}, nil
	case file.ContentBase64 == "":
		return "", nil, errors.New("an attachment needs contentBase64")
	case file.Kind == "sticker":
		return "sendSticker", []any{buffer{file.ContentBase64}, object{"mimetype": file.MimeType}}, nil
	}
	options["fileName"], options["asDocument"] = file.FileName, file.Kind == "file"
	return "sendMedia", []any{text, buffer{file.ContentBase64}, file.MimeType, options}, nil
}

// SendReaction implements remote.Reactor.
func (a *adapter) SendReaction(ctx context.Context, to remote.Ref, emoji string) error {
	key := a.keyOf(to)
	_, err := a.write(ctx, "sendReaction", key.RemoteJID, key.ID, emoji, key)
	return err
}

func (a *adapter) write(ctx context.Context, method string, args ...any) (messageID string, err error) {
	began, sent := time.Now(), make(chan string, 1)
	err = a.options.Writes.Do(ctx, method+" "+rand.Text()[:8], func(ctx context.Context) error {
		var result struct {
			MessageID string `json:"messageId"`
		}
		err := a.driver.Call(ctx, method, args, &result)
		sent <- result.MessageID
		return err
	})
	if err != nil {
		return "", err
	}
	messageID = <-sent
	a.mu.Lock()
	defer a.mu.Unlock()
	a.untaken, a.untakenSince = append(a.untaken, messageID), began
	return messageID, nil
}

// keyOf returns a message's key. A message that the driver has not received must be one that it sent.
func (a *adapter) keyOf(ref remote.Ref) messageKey {
	a.mu.Lock()
	defer a.mu.Unlock()
	own := messageKey{ID: ref.ID, RemoteJID: ref.Chat, FromMe: true}
	if phone, direct := strings.CutPrefix(ref.Chat, "+"); direct {
		own.RemoteJID = phone + "@s.whatsapp.net"
	}
	return cmp.Or(a.keys[ref], own)
}

// observe mirrors what the bot says. A sender whose phone is unknown may be the bot, and so must break a silence.
func (a *adapter) observe(seen observation) {
	said := remote.Said{Ref: remote.Ref{Chat: a.gatewayPhone, ID: seen.MessageID}, Text: seen.Text, ReplyTo: seen.Quoted.MessageID}
	if strings.HasSuffix(seen.FromJID, "@g.us") {
		said.Chat, said.Kind = seen.FromJID, bus.Group
	}
	inOurChats := said.Chat == a.group || strings.HasSuffix(seen.FromJID, "@lid")
	if seen.FromPhone != a.gatewayPhone && (seen.FromPhone != "" || !inOurChats) || strings.HasSuffix(seen.FromJID, "@broadcast") {
		return
	}
	a.hide(seen.Text)
	switch {
	case seen.Kind == "reaction":
		a.SawReaction(remote.Ref{Chat: said.Chat, ID: seen.Reaction.MessageID}, seen.Reaction.Emoji)
		return
	case seen.Poll != nil:
		a.hide(seen.Poll.Question)
		said.Poll = (*bus.Poll)(seen.Poll)
	case seen.Kind == "media":
		said.Attachments = []bus.Attachment{{Kind: attachmentKind(seen), MimeType: seen.MediaType, FileName: seen.MediaFileName}}
	}
	a.mu.Lock()
	a.keys[said.Ref] = messageKey{ID: seen.MessageID, RemoteJID: seen.FromJID, Participant: seen.ParticipantJID}
	a.mu.Unlock()
	a.Saw(said)
}

// attachmentKind goes by the file name first, since only a document has one.
func attachmentKind(seen observation) string {
	if kind, _, _ := strings.Cut(seen.MediaType, "/"); seen.MediaFileName == "" && (kind == "image" || kind == "audio" || kind == "video") {
		return kind
	}
	return "file"
}
