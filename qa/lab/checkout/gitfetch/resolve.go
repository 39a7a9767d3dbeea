package gitfetch

import (
	"errors"
	"fmt"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp/capability"

	"github.com/clawqa/clawqa/internal/spelling"
)

// resolve returns the commit that a ref names, and the smallest request for it that the server takes.
func resolve(refs *packp.AdvRefs, ref string) (plumbing.Hash, *packp.UploadPackRequest, error) {
	commit, err := commitOf(refs, ref)
	if err != nil {
		return commit, nil, err
	}
	request := packp.NewUploadPackRequestFromCapabilities(refs.Capabilities)
	want, allowed := wantFor(refs, commit)
	if !allowed {
		// The commit is no ref's tip, as when its branch has moved on since the run pinned it. It is in their history.
		for name, hash := range refs.References {
			if name := plumbing.ReferenceName(name); name.IsBranch() || name.IsTag() {
				request.Wants = append(request.Wants, hash)
			}
		}
		return commit, request, nil
	}
	request.Wants = []plumbing.Hash{want}
	if refs.Capabilities.Supports(capability.Shallow) {
		request.Depth = packp.DepthCommits(1)
		err = request.Capabilities.Set(capability.Shallow)
	}
	return commit, request, err
}

func commitOf(refs *packp.AdvRefs, ref string) (plumbing.Hash, error) {
	switch {
	case plumbing.IsHash(ref):
		return plumbing.NewHash(ref), nil
	case (ref == "" || ref == "HEAD") && refs.Head == nil:
		return plumbing.ZeroHash, errors.New("the repository has no default branch; give a ref")
	case ref == "" || ref == "HEAD":
		return *refs.Head, nil
	}
	var found []string
	for _, name := range []string{ref, "refs/heads/" + ref, "refs/tags/" + ref} {
		if _, exists := refs.References[name]; exists {
			found = append(found, name)
		}
	}
	switch len(found) {
	case 0:
		return plumbing.ZeroHash, fmt.Errorf("the ref %q is no branch, tag or full commit id of the repository%s", ref, spelling.Hint(ref, shortNames(refs)))
	case 1:
		return peeled(refs, found[0]), nil
	}
	return plumbing.ZeroHash, fmt.Errorf("the ref %q is ambiguous; write %s", ref, strings.Join(found, " or "))
}

// peeled looks through an annotated tag to its commit.
func peeled(refs *packp.AdvRefs, name string) plumbing.Hash {
	if commit, annotated := refs.Peeled[name]; annotated {
		return commit
	}
	return refs.References[name]
}

// wantFor returns the object to ask for in order to get a commit, and whether the server hands that out on its own.
func wantFor(refs *packp.AdvRefs, commit plumbing.Hash) (plumbing.Hash, bool) {
	for name, hash := range refs.References {
		if peeled(refs, name) == commit {
			return hash, true
		}
	}
	return commit, refs.Head != nil && *refs.Head == commit || refs.Capabilities.Supports(capability.AllowReachableSHA1InWant)
}

func shortNames(refs *packp.AdvRefs) (names []string) {
	for name := range refs.References {
		if name := plumbing.ReferenceName(name); name.IsBranch() || name.IsTag() {
			names = append(names, name.Short())
		}
	}
	return names
}
