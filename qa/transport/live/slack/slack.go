// Package slack is the live driver for Slack: a second app, on the Web API alone, in a channel with the app under
// test, which uses Socket Mode. Import it to register it.
package slack

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/slack-go/slack"

	"github.com/clawqa/clawqa/qa/transport"
	"github.com/clawqa/clawqa/qa/transport/live"
	"github.com/clawqa/clawqa/qa/transport/remote"
)

var lane = live.ServiceSpec{Channel: "slack", Classify: classify, Open: open}

func init() { transport.Implement(live.Driver, lane.Channel, lane.Code) }

var (
	escape   = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")
	unescape = strings.NewReplacer("&amp;", "&", "&lt;", "<", "&gt;", ">")
	// undecided are the errors after which Slack may have done part of what was asked.
	undecided = []string{"fatal_error", "internal_error", "request_timeout", "service_unavailable"}
)

// channel is the driver's view of the channel.
type channel struct {
	link        *live.Link
	id, apiURL  string
	driver, sut app
	// since is the timestamp after which the lab's messages come.
	since   string
	threads live.Threads
}

type app struct {
	*slack.Client
	user, bot string
}

func open(ctx context.Context, link *live.Link) (_ live.Service, err error) {
	c := &channel{link: link, id: link.Credential.Get("channelId"), apiURL: cmp.Or(link.Endpoint, "https://slack.com") + "/api/"}
	if c.driver, err = c.signIn(ctx, "driverBotToken"); err != nil {
		return nil, err
	}
	if c.sut, err = c.signIn(ctx, "sutBotToken"); err != nil {
		return nil, err
	}
	if c.driver.user == c.sut.user {
		return nil, errors.New("driverBotToken and sutBotToken must be different apps")
	}
	socket := c.client("", slack.OptionAppLevelToken(link.Credential.Get("sutAppToken")))
	_, err = live.Ask(ctx, link, "sign in with sutAppToken", func(ctx context.Context) (string, error) {
		_, address, err := socket.StartSocketModeContext(ctx)
		return address, err
	})
	return c, err
}

func (c *channel) client(token string, options ...slack.Option) *slack.Client {
	return slack.New(token, append(options, slack.OptionAPIURL(c.apiURL), slack.OptionHTTPClient(c.link.Client()))...)
}

// signIn also makes sure that the app is in the channel, where it would otherwise be silent.
func (c *channel) signIn(ctx context.Context, field string) (app, error) {
	client := c.client(c.link.Credential.Get(field))
	me, err := live.Ask(ctx, c.link, "sign in with "+field, client.AuthTestContext)
	if err != nil {
		return app{}, err
	}
	last, err := live.Ask(ctx, c.link, "read channelId with "+field, func(ctx context.Context) (*slack.GetConversationHistoryResponse, error) {
		return client.GetConversationHistoryContext(ctx, &slack.GetConversationHistoryParameters{ChannelID: c.id, Limit: 1})
	})
	if err != nil {
		return app{}, err
	}
	if len(last.Messages) > 0 {
		c.since = last.Messages[0].Timestamp
	}
	return app{client, me.UserID, me.BotID}, nil
}

func classify(err error) error {
	if limit, ok := errors.AsType[*slack.RateLimitedError](err); ok {
		return live.Limited(err, limit.RetryAfter)
	}
	if status, ok := errors.AsType[slack.StatusCodeError](err); ok {
		return live.ByStatus(err, status.Code, 0)
	}
	answer, ok := errors.AsType[slack.SlackErrorResponse](err)
	switch {
	case !ok || slices.Contains(undecided, answer.Err):
		return err
	case answer.Err == "ratelimited" || answer.Err == "rate_limited":
		return live.Limited(err, 0)
	case answer.Needed != "":
		err = fmt.Errorf("%w: it needs %s", err, answer.Needed)
	}
	return live.Refused(err)
}

func (c *channel) Accounts() (driver, sut string) { return c.driver.user, c.sut.user }

func (c *channel) Config(access live.Access) map[string]any {
	return map[string]any{
		"enabled": true, "mode": "socket", "botToken": c.link.Credential.Get("sutBotToken"), "appToken": c.link.Credential.Get("sutAppToken"),
		"dmPolicy": "disabled", "replyToMode": access.ReplyToMode, "allowBots": true, "groupPolicy": "allowlist",
		"channels":  map[string]any{c.id: map[string]any{"enabled": true, "requireMention": access.RequireMention, "users": []any{access.Sender}}},
		"streaming": map[string]any{"mode": "off"}, "joinIntro": false,
	}
}

func (c *channel) GatewayEnv() map[string]string {
	if c.link.Endpoint == "" {
		return nil
	}
	return map[string]string{"SLACK_API_URL": c.apiURL}
}

func (c *channel) Post(ctx context.Context, post live.Post) (string, error) {
	if post.ReplyTo != "" {
		return "", live.Refused(errors.New("a message on Slack cannot quote another: use a thread"))
	}
	// Escaped, no text of a scenario's can notify anyone else.
	text := strings.ReplaceAll(escape.Replace(post.Text), remote.Mention, "<@"+c.sut.user+">")
	options := []slack.MsgOption{slack.MsgOptionText(text, false), slack.MsgOptionDisableLinkUnfurl(), slack.MsgOptionDisableMediaUnfurl()}
	if post.Thread != "" {
		options = append(options, slack.MsgOptionTS(post.Thread))
	}
	_, id, err := c.driver.PostMessageContext(ctx, c.id, options...)
	return id, err
}

func (c *channel) Delete(ctx context.Context, _, id string) error {
	_, _, err := c.driver.DeleteMessageContext(ctx, c.id, id)
	if answer, _ := errors.AsType[slack.SlackErrorResponse](err); answer.Err == "message_not_found" {
		return nil
	}
	return err
}
