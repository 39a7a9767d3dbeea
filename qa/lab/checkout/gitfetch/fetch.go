// Package gitfetch writes the files of one commit of a git repository to a directory. It needs no git program,
// except for a repository on this machine, and runs nothing that the repository holds.
package gitfetch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp/capability"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp/sideband"
	"github.com/go-git/go-git/v5/plumbing/transport"
	githttp "github.com/go-git/go-git/v5/plumbing/transport/http"
	"github.com/go-git/go-git/v5/storage/filesystem"

	"github.com/clawqa/clawqa/internal/redact"
	"github.com/clawqa/clawqa/internal/text"
)

const (
	maxPackBytes = 1 << 30
	// largeBytes is the size from which an object is streamed and not held in memory.
	largeBytes = 1 << 20

	fetchLimit  = 10 * time.Minute
	answerLimit = 15 * time.Second
	// A new pod's network may need a moment, as may a server that is restarting.
	connectTries = 3
	connectPause = time.Second
)

// Options say what to fetch.
type Options struct {
	URL string
	// Ref is a branch, a tag, a full ref name or a full commit id. Empty means the default branch.
	Ref string
	// SecretDir holds the credentials, one file for each key of their Secret, and is named after the Secret.
	SecretDir string
	// Local allows what belongs to this machine: a repository by its path, and the user's SSH agent and known hosts.
	Local bool
	// ResolveOnly finds the commit, downloads nothing and makes no directory.
	ResolveOnly bool
}

// Fetch makes dir, which must not exist, and returns the id of the commit whose files it holds. It needs room beside
// dir meanwhile. No error holds a credential.
func Fetch(ctx context.Context, options Options, dir string) (commit string, err error) {
	endpoint, err := parseURL(options.URL, options.Local)
	if err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, fetchLimit, fmt.Errorf("it took longer than %s", fetchLimit))
	defer cancel()
	redactor := redact.New()
	auth, err := authorize(endpoint, options, redactor)
	if err == nil {
		commit, err = fetch(ctx, endpoint, auth, options, dir)
	}
	if err != nil {
		// A server's refusal can be a whole page, and can quote the request.
		cause := text.Line(redactor.String(explain(cmp.Or(context.Cause(ctx), err), options)))
		return "", fmt.Errorf("fetch %s: %.600s", options.URL, strings.TrimRight(cause, ": "))
	}
	return commit, nil
}

func explain(err error, options Options) string {
	switch {
	case !errors.Is(err, transport.ErrAuthenticationRequired) && !errors.Is(err, transport.ErrAuthorizationFailed):
		return err.Error()
	case options.SecretDir == "":
		return "the server wants credentials, and there is no secretRef: " + err.Error()
	}
	return fmt.Sprintf("the server refused the credentials of Secret %q: %v", filepath.Base(options.SecretDir), err)
}

func fetch(ctx context.Context, endpoint *transport.Endpoint, auth transport.AuthMethod, options Options, dir string) (string, error) {
	remote, err := connect(ctx, endpoint, auth)
	for try := 1; try < connectTries && ctx.Err() == nil && isNetworkFault(err); try++ {
		time.Sleep(connectPause)
		remote, err = connect(ctx, endpoint, auth)
	}
	// GitHub and GitLab take their tokens only as a password.
	if bearer, is := auth.(*githttp.TokenAuth); is && errors.Is(err, transport.ErrAuthenticationRequired) {
		remote, err = connect(ctx, endpoint, &githttp.BasicAuth{Username: tokenUser, Password: bearer.Token})
	}
	if err != nil {
		return "", err
	}
	defer func() { _ = remote.session.Close() }()
	commit, request, err := resolve(remote.refs, options.Ref)
	if err != nil || options.ResolveOnly {
		return commit.String(), err
	}

	objects, err := os.MkdirTemp(filepath.Dir(dir), "objects-")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(objects) }()
	storage := filesystem.NewStorageWithOptions(osfs.New(objects), cache.NewObjectLRUDefault(),
		filesystem.Options{ExclusiveAccess: true, KeepDescriptors: true, LargeObjectThreshold: largeBytes})
	defer func() { _ = storage.Close() }()
	if err := download(ctx, remote.session, request, storage); err != nil {
		return "", fmt.Errorf("download commit %s: %w", commit, err)
	}
	return commit.String(), writeCommit(ctx, storage, commit, dir)
}

func isNetworkFault(err error) bool {
	_, is := errors.AsType[*net.OpError](err)
	return is
}

func download(ctx context.Context, session transport.UploadPackSession, request *packp.UploadPackRequest, storage *filesystem.Storage) error {
	response, err := session.UploadPack(ctx, request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Close() }()
	var pack io.Reader = http.MaxBytesReader(nil, response, maxPackBytes)
	if request.Capabilities.Supports(capability.Sideband64k) {
		pack = sideband.NewDemuxer(sideband.Sideband64k, pack)
	} else if request.Capabilities.Supports(capability.Sideband) {
		pack = sideband.NewDemuxer(sideband.Sideband, pack)
	}
	err = packfile.UpdateObjectStorage(storage, pack)
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return fmt.Errorf("it is past the limit of %d GiB", maxPackBytes>>30)
	}
	return err
}
