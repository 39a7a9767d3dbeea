package flow

import (
	"cmp"
	"crypto/rand"
	"errors"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dop251/goja"
	"github.com/dop251/goja_nodejs/buffer"

	"github.com/clawqa/clawqa/qa/flow/script"
)

var fileHelpers = []helper{
	{name: "readFile", signature: "(path, encoding?)", fn: (*session).readFile, doc: "A Buffer, or with an encoding a string."},
	{name: "writeFile", signature: "(path, data, encoding?)", fn: writer(os.O_TRUNC), doc: "Writes a string or a Buffer."},
	{name: "appendFile", signature: "(path, data, encoding?)", fn: writer(os.O_APPEND), doc: "Adds to a file."},
	{name: "copyFile", signature: "(from, to)", fn: (*session).copyFile, doc: "Copies a file."},
	{name: "readdir", signature: "(path, options)", fn: (*session).readDir, doc: "Sorted names, or with `withFileTypes` entries."},
	{name: "mkdir", signature: "(path, options)", fn: (*session).mkdir, doc: "Makes a directory."},
	{name: "mkdtemp", signature: "(prefix)", fn: (*session).mkdtemp, doc: "Makes a directory with a random suffix and returns its path."},
	{name: "rm", signature: "(path, options)", fn: (*session).remove, doc: "Removes a file or a tree."},
	{name: "unlink", signature: "(path)", doc: "Removes a file.", fn: func(s *session, path string) error { return s.remove(path, removeOptions{}) }},
	{name: "rename", signature: "(from, to)", doc: "Moves a file.", fn: func(s *session, from, to string) error {
		return nodeError("rename", from, s.files.Rename(s.resolve(from), s.resolve(to)))
	}},
	{name: "stat", signature: "(path)", fn: (*session).stat, doc: "`size`, `mode`, `mtimeMs`, `isFile()`, `isDirectory()` and `isSymbolicLink()`."},
	{name: "lstat", signature: "(path)", doc: "As `fs.stat`, for a symlink itself.", fn: func(s *session, path string) (script.Builder, error) {
		info, err := s.files.Lstat(s.resolve(path))
		return s.stats(info), nodeError("lstat", path, err)
	}},
	{name: "access", signature: "(path)", check: true, doc: "Fails unless the path exists.", fn: func(s *session, path string) error {
		_, err := s.stat(path)
		return err
	}},
	{name: "symlink", signature: "(target, path)", doc: "Makes a symlink.", fn: func(s *session, target, path string) error {
		return writeError("symlink", path, s.files.Symlink(target, s.resolve(path)))
	}},
	{name: "readlink", signature: "(path)", doc: "A symlink's target.", fn: func(s *session, path string) (string, error) {
		target, err := s.files.Readlink(s.resolve(path))
		return target, nodeError("readlink", path, err)
	}},
	{name: "chmod", signature: "(path, mode)", doc: "Sets permissions.", fn: func(s *session, path string, mode *fs.FileMode) error {
		if mode == nil {
			return mistake("fs.chmod needs a mode")
		}
		return nodeError("chmod", path, s.files.Chmod(s.resolve(path), mode.Perm()))
	}},
	{name: "utimes", signature: "(path, atime, mtime)", doc: "Sets times, given as Dates or seconds.",
		fn: func(s *session, path string, accessed, modified fileTime) error {
			if time.Time(accessed).IsZero() || time.Time(modified).IsZero() {
				return mistake("fs.utimes needs two times")
			}
			return nodeError("utime", path, s.files.Chtimes(s.resolve(path), time.Time(accessed), time.Time(modified)))
		}},
}

func init() {
	register("Files", helper{name: "fs", value: func(s *session) any { return s.loop.VM.NewObject() },
		doc: "Node's `fs/promises`, confined to the Gateway's state, the checkout and the output directory. It opens " +
			"only regular files of up to 32 MiB, and follows no symlink out of those directories but the workspace's `repo`."})
	for _, h := range fileHelpers {
		h.name, h.promised = "fs."+h.name, true
		register("Files", h)
	}
}

// resolve makes a path absolute. Flows run as if in the checkout.
func (s *session) resolve(path string) string {
	// An empty path stays so, and is refused: it is usually an unset variable.
	if path != "" && !filepath.IsAbs(path) {
		path = filepath.Join(cmp.Or(s.Dirs.Repo, s.Gateway.Info().TempRoot), path)
	}
	s.noteRepoPath(path)
	return path
}

// fileOptions is Node's "an encoding, or a map".
type fileOptions struct {
	encoding, flag string
	mode           fs.FileMode
}

// DecodeValue implements script.Decoder.
func (o *fileOptions) DecodeValue(loop *script.Loop, value goja.Value) {
	var options struct {
		Encoding string      `json:"encoding"`
		Flag     string      `json:"flag"`
		Mode     fs.FileMode `json:"mode"`
	}
	if goja.IsString(value) {
		options.Encoding = value.String()
	} else if err := loop.Decode(value, &options); err != nil {
		loop.Throw(err)
	}
	*o = fileOptions{strings.ToLower(options.Encoding), options.Flag, options.Mode.Perm()}
}

type fileTime time.Time

// DecodeValue implements script.Decoder.
func (t *fileTime) DecodeValue(_ *script.Loop, value goja.Value) {
	ms := value.ToFloat()
	if goja.IsNumber(value) {
		ms *= 1000
	}
	if !math.IsNaN(ms) {
		*t = fileTime(time.UnixMilli(int64(ms)))
	}
}

// content is bytes as a Buffer, or as a string if there is an encoding.
func (s *session) content(data []byte, encoding string) script.Builder {
	return build(func() goja.Value {
		if encoding == "" || encoding == "buffer" {
			return s.loop.Encode(script.Bytes(data))
		}
		return buffer.EncodeBytes(s.loop.VM, data, s.loop.VM.ToValue(encoding))
	})
}

func (s *session) readFile(path string, options fileOptions) (script.Builder, error) {
	data, err := s.files.ReadFile(s.resolve(path))
	return s.content(data, options.encoding), nodeError("open", path, err)
}

func writer(flag int) func(*session, string, script.Bytes, fileOptions) error {
	return func(s *session, path string, data script.Bytes, options fileOptions) error {
		if data == nil {
			return mistake("there is no data to write to %s", path)
		}
		if !slices.Contains([]string{"", "utf8", "utf-8", "base64", "hex"}, options.encoding) {
			return mistake("cannot write %s as %q: use utf8, base64 or hex", path, options.encoding)
		}
		if !slices.Contains([]string{"", "w", "wx", "a", "ax"}, strings.TrimSuffix(options.flag, "+")) {
			return mistake("cannot write %s with the flag %q: use w, wx, a or ax", path, options.flag)
		}
		if options.encoding == "base64" || options.encoding == "hex" {
			data = buffer.StringCodecByName(options.encoding).Decode(string(data))
		}
		flag := flag
		if strings.Contains(options.flag, "a") {
			flag = os.O_APPEND
		}
		if strings.Contains(options.flag, "x") {
			flag |= os.O_EXCL
		}
		s.noteWritten(s.resolve(path))
		return writeError("open", path, s.files.WriteFile(s.resolve(path), data, flag, cmp.Or(options.mode, 0o644)))
	}
}

func (s *session) copyFile(from, to string) error {
	data, err := s.files.ReadFile(s.resolve(from))
	if err != nil {
		return nodeError("copyfile", from, err)
	}
	return writeError("copyfile", to, s.files.WriteFile(s.resolve(to), data, os.O_TRUNC, 0o644))
}

type readDirOptions struct {
	WithFileTypes bool `json:"withFileTypes"`
	Recursive     bool `json:"recursive"`
}

func (s *session) readDir(path string, options readDirOptions) (script.Builder, error) {
	type found struct {
		parent string
		entry  fs.DirEntry
	}
	var all []found
	for queue := []string{"."}; len(queue) > 0; queue = queue[1:] {
		entries, err := s.files.ReadDir(filepath.Join(s.resolve(path), queue[0]))
		if err != nil {
			return nil, nodeError("scandir", path, err)
		}
		for _, entry := range entries {
			all = append(all, found{queue[0], entry})
			if options.Recursive && entry.IsDir() {
				queue = append(queue, filepath.Join(queue[0], entry.Name()))
			}
		}
	}
	return build(func() goja.Value {
		items := make([]any, len(all))
		for i, f := range all {
			items[i] = filepath.Join(f.parent, f.entry.Name())
			if options.WithFileTypes {
				items[i] = s.withKind(f.entry.Type(), params{"name": f.entry.Name(), "parentPath": filepath.Join(path, f.parent)})
			}
		}
		return s.loop.VM.NewArray(items...)
	}), nil
}

func (s *session) withKind(mode fs.FileMode, members map[string]any) goja.Value {
	members["isFile"], members["isDirectory"] = mode.IsRegular, mode.IsDir
	members["isSymbolicLink"] = func() bool { return mode&fs.ModeSymlink != 0 }
	return s.object(members)
}

func (s *session) stat(path string) (script.Builder, error) {
	info, err := s.files.Stat(s.resolve(path))
	return s.stats(info), nodeError("stat", path, err)
}

func (s *session) stats(info fs.FileInfo) script.Builder {
	return build(func() goja.Value {
		return s.withKind(info.Mode(), params{"size": info.Size(), "mode": info.Mode().Perm(), "mtimeMs": info.ModTime().UnixMilli()})
	})
}

type mkdirOptions struct {
	Recursive bool        `json:"recursive"`
	Mode      fs.FileMode `json:"mode"`
}

func (s *session) mkdir(path string, options mkdirOptions) error {
	return writeError("mkdir", path, s.files.Mkdir(s.resolve(path), options.Recursive, cmp.Or(options.Mode.Perm(), 0o755)))
}

func (s *session) mkdtemp(prefix required) (string, error) {
	path := string(prefix) + rand.Text()[:6]
	return path, s.mkdir(path, mkdirOptions{Mode: 0o700})
}

type removeOptions struct {
	Recursive bool `json:"recursive"`
	Force     bool `json:"force"`
}

func (s *session) remove(path string, options removeOptions) error {
	err := s.files.Remove(s.resolve(path), options.Recursive)
	if options.Force && errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return nodeError("rm", path, err)
}

func (s *session) writeText(path, text string) error {
	return writeError("open", path, s.files.WriteFile(path, []byte(text), os.O_TRUNC, 0o644))
}
