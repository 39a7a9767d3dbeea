package slack

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/slack-go/slack"

	"github.com/clawqa/clawqa/qa/transport/live"
)

const pageSize = 200

// said are the subtypes of what an app says. The others are Slack's own notices.
var said = []string{"", slack.MsgSubTypeBotMessage, slack.MsgSubTypeFileShare, slack.MsgSubTypeThreadBroadcast, slack.MsgSubTypeMeMessage}

type page struct {
	messages []slack.Message
	next     string
}

func (c *channel) Read(ctx context.Context) ([]live.Message, error) {
	return c.threads.Read(ctx, c.list)
}

func (c *channel) list(ctx context.Context, thread string) (messages []live.Message, err error) {
	for cursor := ""; ; {
		page, err := live.Ask(ctx, c.link, "read the channel", func(ctx context.Context) (page, error) { return c.page(ctx, thread, cursor) })
		if err != nil {
			return nil, err
		}
		for _, m := range page.messages {
			if m.Timestamp != thread {
				messages = append(messages, c.toLive(m))
			}
		}
		switch page.next {
		case "":
			slices.SortFunc(messages, func(a, b live.Message) int { return strings.Compare(a.ID, b.ID) })
			return messages, nil
		case cursor:
			return nil, errors.New("the server repeats a page of messages")
		}
		cursor = page.next
	}
}

func (c *channel) page(ctx context.Context, thread, cursor string) (p page, err error) {
	if thread != "" {
		p.messages, _, p.next, err = c.driver.GetConversationRepliesContext(ctx,
			&slack.GetConversationRepliesParameters{ChannelID: c.id, Timestamp: thread, Cursor: cursor, Limit: pageSize})
		return p, err
	}
	history, err := c.driver.GetConversationHistoryContext(ctx,
		&slack.GetConversationHistoryParameters{ChannelID: c.id, Oldest: c.since, Cursor: cursor, Limit: pageSize})
	if err != nil {
		return p, err
	}
	return page{history.Messages, history.ResponseMetaData.NextCursor}, nil
}

func (c *channel) toLive(m slack.Message) live.Message {
	toLive := live.Message{ID: m.Timestamp, Text: unescape.Replace(m.Text)}
	switch {
	case !slices.Contains(said, m.SubType):
	case m.BotID != "" && m.BotID == c.sut.bot:
		// A message under a custom name has no user.
		toLive.Sender = c.sut.user
	default:
		toLive.Sender = m.User
	}
	if m.ThreadTimestamp != m.Timestamp {
		toLive.Thread = m.ThreadTimestamp
	}
	if m.ReplyCount > 0 {
		toLive.Replies = fmt.Sprint(m.ReplyCount, " ", m.LatestReply)
	}
	for _, file := range m.Files {
		toLive.Attachments = append(toLive.Attachments, live.File(file.ID, file.Name, file.Mimetype))
	}
	return toLive
}
