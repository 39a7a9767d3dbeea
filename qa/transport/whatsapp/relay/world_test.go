package relay

import (
	"context"
	"crypto/ecdh"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"net/http"
	"net/http/httptest"
	"os"
	"strconv"
	"testing"
	"time"

	"github.com/coder/websocket"
	"google.golang.org/protobuf/encoding/protowire"

	"github.com/clawqa/clawqa/qa/transport/whatsapp/relay/stanza"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// world is a relay behind a forwarder, as in a lab.
type world struct {
	*Server
	t         *testing.T
	client    *Client
	forwarder *Forwarder
	// web and url are what the Gateway and its agent have.
	web *http.Client
	url string
}

func newWorld(t *testing.T) *world {
	w := &world{Server: must(New()), t: t}
	w.driver.maxReadyDelay, w.sut.maxReadyDelay = 0, time.Hour
	server := httptest.NewServer(w.Server)
	// A client with no transport of its own, as the live driver has.
	w.client = NewClient(http.DefaultClient, "ws://"+server.Listener.Addr().String()+socketPath)
	w.forwarder = must(w.client.Forward(t.Context()))
	t.Cleanup(func() { _, _ = w.forwarder.Close(), w.Close(); server.Close() })
	trusted := x509.NewCertPool()
	trusted.AppendCertsFromPEM(must(os.ReadFile(must(w.forwarder.Env(t.TempDir()))["NODE_EXTRA_CA_CERTS"])))
	w.web = &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: trusted}}}
	w.url = "https://" + w.forwarder.server.Address
	return w
}

// phone is a client that speaks the stream's protocol, and sends plain text where Baileys sends Signal's.
type phone struct {
	wire
	ctx context.Context
}

func (w *world) dial() *phone {
	ctx, cancel := context.WithTimeout(w.t.Context(), 2*time.Minute)
	w.t.Cleanup(cancel)
	socket, _, err := websocket.Dial(ctx, w.url+socketPath, &websocket.DialOptions{HTTPClient: w.web}) //nolint:bodyclose // Dial closes it.
	if err != nil {
		w.t.Fatal(err)
	}
	w.t.Cleanup(func() { _ = socket.CloseNow() })
	return &phone{wire{socket: socket}, ctx}
}

// claim logs in as a number with a key, and returns the relay's verdict.
func (w *world) claim(number string, key *ecdh.PrivateKey) (*phone, stanza.Node) {
	p, ours := w.dial(), must(ecdh.X25519().GenerateKey(rand.Reader))
	hello := message(fieldClientHello, message(fieldEphemeral, ours.PublicKey().Bytes()))
	must(0, p.socket.Write(p.ctx, websocket.MessageBinary, append(append([]byte(prologue), frameHead(len(hello))...), hello...)))
	answer := field(must(p.readFrame(p.ctx, "")), fieldServerHello)
	theirs, t := field(answer, fieldEphemeral), newTranscript([]byte(prologue))
	t.mixHash(ours.PublicKey().Bytes())
	t.mixHash(theirs)
	t.mixSecret(ours, theirs)
	t.mixSecret(ours, t.open(field(answer, fieldHelloStatic)))
	t.open(field(answer, fieldHelloPayload))
	sealedKey := t.seal(key.PublicKey().Bytes())
	t.mixSecret(key, theirs)
	login := protowire.AppendVarint(protowire.AppendTag(nil, fieldUsername, protowire.VarintType), must(strconv.ParseUint(number, 10, 64)))
	must(0, p.writeFrame(p.ctx, message(fieldClientFinish, message(fieldFinishStatic, sealedKey), message(fieldFinishPayload, t.seal(login)))))
	p.out, p.in = t.split()
	return p, p.next()
}

func (w *world) connect(as *account) *phone {
	p, verdict := w.claim(as.phone, as.noise)
	if verdict.Tag != "success" {
		w.t.Fatalf("the login got %v", verdict)
	}
	p.send(stanza.New("presence", nil))
	return p
}

func (p *phone) send(node stanza.Node) { must(0, p.write(p.ctx, stanza.Marshal(node))) }
func (p *phone) next() stanza.Node     { return must(p.read(p.ctx)) }

// ask returns the next stanza, which is the answer unless something else was waiting.
func (p *phone) ask(kind, namespace, tag string) stanza.Node {
	p.send(stanza.New("iq", stanza.Attrs{"id": "q", "type": kind, "xmlns": namespace}, stanza.New(tag, nil)))
	return p.next()
}

// say returns the ack.
func (p *phone) say(to, id string, size int) stanza.Node {
	p.send(stanza.New("message", stanza.Attrs{"id": id, "to": to}, stanza.Bytes("enc", make([]byte, size))))
	for {
		if node := p.next(); node.Tag == "ack" {
			return node
		}
	}
}
