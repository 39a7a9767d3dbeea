package nodepkg

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/clawqa/clawqa/internal/filecache"
)

// inRegistry matches a version, a range, a tag or an alias, and so no URL, repository or path.
var inRegistry = regexp.MustCompile(`^(npm:(@[\w.-]+/)?[\w.-]+@)?([\w<>=~^*][\w.+<>=~^*| -]*)?$`)

// Modules returns a node_modules directory with those dependencies, each of which must come from the registry.
// Equal sets share one. No script of a package runs.
func (s Store) Modules(ctx context.Context, dependencies map[string]string) (string, error) {
	names := slices.Sorted(maps.Keys(dependencies))
	for _, name := range names {
		if wanted := dependencies[name]; !inRegistry.MatchString(wanted) || strings.HasSuffix(wanted, ".tgz") {
			return "", fmt.Errorf("%s does not come from the npm registry", name)
		}
	}
	manifest, _ := json.Marshal(map[string]any{"private": true, "dependencies": dependencies}) // It holds only texts.
	prefix := filepath.Join(s.Root, fmt.Sprintf("dependencies-%.8x", sha256.Sum256(manifest)))
	return filepath.Join(prefix, "node_modules"), filecache.BuildOnce(ctx, prefix, func(draft string) error {
		if err := errors.Join(os.MkdirAll(draft, 0o750), os.WriteFile(filepath.Join(draft, "package.json"), manifest, 0o600)); err != nil {
			return err
		}
		// A dependency from a repository would run its scripts, whatever npm is told.
		return s.install(ctx, strings.Join(names, ", "), prefix, draft, "--legacy-peer-deps", "--git=false")
	})
}

// Program returns the program that npx would run for a package. A tag is resolved each time.
func (s Store) Program(ctx context.Context, p Package) (_ string, err error) {
	if tag.MatchString(p.Version) {
		if p.Version, err = s.Resolve(ctx, p.Name, p.Version); err != nil {
			return "", err
		}
	}
	modules, err := s.Modules(ctx, map[string]string{p.Name: p.Version})
	if err != nil {
		return "", err
	}
	data, err := os.ReadFile(filepath.Join(modules, p.Name, "package.json"))
	if err != nil {
		return "", err
	}
	// A text in place of the map names one program, which is called as the package is.
	var manifest struct{ Bin map[string]string }
	_ = json.Unmarshal(data, &manifest)
	name := path.Base(p.Name)
	if len(manifest.Bin) == 1 {
		name = slices.Collect(maps.Keys(manifest.Bin))[0]
	}
	program := filepath.Join(modules, ".bin", path.Base(name))
	_, err = os.Stat(program)
	return program, err
}

var tag = regexp.MustCompile(`^[a-uw-z][a-z]+$`)
