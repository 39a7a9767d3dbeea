package catalog

import (
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/clawqa/clawqa/internal/yamldoc"
)

// Source is a set of files among which no id may repeat.
type Source struct {
	// Name stands for the source in messages, such as configMap/my-scenarios.
	Name string
	// Files are scenario files, except that index.yaml at the root defines packs. Any other index.yaml,
	// dot-names and Markdown files are ignored.
	Files []File
	// Builtin makes the baseline pack, and not every file, the source's default selection.
	Builtin bool
	// Packs are added to those of its index.
	Packs map[string][]string
	// Checkout is the tree that the source's scenarios run in, if it brings one.
	Checkout *Checkout
}

// Checkout names the files of a git repository at one ref.
type Checkout struct {
	URL string `json:"url"`
	// Ref is a commit id once a run has pinned it.
	Ref string `json:"ref,omitempty"`
	// Secret names the credentials, if the repository needs any.
	Secret string `json:"secret,omitempty"`
}

// File is one file of a source.
type File struct {
	// Path is slash-separated and relative to the source's root. It may be empty for a source of one file.
	Path string
	Data []byte
	// Origin names the file in messages. It defaults to the source's name and Path.
	Origin string
}

func (s Source) origin(file File) string { return cmp.Or(file.Origin, path.Join(s.Name, file.Path)) }

func (f File) isIndex() bool {
	return slices.Contains([]string{"index.yaml", "index.yml"}, path.Base(f.Path))
}

func (f File) ignored() bool {
	nestedIndex := f.isIndex() && strings.Contains(f.Path, "/")
	return nestedIndex || strings.HasPrefix(f.Path, ".") || strings.Contains(f.Path, "/.") || path.Ext(f.Path) == ".md"
}

func (f File) theme() string {
	if directory, _, nested := strings.Cut(f.Path, "/"); nested {
		return directory
	}
	return ""
}

// ReadPaths makes one source of files and directories. A directory gives its *.yaml and *.yml files at any depth,
// sorted by path, and is an error if it has none. A file that several paths lead to is read once.
func ReadPaths(paths ...string) (Source, error) {
	source := Source{Name: strings.Join(paths, ", ")}
	seen := map[string]bool{}
	for _, root := range paths {
		files, err := readPath(root)
		if err != nil {
			return Source{}, err
		}
		for _, file := range files {
			absolute, err := filepath.Abs(file.Origin)
			if err != nil {
				return Source{}, err
			}
			if !seen[absolute] {
				seen[absolute] = true
				source.Files = append(source.Files, file)
			}
		}
	}
	return source, nil
}

func readPath(root string) ([]File, error) {
	info, err := os.Stat(root)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		name := filepath.Base(root)
		data, err := readFile(os.DirFS(filepath.Dir(root)), name)
		if err != nil {
			return nil, fmt.Errorf("read %s: %w", root, err)
		}
		file := File{Path: name, Data: data, Origin: root}
		if file.ignored() {
			file.Path = "scenario.yaml" // A file that is asked for by name is never passed over.
		}
		return []File{file}, nil
	}
	files, err := ReadTree(os.DirFS(root))
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", root, err)
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("%s holds no .yaml or .yml file", root)
	}
	for i := range files {
		files[i].Origin = filepath.Join(root, filepath.FromSlash(files[i].Path))
	}
	return files, nil
}

// ReadTree returns a tree's *.yaml and *.yml files at any depth, sorted by path. It passes over dot-names.
func ReadTree(tree fs.FS) (files []File, err error) {
	total := 0
	err = fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		hidden := strings.HasPrefix(entry.Name(), ".")
		if hidden && entry.IsDir() {
			return fs.SkipDir
		}
		if hidden || entry.IsDir() || !slices.Contains([]string{".yaml", ".yml"}, strings.ToLower(path.Ext(name))) {
			return nil
		}
		// Opening a FIFO would wait for ever.
		if info, err := fs.Stat(tree, name); err != nil {
			return err
		} else if !info.Mode().IsRegular() {
			return fmt.Errorf("%s is not a regular file", name)
		}
		data, err := readFile(tree, name)
		if total += len(data); total > MaxTotalBytes {
			return fmt.Errorf("its YAML files are past the limit of %d MiB", MaxTotalBytes>>20)
		}
		files = append(files, File{Path: name, Data: data})
		return err
	})
	slices.SortFunc(files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	return files, err
}

// readFile stops one byte past the limit, which is enough for the parser to refuse the file.
func readFile(tree fs.FS, name string) ([]byte, error) {
	file, err := tree.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return io.ReadAll(io.LimitReader(file, yamldoc.MaxFileBytes+1))
}
