package gateway

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/openclaw/mergepatch"
	"github.com/clawqa/clawqa/qa/scenario/builtin"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
)

// The layout of the state directory.
const (
	repoDir      = "repo"
	tempRoot     = "gateway"
	configFile   = tempRoot + "/" + openclaw.ConfigFile
	stateDir     = tempRoot + "/state"
	agentsDir    = stateDir + "/agents"
	homeDir      = tempRoot + "/home"
	workspaceDir = tempRoot + "/workspace"
)

// HoldsSessions says whether a file of the state directory is where OpenClaw keeps logins. Their keys are made
// at run time, so no redactor knows them.
func HoldsSessions(name string) bool {
	return strings.HasPrefix(name, stateDir+"/credentials/") || strings.HasPrefix(filepath.Base(name), "auth-profiles.json")
}

// seed runs before any process of the lab does, so it can still trust the directory.
func seed(root string, config []byte, fillRepo func(dir string) error) error {
	if fillRepo == nil {
		fillRepo = func(dir string) error { return os.CopyFS(dir, builtin.Repo()) }
	}
	files, err := workspaceFiles()
	if err != nil {
		return err
	}
	for _, dir := range []string{tempRoot, stateDir, homeDir, workspaceDir} {
		if err := os.Mkdir(filepath.Join(root, dir), 0o700); err != nil {
			return err
		}
	}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(root, workspaceDir, name), []byte(text), 0o600); err != nil {
			return err
		}
	}
	return errors.Join(
		os.WriteFile(filepath.Join(root, configFile), config, 0o600),
		fillRepo(filepath.Join(root, repoDir)),
		// os.Root follows only relative links.
		os.Symlink("../../"+repoDir, filepath.Join(root, workspaceDir, "repo")),
	)
}

// workspaceFiles returns the files that scenarios expect the agent to have.
func workspaceFiles() (map[string]string, error) {
	text, err := fs.ReadFile(builtin.FS, "index.yaml")
	if err != nil {
		return nil, err
	}
	index, err := mergepatch.Parse(string(text))
	if err != nil {
		return nil, fmt.Errorf("read the built-in index.yaml: %w", err)
	}
	var plan, list strings.Builder
	plan.WriteString("# QA scenario plan\n\n")
	list.WriteString("scenarios:\n")
	// A built-in scenario that does not parse is no reason to refuse the user's.
	builtin, _ := catalog.Builtin().Parse()
	for _, s := range builtin {
		fmt.Fprintf(&plan, "- %s: %s\n", s.ID, s.Title)
		fmt.Fprintf(&list, "  - id: %q\n    title: %q\n    objective: %q\n", s.ID, s.Title, s.Objective)
	}
	return map[string]string{
		"IDENTITY.md":         fmt.Sprintln(objectAt(index, "pack", "agent")["identityMarkdown"]),
		"QA_KICKOFF_TASK.md":  fmt.Sprintln(objectAt(index, "pack")["kickoffTask"]),
		"QA_SCENARIO_PLAN.md": plan.String(),
		"QA_SCENARIOS.yaml":   list.String(),
	}, nil
}
