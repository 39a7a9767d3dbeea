package gitfetch

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/protocol/packp"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp/capability"
	"github.com/go-git/go-git/v5/plumbing/transport"
	gitfile "github.com/go-git/go-git/v5/plumbing/transport/file"
	githttp "github.com/go-git/go-git/v5/plumbing/transport/http"
	gitssh "github.com/go-git/go-git/v5/plumbing/transport/ssh"
)

// parseURL never quotes the URL in an error, since one that it refuses may hold a credential.
func parseURL(url string, local bool) (*transport.Endpoint, error) {
	endpoint, err := transport.NewEndpoint(url)
	switch {
	case err != nil || url == "":
		return nil, errors.New("the git URL is malformed")
	case endpoint.Password != "" || isHTTP(endpoint) && (endpoint.User != "" || strings.ContainsAny(url, "?#")):
		return nil, errors.New("a git URL may hold no credentials and no query; put them in the Secret that secretRef names")
	case isHTTP(endpoint) || endpoint.Protocol == "ssh" || endpoint.Protocol == "file" && local:
		return endpoint, nil
	}
	return nil, errors.New("a git URL must start with https://, http:// or ssh://, or have the form user@host:path")
}

func isHTTP(endpoint *transport.Endpoint) bool {
	return endpoint.Protocol == "https" || endpoint.Protocol == "http"
}

// Azure DevOps refuses a client that lacks multi_ack. go-git leaves it out because it cannot negotiate with it, and a
// fetch into an empty store negotiates nothing.
func init() { transport.UnsupportedCapabilities = []capability.Capability{capability.ThinPack} }

// remote is a server that has listed its refs.
type remote struct {
	session transport.UploadPackSession
	refs    *packp.AdvRefs
}

// connect gives up on a server that accepts a connection and says nothing, which go-git's SSH client never does.
func connect(ctx context.Context, endpoint *transport.Endpoint, auth transport.AuthMethod) (remote, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, 4*answerLimit, fmt.Errorf("the server listed no refs within %s", 4*answerLimit))
	defer cancel()
	var opened remote
	done := make(chan error, 1)
	go func() {
		session, err := clientFor(endpoint).NewUploadPackSession(endpoint, auth)
		if err == nil {
			opened.session = session
			if opened.refs, err = session.AdvertisedReferencesContext(ctx); err != nil {
				_ = session.Close()
			}
		}
		done <- err
	}()
	select {
	case err := <-done:
		return opened, err
	case <-ctx.Done():
		return remote{}, context.Cause(ctx)
	}
}

func clientFor(endpoint *transport.Endpoint) transport.Transport {
	switch endpoint.Protocol {
	case "ssh":
		return gitssh.DefaultClient
	case "file":
		return gitfile.DefaultClient
	}
	return githttp.NewClient(&http.Client{Transport: &http.Transport{
		Proxy: http.ProxyFromEnvironment, DialContext: (&net.Dialer{Timeout: answerLimit}).DialContext, TLSHandshakeTimeout: answerLimit,
	}})
}
