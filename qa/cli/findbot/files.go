package findbot

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/clawqa/clawqa/qa/openclaw/userconfig"
	"github.com/clawqa/clawqa/qa/run/prepare"
)

// ReadConfig returns a config and what it includes, as the keys of a Secret. Like the Gateway, it includes nothing from outside its directory.
func ReadConfig(path string) (Files, error) {
	dir, name := filepath.Split(path)
	config, includes, err := userconfig.ParseLayout(name, func(file string) ([]byte, error) {
		if !fs.ValidPath(file) {
			return nil, errors.New("it is outside the config's directory")
		}
		return os.ReadFile(filepath.Join(dir, file))
	})
	if err != nil {
		return nil, err
	}
	return includes.Files(config)
}

// ReadFiles returns a tarball, or the files of a directory but for its git history.
func ReadFiles(path string) (Files, error) {
	return readWithin(path, prepare.MaxInputBytes, nil)
}

// ReadWorkspace is ReadFiles for a directory that may hold anything. To fit in room it leaves out the largest of its
// entries that no prompt is made from, and tells of each.
func ReadWorkspace(path string, room int64, tell func(string)) (Files, error) {
	return readWithin(path, room, func(entry, why string) bool {
		if userconfig.ShapesPrompt(entry) {
			return false
		}
		tell(fmt.Sprintf("%s is left out, since %s", filepath.Join(path, entry), why))
		return true
	})
}

// readWithin asks leaveOut, unless it is nil, about each entry of the directory that a lab has no place for.
func readWithin(path string, room int64, leaveOut func(entry, why string) bool) (Files, error) {
	top, err := os.Stat(path)
	if err != nil {
		return nil, err
	} else if !top.IsDir() {
		data, err := os.ReadFile(path)
		return Files{filepath.Base(path): data}, err
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return nil, err
	}
	trees, total := map[string]*tree{}, int64(0)
	for _, entry := range entries {
		if name := entry.Name(); name != prepare.RepoDir || leaveOut == nil || !leaveOut(name, "a lab has a directory of that name") {
			trees[name] = &tree{root: path, room: room}
			trees[name].add("./"+name, []fs.FileInfo{top})
			total += trees[name].size
		}
	}
	largestFirst := func(a, b string) int { return int(trees[b].size - trees[a].size) }
	files := Files{}
	for _, name := range slices.SortedStableFunc(slices.Values(slices.Sorted(maps.Keys(trees))), largestFirst) {
		one := trees[name]
		switch {
		case one.err != nil && (leaveOut == nil || !leaveOut(name, "it cannot be read")):
			return nil, one.err
		case one.err != nil, total > room && leaveOut != nil && leaveOut(name, "it is too large for a lab"):
			total -= one.size
			continue
		case one.size > room:
			return nil, fmt.Errorf("%s is past the limit of %d MiB", path, prepare.MaxInputBytes>>20)
		}
		for _, file := range one.files {
			if files[file], err = os.ReadFile(filepath.Join(path, file)); err != nil {
				return nil, err
			}
		}
	}
	if total > room {
		return nil, fmt.Errorf("%s is past the limit of %d MiB", path, prepare.MaxInputBytes>>20)
	}
	return files, nil
}

// tree lists the files below one entry of a directory, until their size is past room.
type tree struct {
	root       string
	files      []string
	size, room int64
	err        error
	inModules  bool
}

// add follows links, since skills are often in another repository. It passes over one that leads nowhere, or to a
// directory that it is in.
func (t *tree) add(name string, above []fs.FileInfo) {
	info, err := os.Stat(filepath.Join(t.root, name))
	if err != nil || strings.HasSuffix(name, "/.git") || t.size > t.room || slices.ContainsFunc(above, func(dir fs.FileInfo) bool { return os.SameFile(dir, info) }) {
		return
	}
	t.size += int64(len(name))
	if info.Mode().IsRegular() {
		t.files, t.size = append(t.files, name), t.size+info.Size()
	} else if info.IsDir() {
		t.addDir(name, append(above, info))
	}
}

// maxModulesBytes is the size up to which a package's dependencies are copied. A local lab installs larger ones anew.
const maxModulesBytes = 4 << 20

func (t *tree) addDir(name string, above []fs.FileInfo) {
	dir := filepath.Join(t.root, name)
	into := t
	if filepath.Base(dir) == userconfig.ModulesDir && !t.inModules && exists(filepath.Join(filepath.Dir(dir), userconfig.PackageFile)) {
		into = &tree{root: t.root, room: min(t.room, maxModulesBytes), inModules: true}
	}
	entries, err := os.ReadDir(dir)
	into.err = errors.Join(into.err, err)
	for _, entry := range entries {
		into.add(name+"/"+entry.Name(), above)
	}
	if into != t && into.size <= into.room {
		t.files, t.size, t.err = append(t.files, into.files...), t.size+into.size, errors.Join(t.err, into.err)
	}
}
