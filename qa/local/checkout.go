package local

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/internal/text"
	"github.com/clawqa/clawqa/qa/lab/checkout"
	"github.com/clawqa/clawqa/qa/lab/checkout/gitfetch"
	"github.com/clawqa/clawqa/qa/run/prepare"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
)

// Checkouts holds the commits of a run's git sources. It fetches each repository once. Close it when done.
type Checkouts struct {
	// SecretsDir has a directory for each Secret that a source names, with a file for each key.
	SecretsDir string
	// Progress gets a line for each fetch.
	Progress io.Writer

	root    string
	commits map[catalog.Checkout]string
	dirs    map[string]string
}

// Reader returns what prepare.Sources needs.
func (c *Checkouts) Reader(ctx context.Context) prepare.ReadGit {
	return func(source v1alpha1.GitSource) (string, []catalog.File, error) {
		repository := *prepare.CheckoutOf(&source.GitRepository)
		if c.commits[repository] == "" {
			if err := c.fetch(ctx, repository); err != nil {
				return "", nil, err
			}
		}
		commit := c.commits[repository]
		files, err := checkout.Scenarios(c.dirs[commit], source.Path)
		return commit, files, err
	}
}

func (c *Checkouts) fetch(ctx context.Context, repository catalog.Checkout) (err error) {
	options := gitfetch.Options{URL: repository.URL, Ref: repository.Ref, Local: true}
	if repository.Secret != "" {
		if c.SecretsDir == "" {
			return errors.New("a local run reads no cluster's Secret: give --git-secrets DIR, with each key in DIR/<secret>/<key>")
		}
		options.SecretDir = filepath.Join(c.SecretsDir, repository.Secret)
	}
	if c.root == "" {
		if c.root, err = os.MkdirTemp("", "clawqa-git-"); err != nil {
			return err
		}
		c.commits, c.dirs = map[catalog.Checkout]string{}, map[string]string{}
	}
	dir := filepath.Join(c.root, strconv.Itoa(len(c.commits)))
	commit, err := gitfetch.Fetch(ctx, options, dir)
	if err != nil {
		return errors.Join(err, os.RemoveAll(dir))
	}
	c.commits[repository], c.dirs[commit] = commit, dir
	_, _ = fmt.Fprintf(c.Progress, "Fetched commit %s of %s\n", commit, text.Line(repository.URL))
	return nil
}

// Dir returns the directory of a pinned checkout. For no checkout it returns "".
func (c *Checkouts) Dir(pinned *catalog.Checkout) string {
	if pinned == nil {
		return ""
	}
	return c.dirs[pinned.Ref]
}

// Close removes the checkouts.
func (c *Checkouts) Close() error { return os.RemoveAll(c.root) }
