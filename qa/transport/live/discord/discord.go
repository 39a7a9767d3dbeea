// Package discord is the live driver for Discord: a second bot, on the REST API alone, in a channel with the bot
// under test. Import it to register it.
package discord

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/bwmarrin/discordgo"

	"github.com/clawqa/clawqa/qa/transport"
	"github.com/clawqa/clawqa/qa/transport/live"
	"github.com/clawqa/clawqa/qa/transport/remote"
)

const (
	origin  = "https://discord.com"
	apiPath = "/api/v10"
	// archiveMinutes is the shortest time after which Discord archives an idle thread.
	archiveMinutes = 60
)

var lane = live.ServiceSpec{Channel: "discord", Classify: classify, Open: open}

func init() { transport.Implement(live.Driver, lane.Channel, lane.Code) }

var botPrefix = regexp.MustCompile(`^(?i:bot)\s+`)

// channel is the driver's view of the channel.
type channel struct {
	link        *live.Link
	id, guild   string
	driver, sut bot
	// since is the id after which the lab's messages come.
	since   string
	threads live.Threads
}

type bot struct {
	*discordgo.Session
	id, token string
}

func open(ctx context.Context, link *live.Link) (_ live.Service, err error) {
	c := &channel{link: link, id: link.Credential.Get("channelId"), guild: link.Credential.Get("guildId")}
	if c.driver, err = c.signIn(ctx, "driverBotToken"); err != nil {
		return nil, err
	}
	if c.sut, err = c.signIn(ctx, "sutBotToken"); err != nil {
		return nil, err
	}
	switch {
	case c.driver.id == c.sut.id:
		return nil, errors.New("driverBotToken and sutBotToken must be different bots")
	case c.sut.id != link.Credential.Get("sutApplicationId"):
		return nil, errors.New("sutApplicationId is not the id of sutBotToken's bot")
	}
	return c, nil
}

// signIn also makes sure that the bot is in the channel, where it would otherwise be silent.
func (c *channel) signIn(ctx context.Context, field string) (b bot, err error) {
	b.token = botPrefix.ReplaceAllString(c.link.Credential.Get(field), "")
	if b.Session, err = discordgo.New("Bot " + b.token); err != nil {
		return b, err
	}
	// The library would send a write again after a 502.
	b.MaxRestRetries, b.ShouldRetryOnRateLimit = 0, false
	b.Client = c.link.Client()
	b.Client.Transport = rebased{b.Client.Transport, cmp.Or(c.link.Endpoint, origin) + apiPath}
	me, err := live.Ask(ctx, c.link, "sign in with "+field, func(ctx context.Context) (*discordgo.User, error) {
		return b.User("@me", discordgo.WithContext(ctx))
	})
	if err != nil {
		return b, err
	}
	found, err := live.Ask(ctx, c.link, "look up channelId with "+field, func(ctx context.Context) (*discordgo.Channel, error) {
		return b.Channel(c.id, discordgo.WithContext(ctx))
	})
	if err != nil {
		return b, err
	}
	if found.GuildID != c.guild {
		return b, errors.New("channelId is not a channel of guildId")
	}
	// A channel is older than each of its messages.
	b.id, c.since = me.ID, cmp.Or(found.LastMessageID, c.id)
	return b, nil
}

// rebased sends requests to another API root, since the library keeps its own in global variables.
type rebased struct {
	http.RoundTripper
	root string
}

func (r rebased) RoundTrip(request *http.Request) (*http.Response, error) {
	target, err := url.Parse(r.root + "/" + strings.TrimPrefix(request.URL.String(), discordgo.EndpointAPI))
	if err != nil {
		return nil, err
	}
	request = request.Clone(request.Context())
	request.URL, request.Host = target, target.Host
	return r.RoundTripper.RoundTrip(request)
}

func classify(err error) error {
	if limit, ok := errors.AsType[*discordgo.RateLimitError](err); ok {
		return live.Limited(err, limit.RetryAfter)
	}
	if answer, ok := errors.AsType[*discordgo.RESTError](err); ok {
		return live.ByStatus(err, answer.Response.StatusCode, 0)
	}
	return err
}

func hasCode(err error, code int) bool {
	answer, ok := errors.AsType[*discordgo.RESTError](err)
	return ok && answer.Message != nil && answer.Message.Code == code
}

func (c *channel) Accounts() (driver, sut string) { return c.driver.id, c.sut.id }

func (c *channel) Config(access live.Access) map[string]any {
	room := map[string]any{"enabled": true, "requireMention": access.RequireMention, "users": []any{access.Sender}}
	return map[string]any{
		"enabled": true, "token": c.sut.token, "applicationId": c.sut.id, "dmPolicy": "disabled", "replyToMode": access.ReplyToMode,
		// "mentions" would drop the driver's other messages, whatever became of the mention gate.
		"allowBots": true, "groupPolicy": "allowlist",
		"guilds":    map[string]any{c.guild: map[string]any{"channels": map[string]any{c.id: room}}},
		"streaming": map[string]any{"mode": "off"}, "voice": map[string]any{"enabled": false},
		// Every new Gateway would introduce itself to a server that the bot has just joined.
		"joinIntro": false,
	}
}

func (c *channel) GatewayEnv() map[string]string {
	if c.link.Endpoint == "" {
		return nil
	}
	return map[string]string{"DISCORD_API_URL": c.link.Endpoint + apiPath}
}

func (c *channel) Post(ctx context.Context, post live.Post) (string, error) {
	chat := cmp.Or(post.Thread, c.id)
	message := &discordgo.MessageSend{
		Content: strings.ReplaceAll(post.Text, remote.Mention, "<@"+c.sut.id+">"),
		// No text of a scenario's may notify anyone else.
		AllowedMentions: &discordgo.MessageAllowedMentions{Parse: []discordgo.AllowedMentionType{}, Users: []string{c.sut.id}, RepliedUser: true},
	}
	if post.ReplyTo != "" {
		message.Reference = &discordgo.MessageReference{MessageID: post.ReplyTo, ChannelID: chat}
	}
	sent, err := c.driver.ChannelMessageSendComplex(chat, message, discordgo.WithContext(ctx))
	if err != nil {
		return "", err
	}
	return sent.ID, nil
}

func (c *channel) Delete(ctx context.Context, thread, id string) error {
	err := c.driver.ChannelMessageDelete(cmp.Or(thread, c.id), id, discordgo.WithContext(ctx))
	if hasCode(err, discordgo.ErrCodeUnknownMessage) {
		return nil
	}
	return err
}

func (c *channel) OpenThread(ctx context.Context, root, title string) (string, error) {
	thread, err := c.driver.MessageThreadStart(c.id, root, title, archiveMinutes, discordgo.WithContext(ctx))
	if err != nil {
		return "", err
	}
	return thread.ID, nil
}

// CloseThread archives, which a thread's maker may do. To delete one takes a moderator's rights.
func (c *channel) CloseThread(ctx context.Context, id string) error {
	_, err := c.driver.ChannelEdit(id, &discordgo.ChannelEdit{Archived: new(true)}, discordgo.WithContext(ctx))
	return err
}
