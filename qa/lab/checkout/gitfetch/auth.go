package gitfetch

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/transport"
	githttp "github.com/go-git/go-git/v5/plumbing/transport/http"
	gitssh "github.com/go-git/go-git/v5/plumbing/transport/ssh"
	"golang.org/x/crypto/ssh"

	"github.com/clawqa/clawqa/internal/redact"
)

// The keys of a Secret, as Flux names them.
const (
	keyUsername    = "username"
	keyPassword    = "password"
	keyBearerToken = "bearerToken"
	keyCA          = "ca.crt"
	keyOldCA       = "caFile"
	keyClientCert  = "tls.crt"
	keyClientKey   = "tls.key"
	keyIdentity    = "identity"
	keyKnownHosts  = "known_hosts"
)

// tokenUser goes with a token that is sent as a password.
const tokenUser = "x-access-token" //nolint:gosec // A user's name.

// authorize gives the endpoint its certificates and the redactor the secrets, and returns how to sign in, if at all.
func authorize(endpoint *transport.Endpoint, options Options, redactor *redact.Redactor) (transport.AuthMethod, error) {
	if options.SecretDir == "" {
		if endpoint.Protocol == "ssh" && !options.Local {
			return nil, fmt.Errorf("an SSH URL needs a secretRef with the keys %s and %s", keyIdentity, keyKnownHosts)
		}
		return nil, nil
	}
	secret, err := readSecret(options.SecretDir)
	redactor.Add(secret[keyPassword], secret[keyBearerToken], secret[keyIdentity], secret[keyClientKey])
	var auth transport.AuthMethod
	switch {
	case err != nil:
	case len(secret) == 0:
		err = fmt.Errorf("it does not exist, or has none of the keys %s, %s, %s, %s and %s", keyPassword, keyBearerToken, keyIdentity, keyCA, keyClientCert)
	case isHTTP(endpoint):
		auth, err = httpAuth(endpoint, secret, redactor)
	case endpoint.Protocol == "ssh":
		auth, err = sshAuth(endpoint, secret, filepath.Join(options.SecretDir, keyKnownHosts))
	}
	if err != nil {
		return nil, fmt.Errorf("the Secret %q: %w", filepath.Base(options.SecretDir), err)
	}
	return auth, nil
}

func readSecret(dir string) (map[string]string, error) {
	secret := map[string]string{}
	for _, key := range []string{keyUsername, keyPassword, keyBearerToken, keyCA, keyOldCA, keyClientCert, keyClientKey, keyIdentity, keyKnownHosts} {
		data, err := os.ReadFile(filepath.Join(dir, key))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		// A value that came from a file may have a BOM and a final line break.
		if value := strings.TrimRight(strings.TrimPrefix(string(data), "\uFEFF"), "\r\n"); value != "" {
			secret[key] = value
		}
	}
	return secret, nil
}

func httpAuth(endpoint *transport.Endpoint, secret map[string]string, redactor *redact.Redactor) (transport.AuthMethod, error) {
	endpoint.CaBundle = []byte(cmp.Or(secret[keyCA], secret[keyOldCA]))
	endpoint.ClientCert, endpoint.ClientKey = []byte(secret[keyClientCert]), []byte(secret[keyClientKey])
	username, password, token := secret[keyUsername], secret[keyPassword], secret[keyBearerToken]
	switch {
	case token != "":
		redactor.Add(base64.StdEncoding.EncodeToString([]byte(tokenUser + ":" + token)))
		return &githttp.TokenAuth{Token: token}, nil
	case username != "" && password != "":
		redactor.Add(base64.StdEncoding.EncodeToString([]byte(username + ":" + password)))
		return &githttp.BasicAuth{Username: username, Password: password}, nil
	case username != "" || password != "" || len(endpoint.CaBundle)+len(endpoint.ClientCert) == 0:
		return nil, fmt.Errorf("an HTTP URL needs the keys %s and %s, or %s", keyUsername, keyPassword, keyBearerToken)
	}
	return nil, nil
}

func sshAuth(endpoint *transport.Endpoint, secret map[string]string, knownHostsFile string) (transport.AuthMethod, error) {
	if secret[keyIdentity] == "" || secret[keyKnownHosts] == "" {
		return nil, fmt.Errorf("an SSH URL needs the keys %s and %s", keyIdentity, keyKnownHosts)
	}
	keys, err := gitssh.NewPublicKeys(cmp.Or(endpoint.User, "git"), []byte(secret[keyIdentity]), secret[keyPassword])
	if err != nil {
		return nil, fmt.Errorf("%s: %w", keyIdentity, err)
	}
	hosts, err := gitssh.NewKnownHostsDb(knownHostsFile)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", keyKnownHosts, err)
	}
	keys.HostKeyCallback = hosts.HostKeyCallback()
	// Otherwise the server may present a kind of key that known_hosts does not list.
	keys.HostKeyAlgorithms = hosts.HostKeyAlgorithms(net.JoinHostPort(endpoint.Host, strconv.Itoa(cmp.Or(endpoint.Port, gitssh.DefaultPort))))
	return timedKeys{keys}, nil
}

// timedKeys adds a limit to the dial.
type timedKeys struct{ *gitssh.PublicKeys }

func (k timedKeys) ClientConfig() (*ssh.ClientConfig, error) {
	config, err := k.PublicKeys.ClientConfig()
	if err == nil {
		config.Timeout = answerLimit
	}
	return config, err
}
