package checkout

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"

	"github.com/clawqa/clawqa/internal/yamldoc"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/verdict"
)

// Scenarios returns the scenario files of the checkout in dir that are at or under a path. Each is named, in messages
// and evidence, by its path in the repository. Every error is a *verdict.Failure.
func Scenarios(dir, under string) ([]catalog.File, error) {
	under = path.Join(".", path.Join("/", under))
	files, err := readScenarios(dir, under)
	switch {
	case err != nil:
		return nil, &verdict.Failure{Reason: verdict.ReasonScenarioInvalid, Message: fmt.Sprintf("read %q: %v", under, err)}
	case len(files) == 0:
		return nil, &verdict.Failure{Reason: verdict.ReasonSourceNotFound, Message: fmt.Sprintf("the commit has no .yaml or .yml file at the path %q", under)}
	}
	return files, nil
}

func readScenarios(dir, under string) ([]catalog.File, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer func() { _ = root.Close() }()
	info, err := root.Stat(under)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case !info.IsDir():
		return readOne(root, under)
	}
	tree, err := fs.Sub(root.FS(), under)
	if err != nil {
		return nil, err
	}
	files, err := catalog.ReadTree(tree)
	for i := range files {
		files[i].Origin = path.Join(under, files[i].Path)
	}
	return files, err
}

// readOne stops one byte past the limit, which is enough for the parser to refuse the file.
func readOne(root *os.Root, name string) ([]catalog.File, error) {
	file, err := root.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	data, err := io.ReadAll(io.LimitReader(file, yamldoc.MaxFileBytes+1))
	return []catalog.File{{Data: data, Origin: name}}, err
}
