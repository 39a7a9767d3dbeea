package brokertest

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"strings"
	"syscall"
)

// object is a JSON object of a request or a reply. Unlike a struct, it matches keys by their exact case.
type object map[string]any

func (o object) text(key string) string {
	text, _ := o[key].(string)
	return strings.TrimSpace(text)
}

// number returns a whole number within bounds, or the fallback for one that is absent.
func (o object) number(key string, fallback, least, most int64) (int64, bool) {
	if o[key] == nil {
		return fallback, true
	}
	number, isNumber := o[key].(float64)
	whole := int64(number)
	return whole, isNumber && float64(whole) == number && whole >= least && whole <= most
}

func refusal(code string) object {
	return object{"status": "error", "code": code, "message": "Refused: " + strings.ToLower(strings.ReplaceAll(code, "_", " "))}
}

// statusOf gives the HTTP status of the codes that do not come with 200.
var statusOf = map[string]int{
	"INVALID_JSON": 400, "INVALID_BODY": 400, "INVALID_ACTOR_ROLE": 400, "INVALID_PAYLOAD": 400,
	"AUTH_REQUIRED": 401, "AUTH_INVALID": 401, "INTERNAL_ERROR": 500,
}

type endpoint struct {
	required []string
	handle   func(b *Broker, request object, now int64) object
}

var (
	leaseFields = []string{"kind", "ownerId", "actorRole", "credentialId", "leaseToken"}
	endpoints   = map[string]endpoint{
		"acquire":       {leaseFields[:3], (*Broker).acquire},
		"payload-chunk": {leaseFields, (*Broker).chunk},
		"heartbeat":     {leaseFields, (*Broker).heartbeat},
		"release":       {leaseFields, (*Broker).release},
		"admin/add":     {[]string{"kind"}, (*Broker).add},
		"admin/remove":  {[]string{"credentialId"}, (*Broker).remove},
		"admin/list":    {nil, (*Broker).list},
	}
)

// ServeHTTP answers a request that came over a connection.
func (b *Broker) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	response, err := b.RoundTrip(request)
	if err != nil {
		panic(http.ErrAbortHandler)
	}
	defer response.Body.Close()
	w.WriteHeader(response.StatusCode)
	_, _ = io.Copy(w, response.Body)
}

// RoundTrip answers a request without a connection.
func (b *Broker) RoundTrip(request *http.Request) (*http.Response, error) {
	call, _ := strings.CutPrefix(request.URL.Path, "/qa-credentials/v1/")
	if _, known := endpoints[call]; !known || request.Method != http.MethodPost || request.Body == nil {
		return respond(http.StatusNotFound, []byte("No matching routes found")), nil
	}
	body, err := io.ReadAll(request.Body)
	if err = errors.Join(err, request.Body.Close()); err != nil {
		return nil, err
	}
	effect, status, reply := b.commit(call, request.Header.Get("Authorization"), body)
	switch effect {
	case Unreachable:
		return nil, &net.OpError{Op: "dial", Net: "tcp", Err: syscall.ECONNREFUSED}
	case DropReply:
		return nil, io.ErrUnexpectedEOF
	case Slow:
		<-request.Context().Done()
		return nil, request.Context().Err()
	case Unavailable:
		return respond(http.StatusServiceUnavailable, []byte("<h1>Service Unavailable</h1>")), nil
	case BadGateway:
		return respond(http.StatusBadGateway, []byte("<h1>Bad Gateway</h1>")), nil
	}
	data, err := json.Marshal(reply)
	return respond(status, data), err
}

func respond(status int, body []byte) *http.Response {
	return &http.Response{StatusCode: status, Header: http.Header{}, Body: io.NopCloser(bytes.NewReader(body))}
}

func (b *Broker) commit(call, authorization string, body []byte) (effect Effect, status int, reply object) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.calls[call]++
	switch effect = b.nextEffect(call); effect {
	case Unreachable, Unavailable:
		return effect, 0, nil
	case InternalError:
		reply = refusal("INTERNAL_ERROR")
		// Without the names of their fields, so that only redaction by value can hide the secrets.
		reply["message"] = "Failed for " + strings.TrimPrefix(authorization, "Bearer ") + " on " + strings.ReplaceAll(string(body), `":`, " is ")
		return effect, http.StatusInternalServerError, reply
	}
	status, reply = b.answer(call, authorization, body)
	if data, isChunk := reply["data"].(chunk); isChunk && effect == ShortChunk {
		reply["data"] = data[:len(data)-1]
	}
	return effect, status, reply
}

func (b *Broker) answer(call, authorization string, body []byte) (int, object) {
	refuse := func(code string) (int, object) { return statusOf[code], refusal(code) }
	secret, isBearer := strings.CutPrefix(authorization, "Bearer ")
	role := map[string]string{CISecret: "ci", MaintainerSecret: "maintainer"}[secret]
	isAdmin := strings.HasPrefix(call, "admin/")
	var request object
	switch {
	case !isBearer:
		return refuse("AUTH_REQUIRED")
	case role == "":
		return refuse("AUTH_INVALID")
	case json.Unmarshal(body, &request) != nil:
		return refuse("INVALID_JSON")
	}
	for _, field := range endpoints[call].required {
		if request.text(field) == "" {
			return refuse("INVALID_BODY")
		}
	}
	switch claimed := request.text("actorRole"); {
	case !isAdmin && claimed != "ci" && claimed != "maintainer":
		return refuse("INVALID_ACTOR_ROLE")
	case !isAdmin && claimed != role, isAdmin && role != "maintainer":
		return http.StatusForbidden, refusal("AUTH_ROLE_MISMATCH")
	}
	reply := endpoints[call].handle(b, request, b.now().UnixMilli())
	if reply["status"] == nil {
		reply["status"] = "ok"
	}
	return max(statusOf[reply.text("code")], http.StatusOK), reply
}
