// Package buzz is the live driver for Buzz: a second Nostr key in a room with the key under test.
// Import it to register it.
package buzz

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/clawqa/clawqa/qa/credential"
	"github.com/clawqa/clawqa/qa/transport"
	"github.com/clawqa/clawqa/qa/transport/live"
	"github.com/clawqa/clawqa/qa/transport/remote"
)

const pageSize = 100

var lane = live.ServiceSpec{Channel: "buzz", Open: open}

func init() { transport.Implement(live.Driver, lane.Channel, lane.Code) }

// room is the driver's view of the room.
type room struct {
	*relay
	link        *live.Link
	id          string
	driver, sut string
	// since is the second from which the lab's messages come. The Gateway dates them, on the driver's clock.
	since int64
}

func open(ctx context.Context, link *live.Link) (live.Service, error) {
	field := link.Credential.Get
	address := cmp.Or(strings.Replace(link.Endpoint, "http", "ws", 1), field("relayUrl"))
	r := &room{
		relay: &relay{url: address, client: link.Client(), key: link.Credential.NostrKey("driverPrivateKey"), turn: make(chan struct{}, 1)},
		link:  link, id: field("roomId"), sut: publicKey(link.Credential.NostrKey("sutPrivateKey")), since: time.Now().Unix(),
	}
	r.driver = publicKey(r.key)
	if tag := []string{}; json.Unmarshal([]byte(field("driverAuthTag")), &tag) == nil {
		r.authTags = [][]string{tag}
	}
	// The room comes with an error too, so that its connection is closed.
	return r, r.checkRoster(ctx)
}

// checkRoster makes sure that the Gateway will listen: it ignores a stranger, and a room in which it is no bot.
func (r *room) checkRoster(ctx context.Context) error {
	rosters, err := r.ask(ctx, "sign in with driverPrivateKey and read the members", filter{Kinds: []int{kindRoster}, Names: []string{r.id}, Limit: 1})
	if err != nil {
		return err
	}
	if len(rosters) == 0 {
		return fmt.Errorf("the relay shows the driver (%s) no room roomId", r.driver)
	}
	roles := rosters[0].marks("p")
	if _, member := roles[r.driver]; !member {
		return fmt.Errorf("the driver (%s) is not a member of the room", r.driver)
	}
	if roles[r.sut] != "bot" {
		return fmt.Errorf("sutPrivateKey's account (%s) needs the role bot in the room", r.sut)
	}
	return nil
}

func (r *room) ask(ctx context.Context, what string, match filter) ([]event, error) {
	return live.Ask(ctx, r.link, what, func(ctx context.Context) ([]event, error) { return r.query(ctx, match) })
}

func (r *room) Accounts() (driver, sut string) { return r.driver, r.sut }

func (r *room) IsStandIn() bool {
	address, err := url.Parse(r.url)
	return err == nil && credential.IsLoopback(address.Hostname())
}

func (r *room) Config(access live.Access) map[string]any {
	config := map[string]any{
		"enabled": true, "relayUrl": r.url, "privateKey": r.link.Credential.Get("sutPrivateKey"), "replyToMode": access.ReplyToMode,
		"groupPolicy": "allowlist", "groupAllowFrom": []any{access.Sender}, "defaultTo": r.id,
		"groups": map[string]any{r.id: map[string]any{"enabled": true, "requireMention": access.RequireMention}},
	}
	if tag := r.link.Credential.Get("sutAuthTag"); tag != "" {
		config["authTag"] = tag
	}
	return config
}

func (r *room) Post(ctx context.Context, post live.Post) (string, error) {
	// Without a tag of their own, two equal posts in one second would be one event.
	tags := [][]string{{"h", r.id}, {"clawqa", strconv.FormatInt(post.At.UnixNano(), 10)}}
	parent := cmp.Or(post.ReplyTo, post.Thread)
	if post.Thread != "" && post.Thread != parent {
		tags = append(tags, []string{"e", post.Thread, "", "root"})
	}
	if parent != "" {
		tags = append(tags, []string{"e", parent, "", "reply"})
	}
	if strings.Contains(post.Text, remote.Mention) {
		tags = append(tags, []string{"p", r.sut})
	}
	return r.send(ctx, post.At, kindMessage, post.Text, tags)
}

func (r *room) Delete(ctx context.Context, _, id string) error {
	_, err := r.send(ctx, time.Now(), kindDeletion, "", [][]string{{"h", r.id}, {"e", id}})
	if errors.Is(err, transport.ErrNotApplied) && strings.Contains(err.Error(), "target event not found") {
		return nil
	}
	return err
}

func (r *room) send(ctx context.Context, at time.Time, kind int, content string, tags [][]string) (string, error) {
	e, err := sign(r.key, at, kind, content, tags)
	if err != nil {
		return "", live.Refused(err)
	}
	return e.ID, r.publish(ctx, e)
}

// Read pages backwards. Nostr's only cursor is a second, so each page repeats the oldest second of the one before.
func (r *room) Read(ctx context.Context) (messages []live.Message, err error) {
	match := filter{Kinds: []int{kindMessage, kindRichMessage, kindDiffMessage}, Rooms: []string{r.id}, Since: r.since, Limit: pageSize}
	for seen := map[string]bool{}; ; {
		page, err := r.ask(ctx, "read the room", match)
		if err != nil {
			return nil, err
		}
		slices.SortStableFunc(page, func(a, b event) int { return cmp.Compare(b.CreatedAt, a.CreatedAt) })
		for _, e := range page {
			if !seen[e.ID] {
				seen[e.ID], messages = true, append(messages, toLive(e))
			}
		}
		if len(page) < pageSize {
			slices.Reverse(messages)
			return messages, nil
		}
		oldest := page[len(page)-1].CreatedAt
		if oldest == match.Until {
			return nil, fmt.Errorf("the room has %d or more messages in one second, and cannot be read past them", pageSize)
		}
		match.Until = oldest
	}
}

func toLive(e event) live.Message {
	message := live.Message{ID: e.ID, Sender: e.PublicKey, Text: e.Content}
	for id, mark := range e.marks("e") {
		switch mark {
		case "root":
			message.Thread = id
		case "reply":
			message.ReplyTo = id
		}
	}
	message.Thread = cmp.Or(message.Thread, message.ReplyTo)
	return message
}
