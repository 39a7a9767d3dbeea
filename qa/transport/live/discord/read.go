package discord

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/bwmarrin/discordgo"

	"github.com/clawqa/clawqa/qa/transport/live"
)

const pageSize = 100

var errWithheld = live.Refused(errors.New("the bot's message has no content: turn on the Message Content intent of driverBotToken's application"))

// message is not the library's, which fails a whole page over one component of a kind that it does not know.
type message struct {
	ID          string                        `json:"id"`
	Type        discordgo.MessageType         `json:"type"`
	Author      discordgo.User                `json:"author"`
	Content     string                        `json:"content"`
	Attachments []discordgo.MessageAttachment `json:"attachments"`
	Embeds      []any                         `json:"embeds"`
	Components  []any                         `json:"components"`
	Stickers    []any                         `json:"sticker_items"`
	Poll        any                           `json:"poll"`
	Reference   discordgo.MessageReference    `json:"message_reference"`
	Thread      *discordgo.Channel            `json:"thread"`
}

func (c *channel) Read(ctx context.Context) ([]live.Message, error) {
	return c.threads.Read(ctx, c.list)
}

func (c *channel) list(ctx context.Context, thread string) (messages []live.Message, err error) {
	for after := c.since; ; {
		page, err := c.page(ctx, cmp.Or(thread, c.id), after)
		if err != nil {
			return nil, err
		}
		for _, m := range page {
			if compareIDs(m.ID, after) <= 0 {
				return nil, errors.New("the server repeats a page of messages")
			}
			if m.Author.ID == c.sut.id && m.isSaid() && m.isEmpty() {
				return nil, errWithheld
			}
			messages, after = append(messages, m.toLive(thread)), m.ID
		}
		if len(page) < pageSize {
			return messages, nil
		}
	}
}

// page returns the messages that come first after an id, oldest first.
func (c *channel) page(ctx context.Context, chat, after string) ([]message, error) {
	return live.Ask(ctx, c.link, "read the channel", func(ctx context.Context) (page []message, err error) {
		route := discordgo.EndpointChannelMessages(chat)
		// Reads have a bucket of their own, so that a slow one holds up no post.
		body, err := c.driver.RequestWithBucketID(http.MethodGet, fmt.Sprintf("%s?limit=%d&after=%s", route, pageSize, after), nil,
			http.MethodGet+route, discordgo.WithContext(ctx))
		if err != nil {
			return nil, err
		}
		err = json.Unmarshal(body, &page)
		slices.SortFunc(page, func(a, b message) int { return compareIDs(a.ID, b.ID) })
		return page, err
	})
}

func compareIDs(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), strings.Compare(a, b)) }

// isSaid is false for Discord's own notices, as of a new thread or a pin.
func (m message) isSaid() bool {
	return m.Type == discordgo.MessageTypeDefault || m.Type == discordgo.MessageTypeReply
}

func (m message) isEmpty() bool {
	return m.Content == "" && m.Poll == nil && len(m.Attachments)+len(m.Embeds)+len(m.Components)+len(m.Stickers) == 0
}

func (m message) toLive(thread string) live.Message {
	toLive := live.Message{ID: m.ID, Thread: thread, Text: m.Content, ReplyTo: m.Reference.MessageID}
	if m.isSaid() {
		toLive.Sender = m.Author.ID
	}
	// A thread has the id of the message that it starts from.
	if m.Thread != nil {
		toLive.Replies = fmt.Sprint(m.Thread.MessageCount, " ", m.Thread.LastMessageID)
	}
	for _, file := range m.Attachments {
		toLive.Attachments = append(toLive.Attachments, live.File(file.ID, file.Filename, file.ContentType))
	}
	return toLive
}
