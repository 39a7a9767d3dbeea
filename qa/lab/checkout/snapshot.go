package checkout

import (
	"archive/tar"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
)

// Pack writes the checkout in dir as a tar stream.
func Pack(dir string, to io.Writer) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	archive := tar.NewWriter(to)
	if err := archive.AddFS(root.FS()); err != nil {
		return err
	}
	return archive.Close()
}

// Unpack makes dir from what Pack wrote.
func Unpack(from io.Reader, dir string) error {
	tree, err := NewTree(dir)
	if err != nil {
		return err
	}
	defer func() { _ = tree.Close() }()
	for archive := tar.NewReader(from); ; {
		header, err := archive.Next()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
		case header.Typeflag == tar.TypeDir:
			err = tree.Mkdir(strings.TrimSuffix(header.Name, "/"))
		case header.Typeflag == tar.TypeSymlink:
			err = tree.Symlink(header.Name, header.Linkname)
		case header.Typeflag == tar.TypeReg:
			err = tree.Create(header.Name, header.Mode&0o100 != 0, header.Size, archive)
		default:
			err = fmt.Errorf("%.200q is not a file, a directory or a symbolic link", header.Name)
		}
		if err != nil {
			return fmt.Errorf("unpack the checkout: %w", err)
		}
	}
}
