package gateway

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
)

// restoredTrees are put back as they were. The Gateway reads them anew when it needs them, or watches them.
var restoredTrees = []string{workspaceDir, repoDir, homeDir, stateDir + "/media", stateDir + "/settings/tts.json"}

func (g *Gateway) snapshotFiles(b *baseline) (err error) {
	for _, name := range restoredTrees {
		tree, err := g.files.Snapshot(name)
		if err != nil {
			return err
		}
		b.trees = append(b.trees, tree)
	}
	b.topNames, err = g.files.List(tempRoot)
	return err
}

func (g *Gateway) restoreFiles() error {
	for _, tree := range g.baseline.trees {
		changed, err := g.files.Restore(tree)
		if err != nil {
			return fmt.Errorf("restore the Gateway's files: %w", err)
		}
		for _, name := range changed {
			if strings.HasPrefix(strings.ToLower(name), path.Join(workspaceDir, "memory")) {
				return fmt.Errorf("%s has changed, and the memory index may still hold it", name)
			}
		}
	}
	return g.removeScratchFiles()
}

// removeScratchFiles removes what flows and their commands have left in their working directory.
func (g *Gateway) removeScratchFiles() error {
	names, err := g.files.List(tempRoot)
	for _, name := range names {
		if err == nil && !slices.Contains(g.baseline.topNames, name) && !matchesAny(harmlessFiles, name) {
			err = g.files.Remove(path.Join(tempRoot, name))
		}
	}
	return err
}

// removeTranscriptFiles removes what a release that keeps its sessions in files has left of those that it has forgotten.
// It makes the file of the emptied main session again with the next message.
func (g *Gateway) removeTranscriptFiles() error {
	if !g.info.Profile.Storage.SessionsInFiles {
		return nil
	}
	agents, err := g.files.List(agentsDir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, agent := range agents {
		dir := path.Join(agentsDir, agent, "sessions")
		names, _ := g.files.List(dir) // An agent that has had no session has no such directory.
		for _, name := range names {
			if strings.HasSuffix(name, ".trajectory-path.json") || strings.Contains(name, ".jsonl") {
				err = errors.Join(err, g.files.Remove(path.Join(dir, name)))
			}
		}
	}
	return err
}
