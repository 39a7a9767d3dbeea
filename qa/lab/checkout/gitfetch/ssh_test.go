package gitfetch

import (
	"bytes"
	"crypto/ed25519"
	"encoding/pem"
	"errors"
	"io"
	"net"
	"testing"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/knownhosts"

	"github.com/clawqa/clawqa/internal/testing/gittest"
)

func newKey(t *testing.T) (ssh.Signer, string) {
	_, key, err := ed25519.GenerateKey(nil)
	must(t, err)
	signer, err := ssh.NewSignerFromKey(key)
	must(t, err)
	block, err := ssh.MarshalPrivateKey(key, "")
	must(t, err)
	return signer, string(pem.EncodeToMemory(block))
}

// serveSSH gives the holder of one key the repository's upload-pack.
func serveSSH(t *testing.T, repo *gittest.Repository, host ssh.Signer, user ssh.PublicKey) string {
	config := &ssh.ServerConfig{PublicKeyCallback: func(_ ssh.ConnMetadata, key ssh.PublicKey) (*ssh.Permissions, error) {
		if !bytes.Equal(key.Marshal(), user.Marshal()) {
			return nil, errors.New("unknown key")
		}
		return &ssh.Permissions{}, nil
	}}
	config.AddHostKey(host)
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			if _, channels, requests, err := ssh.NewServerConn(conn, config); err == nil {
				go ssh.DiscardRequests(requests)
				for opening := range channels {
					uploadPack(repo, opening)
				}
			}
		}
	}()
	return listener.Addr().String()
}

func uploadPack(repo *gittest.Repository, opening ssh.NewChannel) {
	channel, requests, err := opening.Accept()
	if err != nil {
		return
	}
	defer func() { _ = channel.Close() }()
	_ = (<-requests).Reply(true, nil)
	command := repo.Command("upload-pack", ".")
	command.Stdout = channel
	stdin, _ := command.StdinPipe()
	go func() {
		_, _ = io.Copy(stdin, channel)
		_ = stdin.Close()
	}()
	_ = command.Run()
	_, _ = channel.SendRequest("exit-status", false, make([]byte, 4))
}

func TestSSHNeedsTheRightKeysAtBothEnds(t *testing.T) {
	repo := gittest.New(t)
	first := repo.Commit(map[string]string{"version": "1"})
	second := repo.Commit(map[string]string{"version": "2"})
	host, _ := newKey(t)
	user, identity := newKey(t)
	stranger, strangerIdentity := newKey(t)
	address := serveSSH(t, repo, host, user.PublicKey())
	known := func(key ssh.Signer) string { return knownhosts.Line([]string{address}, key.PublicKey()) + "\r\n" }
	url := "ssh://git@" + address + "/project"

	right := secretDir(t, map[string]string{"identity": identity, "known_hosts": known(host)})
	_, _ = expectFetch(t, Options{URL: url, SecretDir: right}, second, "2", "")
	_, _ = expectFetch(t, Options{URL: url, SecretDir: right, Ref: first}, first, "1", "")
	_, _ = expectFetch(t, Options{URL: url}, "", "", "needs a secretRef")
	for problem, keys := range map[string]map[string]string{
		"key mismatch":                            {"identity": identity, "known_hosts": known(stranger)},
		"unable to authenticate":                  {"identity": strangerIdentity, "known_hosts": known(host)},
		"needs the keys identity and known_hosts": {"identity": identity},
		"identity: ssh: no key found":             {"identity": "not a key at all", "known_hosts": known(host)},
	} {
		_, _ = expectFetch(t, Options{URL: url, SecretDir: secretDir(t, keys)}, "", "", problem)
	}
}
