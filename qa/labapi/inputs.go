package labapi

import "strings"

// The parts of Inputs.
const (
	// InputConfig is a userconfig.Config as JSON.
	InputConfig = "config.json"
	// InputWorkspace is the directory of files for the agent's workspace.
	InputWorkspace = "workspace"
	// InputHome has a directory for the workspace of each other agent.
	InputHome = "home"
	// InputFixtures is the directory of the provider's fixture files.
	InputFixtures = "fixtures"
	// InputPlugins has a directory for each plugin, by id.
	InputPlugins = "plugins"
)

// Inputs are the files that a run took from the objects that its spec refers to, by slash-separated path.
// They hold no secret.
type Inputs map[string][]byte

// Under returns the files in a directory, by their paths inside it.
func (i Inputs) Under(dir string) Inputs {
	files := Inputs{}
	for name, data := range i {
		if rest, inside := strings.CutPrefix(name, dir+"/"); inside {
			files[rest] = data
		}
	}
	return files
}

// InWorkspace returns the part of a path among the inputs that is inside an agent's workspace.
func InWorkspace(name string) string {
	_, inside, _ := strings.Cut(strings.TrimPrefix(name, InputHome+"/"), "/")
	return inside
}
