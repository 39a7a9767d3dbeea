package prepare

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/clawqa/clawqa/qa/labapi"
)

// MaxInputBytes bounds the files that one Gateway is given.
const MaxInputBytes = 16 << 20

var errTooBig = fmt.Errorf("the files are past the limit of %d MiB", MaxInputBytes>>20)

// treeOf turns the keys of an object into files.
func treeOf(keys map[string][]byte) (labapi.Inputs, error) {
	files, room := labapi.Inputs{}, int64(MaxInputBytes)
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		name := key
		// Only the files of a local run have slashes, and their names are as they should be.
		if !strings.Contains(key, "/") {
			name = strings.ReplaceAll(key, KeySeparator, "/")
		}
		if !strings.HasSuffix(key, ".tgz") && !strings.HasSuffix(key, ".tar.gz") || strings.Contains(key, "/") {
			files[path.Clean(name)] = keys[key]
		} else if err := unpack(files, keys[key], &room); err != nil {
			return nil, fmt.Errorf("%s: %w", key, err)
		}
	}
	for name := range files {
		if !fs.ValidPath(name) || name == "." {
			return nil, fmt.Errorf("the file %q would be outside its directory", name)
		}
	}
	return files, nil
}

func unpack(files labapi.Inputs, data []byte, room *int64) error {
	plain, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return err
	}
	// The limit covers headers too, so that a million empty files count.
	limited := &io.LimitedReader{R: plain, N: *room}
	defer func() { *room = limited.N }()
	for archive := tar.NewReader(limited); ; {
		header, err := archive.Next()
		if err == nil && header.Size > limited.N {
			return errTooBig
		}
		if err == nil && header.Typeflag == tar.TypeReg {
			files[path.Clean(header.Name)], err = io.ReadAll(archive)
		}
		switch {
		case limited.N == 0:
			return errTooBig
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case !slices.Contains([]byte{tar.TypeReg, tar.TypeDir, tar.TypeXGlobalHeader}, header.Typeflag):
			return fmt.Errorf("%q is not a regular file; pack with tar --dereference", header.Name)
		}
	}
}

// checkTree refuses files that cannot all be written.
func checkTree(files labapi.Inputs) error {
	size := 0
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if size += len(name) + len(files[name]); size > MaxInputBytes {
			return errTooBig
		}
		for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
			if _, clash := files[dir]; clash {
				return fmt.Errorf("%s is both a file and a directory", dir)
			}
		}
	}
	return nil
}
