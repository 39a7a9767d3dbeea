package labapi

import (
	"crypto/ed25519"
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
	"os"
	"time"
)

// Role says which program of a lab a TLS key belongs to.
type Role string

// The parties of a lab.
const (
	RoleManager  Role = "manager"
	RoleRunner   Role = "runner"
	RoleProvider Role = "provider"
	RoleCheckout Role = "checkout"
	RoleServer   Role = "server"
)

var roles = []Role{RoleManager, RoleRunner, RoleProvider, RoleCheckout, RoleKeeper, RoleServer}

// Identity is one party's private key and the public keys of its whole lab. Peers are pinned by key,
// not by name or address, because pod IPs are reused.
type Identity struct {
	Seed  []byte                     `json:"seed"`
	Peers map[Role]ed25519.PublicKey `json:"peers"`
}

// DeriveIdentity computes a party's identity from the manager's root key, so that a restarted manager
// reaches its labs without storing or reading anything for each.
func DeriveIdentity(root []byte, labUID string, role Role) (Identity, error) {
	identity := Identity{Peers: map[Role]ed25519.PublicKey{}}
	for _, party := range roles {
		seed, err := hkdf.Key(sha256.New, root, []byte(labUID), string(party), ed25519.SeedSize)
		if err != nil {
			return Identity{}, fmt.Errorf("derive the %s key: %w", party, err)
		}
		identity.Peers[party] = ed25519.NewKeyFromSeed(seed).Public().(ed25519.PublicKey)
		if party == role {
			identity.Seed = seed
		}
	}
	return identity, nil
}

// LoadIdentity reads an Identity that was saved as JSON.
func LoadIdentity(path string) (Identity, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return Identity{}, err
	}
	var identity Identity
	// The decoder's own error could quote the key.
	if json.Unmarshal(data, &identity) != nil || len(identity.Seed) != ed25519.SeedSize {
		return Identity{}, fmt.Errorf("%s is not a lab identity", path)
	}
	return identity, nil
}

// TLS returns a configuration, for a client or a server, that talks to the given party of this lab and nobody else.
func (i Identity) TLS(peer Role) (*tls.Config, error) {
	key := ed25519.NewKeyFromSeed(i.Seed)
	template := &x509.Certificate{SerialNumber: big.NewInt(1), NotAfter: time.Date(9999, 12, 31, 0, 0, 0, 0, time.UTC)}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return nil, fmt.Errorf("make the lab certificate: %w", err)
	}
	return &tls.Config{
		MinVersion:         tls.VersionTLS13,
		Certificates:       []tls.Certificate{{Certificate: [][]byte{certificate}, PrivateKey: key}},
		ClientAuth:         tls.RequireAnyClientCert,
		InsecureSkipVerify: true, //nolint:gosec // VerifyConnection pins the peer's key instead of a chain.
		VerifyConnection: func(state tls.ConnectionState) error {
			if len(state.PeerCertificates) == 0 || !i.Peers[peer].Equal(state.PeerCertificates[0].PublicKey) {
				return errors.New("the peer is not this lab's " + string(peer))
			}
			return nil
		},
	}, nil
}
