package discord

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/clawqa/clawqa/internal/testing/livetest"
)

type object = map[string]any

// server is the part of the REST API that the driver uses, with the faults that Crabline's cannot make.
type server struct {
	*livetest.Room
	// noHistory is a driver that may not read the history, to which Discord shows an empty channel.
	noHistory bool
}

// firstID is the channel's id. A message's is that plus its number.
const firstID = 200000000000000002

var (
	accounts = livetest.Credential("discord")
	tokens   = map[string]livetest.Account{"Bot " + accounts.Get("driverBotToken"): livetest.Driver, "Bot " + accounts.Get("sutBotToken"): livetest.SUT}
)

func serve(room *livetest.Room) http.Handler { return server{Room: room}.routes() }

func snowflake(id int) string { return strconv.Itoa(firstID + id) }

func number(snowflake string) int {
	id, _ := strconv.Atoi(snowflake)
	return id - firstID
}

func user(account livetest.Account) object { return object{"id": fmt.Sprintf("1%017d", account)} }

func (s server) routes() http.Handler {
	mux := http.NewServeMux()
	route := func(method, path string, op livetest.Op, serve func(*http.Request, livetest.Account) any) {
		mux.HandleFunc(method+" /api/v10"+path, func(w http.ResponseWriter, request *http.Request) {
			token := request.Header.Get("Authorization")
			livetest.Answer(w, request, s.Meet(tokens[token], op), func(fault livetest.Fault) livetest.Reply {
				return map[livetest.Fault]livetest.Reply{
					livetest.Revoked: {Status: http.StatusUnauthorized, Body: object{"message": livetest.RevokedWords + " " + token}},
					livetest.Limited: {Status: http.StatusTooManyRequests, Body: object{"retry_after": 0.01}},
					livetest.Banned:  {Status: http.StatusTooManyRequests, Body: object{"retry_after": 3600}},
					livetest.Broken:  {Status: http.StatusBadGateway},
				}[fault]
			}, func() livetest.Reply {
				if body := serve(request, tokens[token]); body != nil {
					return livetest.Reply{Body: body}
				}
				return livetest.Reply{Status: http.StatusNotFound, Body: object{"code": 10008, "message": "Unknown Message"}}
			})
		})
	}
	route("GET", "/users/@me", livetest.Other, func(_ *http.Request, from livetest.Account) any { return user(from) })
	route("GET", "/channels/{chat}", livetest.Other, func(*http.Request, livetest.Account) any { return s.channel(0) })
	route("PATCH", "/channels/{chat}", livetest.Other, func(*http.Request, livetest.Account) any { return object{} })
	route("GET", "/channels/{chat}/messages", livetest.Read, s.list)
	route("POST", "/channels/{chat}/messages", livetest.Post, func(request *http.Request, from livetest.Account) any {
		var body struct{ Content string }
		if json.NewDecoder(request.Body).Decode(&body) != nil {
			return nil
		}
		return object{"id": snowflake(s.Say(from, number(request.PathValue("chat")), body.Content).ID)}
	})
	route("POST", "/channels/{chat}/messages/{id}/threads", livetest.Other, func(request *http.Request, _ livetest.Account) any {
		return s.channel(number(request.PathValue("id")))
	})
	route("DELETE", "/channels/{chat}/messages/{id}", livetest.Delete, func(request *http.Request, _ livetest.Account) any {
		id := number(request.PathValue("id"))
		if !slices.ContainsFunc(s.In(number(request.PathValue("chat"))), func(m livetest.Message) bool { return m.ID == id }) {
			return nil
		}
		return s.Delete(id)
	})
	return mux
}

func (s server) channel(id int) object {
	channel, messages := object{"id": snowflake(id), "guild_id": accounts.Get("guildId")}, s.In(id)
	if len(messages) > 0 {
		channel["message_count"], channel["last_message_id"] = len(messages), snowflake(messages[len(messages)-1].ID)
	}
	return channel
}

// list gives the messages that come first after an id, newest first.
func (s server) list(request *http.Request, _ livetest.Account) any {
	chat, after := number(request.PathValue("chat")), number(request.FormValue("after"))
	limit, _ := strconv.Atoi(request.FormValue("limit"))
	messages := s.Undeleted(func(m livetest.Message) bool { return m.Thread == chat && m.ID > after && !s.noHistory })
	page := []object{}
	for _, m := range slices.Backward(messages[:min(limit, 100, len(messages))]) {
		message := object{"id": snowflake(m.ID), "author": user(m.From), "content": m.Text}
		if strings.Contains(m.Text, "card") {
			message["components"] = []object{{"type": 17}}
		}
		if len(s.In(m.ID)) > 0 {
			message["thread"] = s.channel(m.ID)
		}
		page = append(page, message)
	}
	return page
}
