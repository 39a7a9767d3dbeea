// Package relay stands in for WhatsApp's servers. Two Baileys clients log in with accounts that it mints, and talk to
// each other through it, directly and in one group. It routes their ciphertext and never reads it.
package relay

import (
	"context"
	"crypto/ecdh"
	"crypto/rand"
	"errors"
	"fmt"
	mathrand "math/rand/v2"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/clawqa/clawqa/internal/wakeup"
)

// The routes of WhatsApp's clients. All others are the runner's.
const (
	socketPath    = "/ws/chat"
	downloadPath  = "/media/"
	socketRoute   = "GET " + socketPath
	uploadRoute   = "POST /mms/{kind}/{hash}"
	downloadRoute = "GET " + downloadPath + "{name}"
)

// Server is one lab's WhatsApp. It gives its accounts' keys to whoever asks, so only the runner may reach it;
// clients come through a Forwarder, or to ClientRoutes.
type Server struct {
	http.Handler

	life        context.Context
	stop        context.CancelFunc
	started     time.Time
	key         *ecdh.PrivateKey
	driver, sut *account
	group       string
	media       mediaStore
	sockets     atomic.Int32

	mu    sync.Mutex
	stats Stats
	// delivered holds the ids of the last messages that were decrypted. delivery announces each.
	delivered []string
	delivery  wakeup.Signal
}

// Stats counts what became of the messages.
type Stats struct {
	// Delivered messages were decrypted by their recipient.
	Delivered int
	// Unreadable ones were refused by it, whether or not they were sent again.
	Unreadable int
}

// New mints two accounts and a group of both.
func New() (*Server, error) {
	driver, driverErr := mint("QA Driver", 2)
	sut, sutErr := mint("QA Gateway", 3)
	key, keyErr := ecdh.X25519().GenerateKey(rand.Reader)
	if err := errors.Join(driverErr, sutErr, keyErr); err != nil {
		return nil, fmt.Errorf("mint the relay's keys: %w", err)
	}
	driver.peer, sut.peer = sut, driver
	sut.maxReadyDelay = 20 * time.Second
	s := &Server{
		started: time.Now(), key: key, driver: driver, sut: sut,
		group: fmt.Sprintf("120363%012d@g.us", mathrand.N[int64](1e12)),
		media: mediaStore{token: rand.Text()},
	}
	s.life, s.stop = context.WithCancel(context.Background())
	routes := http.NewServeMux()
	routes.Handle("/", s.ClientRoutes())
	routes.HandleFunc("GET "+credentialPath, s.serveCredential)
	routes.HandleFunc("GET "+deliveredPath, s.serveDelivered)
	routes.HandleFunc("POST "+disconnectPath, s.serveDisconnect)
	s.Handler = routes
	return s, nil
}

// ClientRoutes serves the socket and media alone, as WhatsApp does. Anyone may reach it.
func (s *Server) ClientRoutes() http.Handler {
	routes := http.NewServeMux()
	routes.HandleFunc(socketRoute, s.serveSocket)
	routes.HandleFunc(uploadRoute, s.media.upload)
	routes.HandleFunc(downloadRoute, s.media.download)
	return routes
}

// Stats returns the counts so far.
func (s *Server) Stats() Stats {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.stats
}

// Close cuts every client off.
func (s *Server) Close() error {
	s.stop()
	return nil
}

func (s *Server) find(jid string) *account {
	for _, candidate := range []*account{s.driver, s.sut} {
		if candidate.owns(jid) {
			return candidate
		}
	}
	return nil
}
