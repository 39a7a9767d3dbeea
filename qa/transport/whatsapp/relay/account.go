package relay

import (
	"crypto/ecdh"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/sha512"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	mathrand "math/rand/v2"
	"strconv"
	"strings"
	"time"

	"github.com/clawqa/clawqa/qa/transport/whatsapp/archive"
	"github.com/clawqa/clawqa/qa/transport/whatsapp/relay/stanza"
)

const (
	phoneServer = "s.whatsapp.net"
	lidServer   = "lid"

	// A client sends as one device and is sent to as another, so its peer keeps one Signal session for each direction.
	// Baileys encrypts and decrypts under different locks, and a session that serves both is corrupted when sends cross.
	sendingDevice   = "1"
	receivingDevice = "0"

	signedPreKeyID = 1
	// signalKeyType goes before a public key in the Signal protocol.
	signalKeyType = 5
)

// account is one minted user. The server's mutex guards the fields from session on.
type account struct {
	name, phone, lid              string
	registration                  uint32
	noise, identity, signedPreKey *ecdh.PrivateKey
	preKeySignature               []byte
	peer                          *account
	// maxReadyDelay is the longest that its messages are held back after its client has connected.
	maxReadyDelay time.Duration

	session *session
	inbox   inbox
	// peerJID is how this account last addressed its peer, by phone or by LID. It files what it sent under that.
	peerJID string
}

// mint makes an account whose phone is in the area code 555, which no country of the +1 plan assigns.
func mint(name string, firstDigit int) (*account, error) {
	public, signer, err := ed25519.GenerateKey(rand.Reader)
	if err != nil {
		return nil, err
	}
	// Signal signs with its X25519 identity: an Ed25519 signature by the same scalar, with the key's sign in its top bit.
	scalar := sha512.Sum512(signer.Seed())
	scalar[0] &= 248
	scalar[31] = scalar[31]&127 | 64
	identity, identityErr := ecdh.X25519().NewPrivateKey(scalar[:32])
	noise, noiseErr := ecdh.X25519().GenerateKey(rand.Reader)
	preKey, preKeyErr := ecdh.X25519().GenerateKey(rand.Reader)
	if err := errors.Join(identityErr, noiseErr, preKeyErr); err != nil {
		return nil, err
	}
	signature := ed25519.Sign(signer, append([]byte{signalKeyType}, preKey.PublicKey().Bytes()...))
	signature[63] |= public[31] & 0x80
	return &account{
		name:         name,
		phone:        fmt.Sprintf("1555%d%06d", firstDigit, mathrand.N(1_000_000)),
		lid:          fmt.Sprintf("%d%013d", firstDigit, mathrand.N[int64](1e13)),
		registration: 1 + mathrand.N[uint32](16380),
		noise:        noise, identity: identity, signedPreKey: preKey, preKeySignature: signature,
	}, nil
}

func (a *account) jid() string        { return a.phone + "@" + phoneServer }
func (a *account) lidJID() string     { return a.lid + "@" + lidServer }
func (a *account) sendingJID() string { return a.phone + ":" + sendingDevice + "@" + phoneServer }
func (a *account) sendingLID() string { return a.lid + ":" + sendingDevice + "@" + lidServer }

// owns reports whether an address is that of any device of the account.
func (a *account) owns(jid string) bool {
	user, server, _ := strings.Cut(jid, "@")
	user, _, _ = strings.Cut(user, ":")
	return user == a.phone && server == phoneServer || user == a.lid && server == lidServer
}

// authArchive is what a client's auth directory holds after it was linked and has met its peer.
func (a *account) authArchive() (string, error) {
	buffer := func(data []byte) any { return map[string]any{"type": "Buffer", "data": data} }
	pair := func(key *ecdh.PrivateKey) any {
		return map[string]any{"private": buffer(key.Bytes()), "public": buffer(key.PublicKey().Bytes())}
	}
	creds, err := json.Marshal(map[string]any{
		"me":                map[string]any{"id": a.sendingJID(), "lid": a.sendingLID(), "name": a.name},
		"noiseKey":          pair(a.noise),
		"signedIdentityKey": pair(a.identity),
		"signedPreKey":      map[string]any{"keyId": signedPreKeyID, "keyPair": pair(a.signedPreKey), "signature": buffer(a.preKeySignature)},
		"registrationId":    a.registration,
		"account":           map[string]any{},
		"accountSettings":   map[string]any{"unarchiveChats": false},
		// At 0 a client holds its messages back for 20 s, waiting for its history.
		"accountSyncCounter":       1,
		"nextPreKeyId":             1,
		"firstUnuploadedPreKeyId":  1,
		"processedHistoryMessages": []any{},
	})
	if err != nil {
		return "", err
	}
	files := map[string][]byte{"creds.json": creds}
	for _, known := range []*account{a, a.peer} {
		files["lid-mapping-"+known.phone+".json"] = strconv.AppendQuote(nil, known.lid)
		files["lid-mapping-"+known.lid+"_reverse.json"] = strconv.AppendQuote(nil, known.phone)
	}
	return archive.Pack(files)
}

// keyBundle lets a peer start a Signal session. It has no one-time key, which Signal allows: none can run out, and
// an archive that is unpacked a second time still holds every key that a peer may use.
func (a *account) keyBundle() []stanza.Node {
	return []stanza.Node{
		stanza.Bytes("registration", binary.BigEndian.AppendUint32(nil, a.registration)),
		stanza.Bytes("type", []byte{signalKeyType}),
		stanza.Bytes("identity", a.identity.PublicKey().Bytes()),
		stanza.New("skey", nil,
			stanza.Bytes("id", []byte{0, 0, signedPreKeyID}),
			stanza.Bytes("value", a.signedPreKey.PublicKey().Bytes()),
			stanza.Bytes("signature", a.preKeySignature)),
	}
}
