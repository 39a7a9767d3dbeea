package telegram

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/PaulSonOfLars/gotgbot/v2"

	"github.com/clawqa/clawqa/internal/testing/livetest"
)

// server is the Bot API for two bots in one group. Crabline's knows only one bot.
type server struct {
	*livetest.Room
	// deaf gets no message from another bot, and plain has no topics.
	deaf  livetest.Account
	plain bool
	// kind is the type of the chat, if not a supergroup.
	kind string

	mu        sync.Mutex
	confirmed [livetest.Stranger]int
}

var (
	accounts = livetest.Credential("telegram")
	tokens   = map[string]livetest.Account{accounts.Get("driverToken"): livetest.Driver, accounts.Get("sutToken"): livetest.SUT}
	ops      = map[string]livetest.Op{"getUpdates": livetest.Read, "sendMessage": livetest.Post, "deleteMessage": livetest.Delete}
	entity   = regexp.MustCompile(`^/\w+(@\w+)?|@\w+`)
)

func serve(room *livetest.Room) http.Handler { return &server{Room: room} }

func refusal(status int, description string, retryAfter int64) livetest.Reply {
	return livetest.Reply{Status: status, Body: gotgbot.Response{
		ErrorCode: status, Description: description, Parameters: &gotgbot.ResponseParameters{RetryAfter: retryAfter},
	}}
}

func (s *server) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	token, method, _ := strings.Cut(strings.TrimPrefix(request.URL.Path, "/bot"), "/")
	from, known := tokens[token]
	fault := s.Meet(from, ops[method])
	if !known {
		fault = livetest.Revoked
	}
	livetest.Answer(w, request, fault, func(fault livetest.Fault) livetest.Reply {
		return map[livetest.Fault]livetest.Reply{
			livetest.Revoked: refusal(http.StatusUnauthorized, livetest.RevokedWords+" "+token, 0),
			livetest.Limited: refusal(http.StatusTooManyRequests, "Too Many Requests", 1),
			livetest.Banned:  refusal(http.StatusTooManyRequests, "Too Many Requests", 3600),
			livetest.Broken:  refusal(http.StatusBadGateway, "Bad Gateway", 0),
		}[fault]
	}, func() livetest.Reply { return s.call(request, from, method) })
}

// parameters reads a form, as the driver sends, or JSON, as the Gateway does.
func parameters(request *http.Request) func(name string) string {
	if !strings.HasPrefix(request.Header.Get("Content-Type"), "application/json") {
		return request.FormValue
	}
	var fields map[string]any
	decoder := json.NewDecoder(request.Body)
	decoder.UseNumber()
	_ = decoder.Decode(&fields) // A method with no parameters has no body.
	return func(name string) string { return fmt.Sprint(cmp.Or[any](fields[name], "")) }
}

func (s *server) call(request *http.Request, from livetest.Account, method string) livetest.Reply {
	get := parameters(request)
	whole := func(name string) int {
		n, _ := strconv.Atoi(get(name))
		return n
	}
	if chat := get("chat_id"); chat != "" && chat != accounts.Get("groupId") {
		return refusal(http.StatusBadRequest, "Bad Request: chat not found", 0)
	}
	var result any = true
	switch method {
	case "getMe":
		result = user(from)
	case "getChat":
		result = s.chat()
	case "getWebhookInfo":
		result = gotgbot.WebhookInfo{}
	case "getUpdates":
		deadline := time.Now().Add(time.Duration(whole("timeout")) * time.Second)
		updates := s.updates(from, whole("offset"), cmp.Or(whole("limit"), pageSize))
		for len(updates) == 0 && time.Now().Before(deadline) && request.Context().Err() == nil {
			time.Sleep(20 * time.Millisecond)
			updates = s.updates(from, 0, pageSize)
		}
		result = updates
	case "sendMessage":
		result = s.message(s.Say(from, whole("message_thread_id"), get("text")))
	case "createForumTopic":
		result = gotgbot.ForumTopic{MessageThreadId: int64(s.Say(from, 0, "").ID), Name: get("name")}
	case "deleteMessage", "deleteForumTopic":
		if !s.Delete(cmp.Or(whole("message_id"), whole("message_thread_id"))) {
			return refusal(http.StatusBadRequest, "Bad Request: message to delete not found", 0)
		}
	case "deleteWebhook", "setMyCommands", "deleteMyCommands", "sendChatAction", "setMessageReaction":
	default:
		return refusal(http.StatusNotFound, "Not Found", 0)
	}
	return livetest.Reply{Body: map[string]any{"ok": true, "result": result}}
}

// updates forgets those before the offset for good, as Telegram does.
func (s *server) updates(to livetest.Account, offset, limit int) []gotgbot.Update {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.confirmed[to] = max(s.confirmed[to], offset)
	updates := []gotgbot.Update{}
	for i, m := range s.Changes() {
		if i+1 < s.confirmed[to] || m.From == to || m.Deleted || to == s.deaf || len(updates) == limit {
			continue
		}
		update := gotgbot.Update{UpdateId: int64(i + 1), Message: s.message(m)}
		if m.Edited {
			update.Message, update.EditedMessage = nil, update.Message
		}
		updates = append(updates, update)
	}
	return updates
}

func user(account livetest.Account) *gotgbot.User {
	name := fmt.Sprintf("qa%d_bot", account)
	return &gotgbot.User{Id: 7_000_000_000 + int64(account), IsBot: account != livetest.Stranger, FirstName: name, Username: name}
}

func (s *server) chat() gotgbot.Chat {
	return gotgbot.Chat{Id: number(accounts.Get("groupId")), Type: cmp.Or(s.kind, "supergroup"), Title: "QA", IsForum: !s.plain}
}

func (s *server) message(m livetest.Message) *gotgbot.Message {
	message := &gotgbot.Message{MessageId: int64(m.ID), From: user(m.From), Chat: s.chat(), Date: time.Now().Unix(), Text: m.Text}
	if m.Text == "" {
		message.ForumTopicCreated = &gotgbot.ForumTopicCreated{Name: "topic"}
	}
	if m.Thread != 0 {
		message.MessageThreadId, message.IsTopicMessage = int64(m.Thread), true
		message.ReplyToMessage = s.message(livetest.Message{ID: m.Thread, From: livetest.Driver})
	}
	for _, span := range entity.FindAllStringIndex(m.Text, -1) {
		kind := map[byte]string{'/': "bot_command", '@': "mention"}[m.Text[span[0]]]
		message.Entities = append(message.Entities, gotgbot.MessageEntity{Type: kind, Offset: int64(span[0]), Length: int64(span[1] - span[0])})
	}
	return message
}
