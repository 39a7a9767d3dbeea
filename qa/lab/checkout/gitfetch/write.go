package gitfetch

import (
	"context"
	"errors"
	"fmt"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/object"
	"github.com/go-git/go-git/v5/plumbing/storer"

	"github.com/clawqa/clawqa/qa/lab/checkout"
)

// maxLinkBytes is Linux's limit on the target of a symbolic link.
const maxLinkBytes = 4096

// writer copies git's objects into a checkout, byte for byte: no attribute, filter or hook applies.
type writer struct {
	objects storer.EncodedObjectStorer
	tree    *checkout.Tree
}

func writeCommit(ctx context.Context, objects storer.EncodedObjectStorer, id plumbing.Hash, dir string) error {
	commit, err := object.GetCommit(objects, id)
	if errors.Is(err, plumbing.ErrObjectNotFound) {
		return fmt.Errorf("no branch or tag of the repository holds a commit %s", id)
	} else if err != nil {
		return err
	}
	tree, err := checkout.NewTree(dir)
	if err != nil {
		return err
	}
	return errors.Join(writer{objects, tree}.directory(ctx, "", commit.TreeHash), tree.Close())
}

func (w writer) directory(ctx context.Context, prefix string, id plumbing.Hash) error {
	directory, err := object.GetTree(w.objects, id)
	if err != nil {
		return err
	}
	for _, entry := range directory.Entries {
		switch name := prefix + entry.Name; entry.Mode {
		case filemode.Submodule:
			err = w.tree.Mkdir(name)
		case filemode.Dir:
			if err = w.tree.Mkdir(name); err == nil {
				err = w.directory(ctx, name+"/", entry.Hash)
			}
		default:
			err = w.file(name, entry)
		}
		if err = errors.Join(err, ctx.Err()); err != nil {
			return err
		}
	}
	return nil
}

func (w writer) file(name string, entry object.TreeEntry) error {
	blob, err := object.GetBlob(w.objects, entry.Hash)
	if err != nil {
		return fmt.Errorf("%.200q: %w", name, err)
	}
	if entry.Mode == filemode.Symlink {
		if blob.Size > maxLinkBytes {
			return fmt.Errorf("the target of the link %.200q is too long", name)
		}
		target, err := object.NewFile(name, entry.Mode, blob).Contents()
		if err != nil {
			return err
		}
		return w.tree.Symlink(name, target)
	}
	content, err := blob.Reader()
	if err != nil {
		return err
	}
	return errors.Join(w.tree.Create(name, entry.Mode == filemode.Executable, blob.Size, content), content.Close())
}
