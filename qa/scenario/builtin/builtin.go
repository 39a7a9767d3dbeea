// Package builtin embeds the built-in scenario files and the repository that their agent explores.
package builtin

import (
	"embed"
	"io/fs"
)

// FS holds index.yaml and <theme>/*.yaml.
//
//go:embed index.yaml */*.yaml
var FS embed.FS

//go:embed testdata/repo
var fixture embed.FS

// Repo returns the tree that is a flow's repoRoot, and the workspace's repo/, when a run has no git source.
func Repo() fs.FS {
	repo, err := fs.Sub(fixture, "testdata/repo")
	if err != nil {
		panic(err) // Only a malformed path fails, and this one is a constant.
	}
	return repo
}
