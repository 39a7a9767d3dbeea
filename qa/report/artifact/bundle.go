// Package artifact packs a run's files into bundles of bounded size, and unpacks them.
package artifact

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"unicode/utf8"
)

// maxUnpackedBytes bounds what one bundle may expand to. Anyone who can write ConfigMaps can forge one.
const maxUnpackedBytes = 64 << 20

const cutMark = "[cut: the run's artifacts reached their size limit]\n"

// ErrNoRoom means that the files that may not be cut exceed the limit.
var ErrNoRoom = errors.New("the run's artifacts reached their size limit")

// Files holds contents by relative, slash-separated name.
type Files map[string][]byte

// Pack zips both sets of files into at most limit bytes. To get there it cuts the largest of the cuttable ones,
// again and again: text loses its older half, and anything else gives way to a note. Every cut leaves a mark.
// The same files always give the same bytes.
func Pack(whole, cuttable Files, limit int) ([]byte, error) {
	cuttable = maps.Clone(cuttable)
	for {
		data, err := zipFiles(whole, cuttable)
		if err != nil || len(data) <= limit {
			return data, err
		}
		if !cutLargest(cuttable) {
			return nil, ErrNoRoom
		}
	}
}

func cutLargest(files Files) bool {
	if len(files) == 0 {
		return false
	}
	name := slices.MaxFunc(slices.Sorted(maps.Keys(files)), func(a, b string) int { return len(files[a]) - len(files[b]) })
	data := files[name]
	switch {
	case len(data) <= 2*len(cutMark):
		return false
	case utf8.Valid(data):
		_, tail, _ := bytes.Cut(data[len(data)/2:], []byte("\n"))
		files[name] = append([]byte(cutMark), tail...)
	default:
		delete(files, name)
		files[name+".cut.txt"] = []byte(cutMark)
	}
	return true
}

func zipFiles(sets ...Files) ([]byte, error) {
	var buffer bytes.Buffer
	archive := zip.NewWriter(&buffer)
	for _, files := range sets {
		for _, name := range slices.Sorted(maps.Keys(files)) {
			entry, err := archive.Create(name)
			if err == nil {
				_, err = entry.Write(files[name])
			}
			if err != nil {
				return nil, fmt.Errorf("pack %s: %w", name, err)
			}
		}
	}
	err := archive.Close()
	return buffer.Bytes(), err
}

// Unpack returns the files of a bundle.
func Unpack(data []byte) (Files, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, err
	}
	files := Files{}
	room := uint64(maxUnpackedBytes)
	for _, entry := range archive.File {
		if entry.UncompressedSize64 > room {
			return nil, fmt.Errorf("it expands to more than %d MiB", maxUnpackedBytes>>20)
		}
		room -= entry.UncompressedSize64
		reader, err := entry.Open()
		if err == nil {
			files[entry.Name], err = io.ReadAll(reader)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", entry.Name, err)
		}
	}
	return files, nil
}
