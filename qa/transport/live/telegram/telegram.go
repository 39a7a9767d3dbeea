// Package telegram is the live driver for Telegram: a second bot in a group with the bot under test.
// Import it to register it.
package telegram

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/PaulSonOfLars/gotgbot/v2"

	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/transport"
	"github.com/clawqa/clawqa/qa/transport/live"
	"github.com/clawqa/clawqa/qa/transport/remote"
)

var lane = live.ServiceSpec{Channel: "telegram", RootlessThreads: true, Classify: classify, Open: open}

func init() { transport.Implement(live.Driver, lane.Channel, lane.Code) }

// group is the driver's view of the group.
type group struct {
	link        *live.Link
	id          int64
	isForum     bool
	driver, sut *bot
}

func open(ctx context.Context, link *live.Link) (_ live.Service, err error) {
	g := &group{link: link}
	if g.id, err = strconv.ParseInt(link.Credential.Get("groupId"), 10, 64); err != nil {
		return nil, errors.New("groupId is out of range")
	}
	if g.driver, err = g.signIn(ctx, "driverToken"); err != nil {
		return nil, err
	}
	if g.sut, err = g.signIn(ctx, "sutToken"); err != nil {
		return nil, err
	}
	if g.driver.Id == g.sut.Id {
		return nil, errors.New("driverToken and sutToken must be different bots")
	}
	chat, err := live.Ask(ctx, link, "look up groupId", func(ctx context.Context) (*gotgbot.ChatFullInfo, error) {
		return g.driver.GetChatWithContext(ctx, g.id, nil)
	})
	if err != nil {
		return nil, err
	}
	if chat.Type != gotgbot.ChatTypeSupergroup {
		// In a basic group each member has its own ids for the same messages.
		return nil, fmt.Errorf("groupId must be a supergroup, and Telegram says that it is a %s: make its history visible to new members, which converts it, and use its new id", chat.Type)
	}
	g.isForum = chat.IsForum
	if err := g.checkReceives(ctx, g.driver, g.sut); err != nil {
		return nil, err
	}
	return g, g.checkReceives(ctx, g.sut, g.driver)
}

func (g *group) signIn(ctx context.Context, field string) (*bot, error) {
	client := &gotgbot.Bot{Token: g.link.Credential.Get(field), BotClient: &gotgbot.BaseBotClient{
		// A negative timeout leaves the limit to the context.
		Client: *g.link.Client(), DefaultRequestOpts: &gotgbot.RequestOpts{APIURL: g.link.Endpoint, Timeout: -1},
	}}
	me, err := live.Ask(ctx, g.link, "sign in with "+field, func(ctx context.Context) (*gotgbot.User, error) {
		return client.GetMeWithContext(ctx, nil)
	})
	if err != nil {
		return nil, err
	}
	client.User = *me
	return &bot{Bot: client, field: field, link: g.link, group: g.id, messages: map[int64]live.Message{}}, nil
}

func classify(err error) error {
	answer, ok := errors.AsType[*gotgbot.TelegramError](err)
	if !ok {
		return err
	}
	more := cmp.Or(answer.ResponseParams, &gotgbot.ResponseParameters{})
	if more.MigrateToChatId != 0 {
		err = fmt.Errorf("%w: groupId is now %d", err, more.MigrateToChatId)
	}
	return live.ByStatus(err, answer.Code, time.Duration(more.RetryAfter)*time.Second)
}

func (g *group) Accounts() (driver, sut string) { return text(g.driver.Id), text(g.sut.Id) }

func (g *group) Config(access live.Access) map[string]any {
	config := map[string]any{
		"enabled": true, "botToken": g.sut.Token, "dmPolicy": "disabled", "replyToMode": access.ReplyToMode, "joinIntro": false,
		"groupPolicy": "allowlist", "groupAllowFrom": []any{access.Sender},
		"groups": map[string]any{text(g.id): map[string]any{"requireMention": access.RequireMention}},
		// Telegram tells a bot of no deletion, so a preview that has gone would count as a reply.
		"streaming": map[string]any{"mode": "off"},
	}
	if g.link.Endpoint != "" {
		config["apiRoot"] = g.link.Endpoint
	}
	return config
}

func (g *group) Lacks() catalog.Gaps {
	if g.isForum {
		return nil
	}
	return catalog.Gaps{catalog.Threads: "the credential's group has no topics"}
}

func (g *group) Post(ctx context.Context, post live.Post) (string, error) {
	mention := "@" + g.sut.Username
	words := strings.ReplaceAll(post.Text, remote.Mention, mention)
	if post.Command {
		command, _, _ := strings.Cut(words, " ")
		words = command + mention + words[len(command):]
	}
	options := &gotgbot.SendMessageOpts{MessageThreadId: number(post.Thread), DisableNotification: true}
	if post.ReplyTo != "" {
		options.ReplyParameters = &gotgbot.ReplyParameters{MessageId: number(post.ReplyTo)}
	}
	sent, err := g.driver.SendMessageWithContext(ctx, g.id, words, options)
	if err != nil {
		return "", err
	}
	// No update tells a bot of its own message.
	g.driver.note(sent)
	return text(sent.MessageId), nil
}

func (g *group) Delete(ctx context.Context, _, id string) error {
	return g.driver.delete(ctx, number(id))
}

func (g *group) Read(ctx context.Context) ([]live.Message, error) { return g.driver.read(ctx) }

func (g *group) OpenThread(ctx context.Context, _, title string) (string, error) {
	topic, err := g.driver.CreateForumTopicWithContext(ctx, g.id, title, nil)
	if err != nil {
		return "", err
	}
	return text(topic.MessageThreadId), nil
}

func (g *group) CloseThread(ctx context.Context, id string) error {
	_, err := g.driver.DeleteForumTopicWithContext(ctx, g.id, number(id), nil)
	return err
}

// text spells an id. Zero, which Telegram uses for none, is empty.
func text(id int64) string {
	if id == 0 {
		return ""
	}
	return strconv.FormatInt(id, 10)
}

// number is the reverse of text.
func number(id string) int64 {
	n, _ := strconv.ParseInt(id, 10, 64)
	return n
}
