package transport

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"time"
)

// TLSLoopback is a Loopback for a client that refuses plain HTTP.
type TLSLoopback struct {
	*Loopback
	certificate []byte
}

// ServeLoopbackTLS serves until Close, with a new self-signed certificate for 127.0.0.1 and those hosts. That is not a CA,
// so a client that trusts it trusts no other server.
func ServeLoopbackTLS(ctx context.Context, handler http.Handler, hosts ...string) (*TLSLoopback, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: "clawqa lab"}, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, DNSNames: hosts,
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().AddDate(1, 0, 0), BasicConstraintsValid: true,
	}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return nil, err
	}
	config := &tls.Config{Certificates: []tls.Certificate{{Certificate: [][]byte{certificate}, PrivateKey: key}}}
	loopback, err := ServeLoopback(ctx, handler, func(listener net.Listener) net.Listener { return tls.NewListener(listener, config) })
	if err != nil {
		return nil, err
	}
	return &TLSLoopback{loopback, certificate}, nil
}

// Trust writes the certificate, which is public, into dir, and returns its path for NODE_EXTRA_CA_CERTS.
func (l *TLSLoopback) Trust(dir string) (string, error) {
	path := filepath.Join(dir, "loopback.pem")
	return path, os.WriteFile(path, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: l.certificate}), 0o600)
}
