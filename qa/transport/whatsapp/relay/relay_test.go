package relay

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"

	"github.com/coder/websocket"

	"github.com/clawqa/clawqa/qa/transport/whatsapp/relay/stanza"
)

func TestOnlyTheMintedKeyLogsIn(t *testing.T) {
	w, other := newWorld(t), must(New())
	holder := w.connect(w.sut)
	for name, claimed := range map[string]*account{
		"the Gateway's key for the driver": {phone: w.driver.phone, noise: w.sut.noise},
		"another lab's key":                {phone: w.sut.phone, noise: other.sut.noise},
		"an unknown phone":                 {phone: "15550000000", noise: w.sut.noise},
	} {
		if _, verdict := w.claim(claimed.phone, claimed.noise); verdict.Tag != "failure" || verdict.Attrs["reason"] != "401" {
			t.Errorf("%s got %v", name, verdict)
		}
	}
	stranger := w.dial()
	must(0, stranger.socket.Write(stranger.ctx, websocket.MessageBinary, []byte(prologue+"\x00\x00\x01x")))
	if _, err := stranger.readFrame(stranger.ctx, ""); err == nil {
		t.Error("a broken hello was answered")
	}
	if answer := holder.ask("get", "w:p", "ping"); answer.Attrs["type"] != "result" {
		t.Errorf("the refused logins disturbed the holder: %v", answer)
	}
	w.connect(w.sut)
	if last := holder.next(); !last.Has("conflict") {
		t.Errorf("a replaced login was told %v", last)
	}
}

func TestMessagesWaitUntilTheyAreConfirmed(t *testing.T) {
	w := newWorld(t)
	driver := w.connect(w.driver)
	driver.say(w.sut.jid(), "first", 1)
	driver.say(w.group, "second", 1)
	delivered := func(id string) bool {
		ended, cancel := context.WithCancel(t.Context())
		cancel()
		answer := httptest.NewRecorder()
		w.ServeHTTP(answer, httptest.NewRequestWithContext(ended, http.MethodGet, deliveredPath+"?id="+id, nil))
		return answer.Code == http.StatusOK
	}

	var sut *phone
	for range 2 {
		sut = w.connect(w.sut)
		if early := sut.ask("get", "w:p", "ping"); early.Tag != "iq" {
			t.Fatalf("the Gateway got %v before it listened", early)
		}
		sut.ask("get", "w:g2", "participating")
		if got := sut.next().Attrs; got["id"] != "first" || got["offline"] == "" || got["from"] != w.driver.sendingJID() || delivered("first") {
			t.Fatalf("the Gateway got %v", got)
		}
	}
	sut.send(stanza.New("receipt", stanza.Attrs{"id": "first", "to": w.driver.sendingJID()}))
	if err := w.client.WaitDelivered(sut.ctx, "first"); err != nil {
		t.Fatal(err)
	}
	if got := sut.next().Attrs; got["id"] != "second" || got["from"] != w.group || got["participant"] != w.driver.sendingJID() {
		t.Fatalf("the Gateway got %v", got)
	}
	sut.send(stanza.New("ack", stanza.Attrs{"id": "second", "class": "message", "error": "500"}))
	if end := sut.next(); !end.Has("offline") || delivered("second") || w.Stats() != (Stats{Delivered: 1, Unreadable: 1}) {
		t.Errorf("after a message that it could not read the Gateway got %v, with %+v", end, w.Stats())
	}
}

func TestWhatCannotBeDeliveredIsRefused(t *testing.T) {
	for size, room := range map[int]int{1: maxInboxMessages, 500 << 10: 16} {
		w := newWorld(t)
		driver := w.connect(w.driver)
		if ack := driver.say("15550000000@"+phoneServer, "lost", 1); ack.Attrs["error"] != "404" {
			t.Errorf("a message to nobody got %v", ack)
		}
		for i := range room + 1 {
			if refused := driver.say(w.sut.jid(), strconv.Itoa(i), size).Attrs["error"] != ""; refused != (i == room) {
				t.Fatalf("message %d of %d bytes: refused is %t", i, size, refused)
			}
		}
	}
}

func TestConnectionsCanBeCut(t *testing.T) {
	w := newWorld(t)
	w.driver.maxReadyDelay = w.sut.maxReadyDelay
	driver, sut := w.connect(w.driver), w.connect(w.sut)
	must(0, w.client.Disconnect(t.Context(), "+"+w.driver.phone))
	if node, err := driver.read(driver.ctx); err == nil || driver.ctx.Err() != nil {
		t.Errorf("the driver still reads %v, %v", node, err)
	}
	if err := w.client.Disconnect(t.Context(), "+"+w.driver.phone); err == nil || strings.Contains(err.Error(), w.driver.phone) {
		t.Errorf("a second cut gave %v", err)
	}
	if answer := sut.ask("get", "unheard-of", "thing"); answer.Child("error").Attrs["code"] != "501" {
		t.Errorf("an unknown query got %v", answer)
	}
	must(0, w.forwarder.Close())
	if node, err := sut.read(sut.ctx); err == nil || sut.ctx.Err() != nil {
		t.Errorf("after the forwarder closed the Gateway reads %v, %v", node, err)
	}
}

func (w *world) fetch(method, url string, body []byte) (int, []byte) {
	response := must(w.web.Do(must(http.NewRequestWithContext(w.t.Context(), method, url, bytes.NewReader(body))))) //nolint:bodyclose // It is closed below.
	defer response.Body.Close()
	return response.StatusCode, must(io.ReadAll(response.Body))
}

func TestTheAgentReachesNoControlRoute(t *testing.T) {
	w := newWorld(t)
	open := httptest.NewServer(w.ClientRoutes())
	defer open.Close()
	w.connect(w.driver)
	for _, base := range []string{w.url, open.URL} {
		for _, way := range []string{"", "/", "/media/..", "/media/%2e%2e", "/media/..%2f..", "/ws/chat/../..", "/mms/../.."} {
			for _, route := range []string{"GET " + credentialPath, "GET /%63ontrol%2fcredential", "POST " + disconnectPath + "?phone=" + w.driver.phone} {
				method, path, _ := strings.Cut(route, " ")
				if status, body := w.fetch(method, base+way+path, nil); status < http.StatusBadRequest {
					t.Errorf("%s %s%s gave %d: %.40s", method, way, path, status, body)
				}
			}
		}
	}
	if first := must(w.client.Credential(t.Context())); !first.Equal(must(w.Credential())) {
		t.Error("the runner got other accounts than the relay's")
	}
}

func TestMediaIsKeptUpToALimit(t *testing.T) {
	w := newWorld(t)
	grant := w.connect(w.sut).ask("set", "w:m", "media_conn").Child("media_conn")
	address := "https://" + grant.Child("host").Attrs["hostname"] + "/mms/image/hash?auth="
	if status, _ := w.fetch(http.MethodPost, address+"guess", nil); status != http.StatusUnauthorized {
		t.Errorf("an upload without a login gave %d", status)
	}
	upload := func(content []byte) string {
		var stored struct{ URL string }
		_, answer := w.fetch(http.MethodPost, address+grant.Attrs["auth"], content)
		must(0, json.Unmarshal(answer, &stored))
		return stored.URL
	}
	oldest, newer := upload([]byte("oldest")), upload([]byte("newer"))
	upload(make([]byte, maxMediaBytes-len("newer")))
	if status, _ := w.fetch(http.MethodGet, oldest, nil); status != http.StatusNotFound {
		t.Errorf("the oldest file gave %d", status)
	}
	if _, content := w.fetch(http.MethodGet, newer, nil); string(content) != "newer" {
		t.Errorf("the newer file holds %q", content)
	}
	huge, answer := httptest.NewRequest(http.MethodPost, address+grant.Attrs["auth"], nil), httptest.NewRecorder()
	huge.ContentLength = maxMediaBytes + 1
	if w.ServeHTTP(answer, huge); answer.Code != http.StatusRequestEntityTooLarge {
		t.Errorf("an upload past the limit gave %d", answer.Code)
	}
}

func TestConnectionsAndTheirBacklogsAreBounded(t *testing.T) {
	w := newWorld(t)
	for range maxSockets {
		w.dial()
	}
	if status, _ := w.fetch(http.MethodGet, w.url+socketPath, nil); status != http.StatusServiceUnavailable {
		t.Errorf("one connection too many got %d", status)
	}
	for size, room := range map[int]int{1: maxUnsent, 500 << 10: 8} {
		cut := false
		deaf := &session{unsent: make(chan []byte, maxUnsent), cut: func() { cut = true }}
		for i := range room + 1 {
			if deaf.send(stanza.Bytes("receipt", make([]byte, size))); cut != (i == room) {
				t.Fatalf("after %d stanzas of %d bytes, cut is %t", i+1, size, cut)
			}
		}
	}
}
