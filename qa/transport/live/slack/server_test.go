package slack

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/clawqa/clawqa/internal/testing/livetest"
)

type object = map[string]any

// server is the Web API and Socket Mode for two apps in one channel. Crabline's has one app and no Socket Mode.
type server struct {
	*livetest.Room
	// outsider is not in the channel.
	outsider livetest.Account
}

const team, appID = "T0000000001", "A000000002"

var (
	accounts = livetest.Credential("slack")
	tokens   = map[string]livetest.Account{
		accounts.Get("driverBotToken"): livetest.Driver, accounts.Get("sutBotToken"): livetest.SUT, accounts.Get("sutAppToken"): livetest.SUT,
	}
	ops = map[string]livetest.Op{
		"conversations.history": livetest.Read, "conversations.replies": livetest.Read, "chat.postMessage": livetest.Post, "chat.delete": livetest.Delete,
	}
	// epoch is the second of every timestamp. Its fraction is the message's number.
	epoch = time.Now().Unix()
)

func serve(room *livetest.Room) http.Handler { return &server{Room: room} }

func failure(code string) livetest.Reply {
	return livetest.Reply{Body: object{"ok": false, "error": code}}
}

func timestamp(id int) string { return fmt.Sprintf("%d.%06d", epoch, id) }

func number(timestamp string) int {
	_, fraction, _ := strings.Cut(timestamp, ".")
	id, _ := strconv.Atoi(fraction)
	return id
}

func userID(account livetest.Account) string { return fmt.Sprintf("U%010d", account) }
func botID(account livetest.Account) string  { return fmt.Sprintf("B%010d", account) }

func (s *server) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	if request.URL.Path == "/socket" {
		s.pushEvents(w, request)
		return
	}
	method := strings.TrimPrefix(request.URL.Path, "/api/")
	token := cmp.Or(request.FormValue("token"), strings.TrimPrefix(request.Header.Get("Authorization"), "Bearer "))
	from, known := tokens[token]
	fault := s.Meet(from, ops[method])
	if !known {
		fault = livetest.Revoked
	}
	livetest.Answer(w, request, fault, func(fault livetest.Fault) livetest.Reply {
		return map[livetest.Fault]livetest.Reply{
			livetest.Revoked: failure(livetest.RevokedWords + " " + token),
			livetest.Limited: {Status: http.StatusTooManyRequests, RetryAfter: "1"},
			livetest.Banned:  {Status: http.StatusTooManyRequests, RetryAfter: "3600"},
			livetest.Broken:  failure("fatal_error"),
		}[fault]
	}, func() livetest.Reply { return s.call(request, from, method) })
}

func (s *server) call(request *http.Request, from livetest.Account, method string) livetest.Reply {
	get, channel := request.FormValue, accounts.Get("channelId")
	if get("channel") != "" && (get("channel") != channel || from == s.outsider) {
		return failure("not_in_channel")
	}
	answer := object{}
	switch method {
	case "auth.test":
		answer = object{"user_id": userID(from), "bot_id": botID(from), "team_id": team, "team": "QA", "is_enterprise_install": false}
	case "apps.connections.open":
		answer["url"] = "ws://" + request.Host + "/socket?ticket=1"
	case "conversations.info":
		answer["channel"] = object{"id": channel, "name": "qa", "is_channel": true, "is_member": true}
	case "users.info":
		answer["user"] = object{"id": get("user"), "name": strings.ToLower(get("user")), "team_id": team, "is_bot": true, "profile": object{}}
	case "conversations.history":
		messages := s.Undeleted(func(m livetest.Message) bool { return m.Thread == 0 && m.ID > number(get("oldest")) })
		slices.Reverse(messages)
		answer = s.page(messages, get)
	case "conversations.replies":
		root := number(get("ts"))
		answer = s.page(s.Undeleted(func(m livetest.Message) bool { return m.ID == root || m.Thread == root }), get)
	case "chat.postMessage":
		m := s.Say(from, number(get("thread_ts")), get("text"))
		answer = object{"channel": channel, "ts": timestamp(m.ID), "message": s.message(m)}
	case "chat.delete":
		if !s.Delete(number(get("ts"))) {
			return failure("message_not_found")
		}
	case "reactions.add", "reactions.remove", "assistant.threads.setStatus":
	default:
		return failure("unknown_method")
	}
	answer["ok"] = true
	return livetest.Reply{Body: answer}
}

// page gives fewer messages than were asked for, as Slack may. Its cursor is the next message.
func (s *server) page(messages []livetest.Message, get func(string) string) object {
	messages = messages[max(0, slices.IndexFunc(messages, func(m livetest.Message) bool { return m.ID == number(get("cursor")) })):]
	limit, _ := strconv.Atoi(get("limit"))
	size := min(cmp.Or(limit, 100), 150, len(messages))
	page, next := []object{}, ""
	for _, m := range messages[:size] {
		page = append(page, s.message(m))
	}
	if size < len(messages) {
		next = timestamp(messages[size].ID)
	}
	return object{"messages": page, "has_more": next != "", "response_metadata": object{"next_cursor": next}}
}

func (s *server) message(m livetest.Message) object {
	message := object{"type": "message", "ts": timestamp(m.ID), "user": userID(m.From), "text": m.Text, "team": team}
	if m.From != livetest.Stranger {
		message["bot_id"] = botID(m.From)
	}
	if m.Thread != 0 {
		message["thread_ts"], message["parent_user_id"] = timestamp(m.Thread), userID(livetest.Driver)
	}
	if replies := s.In(m.ID); len(replies) > 0 {
		message["thread_ts"], message["reply_count"], message["latest_reply"] = timestamp(m.ID), len(replies), timestamp(replies[len(replies)-1].ID)
	}
	return message
}

// pushEvents sends each new message to the app under test, and a mention twice, as Slack does.
func (s *server) pushEvents(w http.ResponseWriter, request *http.Request) {
	conn, err := websocket.Accept(w, request, nil)
	if err != nil {
		return
	}
	defer func() { _ = conn.CloseNow() }()
	ctx, sent := request.Context(), len(s.Changes())
	gone := make(chan struct{})
	go func() {
		defer close(gone)
		for err := error(nil); err == nil; {
			_, _, err = conn.Read(ctx)
		}
	}()
	// A failed write shows as a failed read too.
	_ = wsjson.Write(ctx, conn, object{"type": "hello", "num_connections": 1, "connection_info": object{"app_id": appID}})
	for tick := time.Tick(200 * time.Millisecond); conn.Ping(ctx) == nil; {
		for _, m := range s.Changes()[sent:] {
			sent++
			for _, envelope := range s.envelopes(m) {
				_ = wsjson.Write(ctx, conn, envelope)
			}
		}
		select {
		case <-gone:
			return
		case <-tick:
		}
	}
}

func (s *server) envelopes(m livetest.Message) (envelopes []object) {
	if m.Edited || m.Deleted {
		return nil
	}
	kinds := []string{"message"}
	if strings.Contains(m.Text, "<@"+userID(livetest.SUT)+">") {
		kinds = append(kinds, "app_mention")
	}
	for _, kind := range kinds {
		event, id := s.message(m), fmt.Sprint("Ev", m.ID, kind)
		event["type"], event["channel"], event["channel_type"], event["event_ts"] = kind, accounts.Get("channelId"), "channel", event["ts"]
		if m.Thread == 0 {
			// It had no replies when it was posted.
			delete(event, "thread_ts")
		}
		envelopes = append(envelopes, object{"type": "events_api", "envelope_id": id, "payload": object{
			"type": "event_callback", "team_id": team, "api_app_id": appID, "event_id": id, "event_time": epoch, "event": event,
			"authorizations": []object{{"team_id": team, "user_id": userID(livetest.SUT), "is_bot": true}},
		}})
	}
	return envelopes
}
