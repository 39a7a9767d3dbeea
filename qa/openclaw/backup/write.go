package backup

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"time"

	"github.com/clawqa/clawqa/internal/pause"
	"github.com/clawqa/clawqa/internal/safefs"
)

const (
	archiveRoot = "copy"
	payload     = archiveRoot + "/payload"
	// walHeaderBytes of a write-ahead log change whenever SQLite starts it afresh.
	walHeaderBytes = 32
	copyTries      = 20
)

var sideFile = regexp.MustCompile(`-(wal|shm|journal)$`)

// Write makes an archive of a state directory on which a bot may be running. It only reads there, and takes no lock.
// Each database passes through scratch, a directory that no lab can read.
func Write(ctx context.Context, to io.Writer, dir, scratch string) error {
	// The archive goes no further than this machine.
	compressed, _ := gzip.NewWriterLevel(to, gzip.NoCompression)
	w := writer{archive: tar.NewWriter(compressed), scratch: scratch}
	listing, _ := json.Marshal(manifest{Assets: []asset{{Kind: "state", ArchivePath: payload}}}) // It holds only texts.
	if err := w.add(path.Join(archiveRoot, manifestFile), 0o600, time.Now(), int64(len(listing)), bytes.NewReader(listing)); err != nil {
		return err
	}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || ctx.Err() != nil:
		case entry.IsDir() && name != "." && isLeftOut(name, true, nil):
			return fs.SkipDir
		case entry.Type().IsRegular() && !sideFile.MatchString(name) && !leftOut.MatchString(name):
			err = w.addFile(ctx, filepath.Join(dir, name), path.Join(payload, name))
		}
		if errors.Is(err, fs.ErrNotExist) && name != "." {
			return nil // The bot has removed it since its directory was listed.
		}
		return errors.Join(context.Cause(ctx), err)
	})
	if err != nil {
		return withoutName(err)
	}
	return errors.Join(w.archive.Close(), compressed.Close())
}

type writer struct {
	archive *tar.Writer
	scratch string
}

func (w writer) add(name string, mode fs.FileMode, changed time.Time, size int64, content io.Reader) error {
	if err := w.archive.WriteHeader(&tar.Header{Name: name, Mode: int64(mode.Perm()), ModTime: changed, Size: size}); err != nil {
		return err
	}
	_, err := io.CopyN(w.archive, content, size)
	return err
}

func (w writer) addFile(ctx context.Context, source, name string) error {
	if safefs.IsDatabase(headOf(source)) {
		return w.addDatabase(ctx, source, name)
	}
	return w.addAsItIs(source, name)
}

// addAsItIs suits the files that a Gateway replaces whole, and those that it only appends to.
func (w writer) addAsItIs(source, name string) error {
	file, err := os.Open(source)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	return w.add(name, info.Mode(), info.ModTime(), info.Size(), file)
}

// addDatabase does not open it with SQLite, which would write its locks beside the original.
func (w writer) addDatabase(ctx context.Context, source, name string) error {
	kept := filepath.Join(w.scratch, "database")
	defer func() { _, _ = os.Remove(kept), os.Remove(kept+"-wal") }()
	if err := CopyDatabase(ctx, source, kept); err != nil {
		return err
	}
	return errors.Join(w.addAsItIs(kept, name), w.addAsItIs(kept+"-wal", name+"-wal"))
}

// CopyDatabase makes a whole copy of a database that may be in use, with its log beside it.
func CopyDatabase(ctx context.Context, source, target string) error {
	for try := range copyTries {
		if whole, err := copyDatabase(source, target); whole || err != nil {
			return err
		}
		if err := pause.For(ctx, time.Duration(try)*50*time.Millisecond); err != nil {
			return err
		}
	}
	return fmt.Errorf("a database changed under each of %d copies; give an archive from `openclaw backup create`", copyTries)
}

// copyDatabase copies the main file and then its log, and says whether they belong together. They do if the log was not
// started afresh meanwhile: whatever was written to the main file is then still in the log, which SQLite will replay.
// With no log, the main file must not have changed.
func copyDatabase(source, target string) (whole bool, err error) {
	mark := func() string {
		if header := headOf(source + "-wal"); len(header) == walHeaderBytes {
			return string(header)
		}
		info, err := os.Stat(source)
		if err != nil || len(bytes.Trim(headOf(source+"-journal"), "\x00")) > 0 {
			return ""
		}
		return fmt.Sprint(info.Size(), info.ModTime(), string(headOf(source)))
	}
	before := mark()
	if err := copyFile(source, target); err != nil {
		return false, err
	}
	if err = copyFile(source+"-wal", target+"-wal"); errors.Is(err, fs.ErrNotExist) {
		err = os.WriteFile(target+"-wal", nil, 0o600)
	}
	return before != "" && before == mark(), err
}

// headOf returns nothing for a file that cannot be read.
func headOf(name string) []byte {
	file, err := os.Open(name)
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	start, _ := io.ReadAll(io.LimitReader(file, walHeaderBytes))
	return start
}

func copyFile(source, target string) error {
	from, err := os.Open(source)
	if err != nil {
		return err
	}
	defer func() { _ = from.Close() }()
	to, err := os.OpenFile(target, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(to, from)
	return errors.Join(err, to.Close())
}
