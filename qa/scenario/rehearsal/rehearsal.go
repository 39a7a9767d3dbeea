// Package rehearsal holds the script of an upgrade's rehearsal, and the pairs that are built in. Package upgrade
// carries it out.
package rehearsal

import (
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/clawqa/clawqa/qa/scenario/catalog"
)

// The ids under which a run lists its rehearsals.
const (
	ID         = "upgrade-rehearsal"
	OwnStateID = "upgrade-rehearsal-own-state"
)

// Source starts the source of each built-in pair.
const Source = "rehearsal/"

// Script is all that a lab is told about a rehearsal.
type Script struct {
	// OwnState is true if the baseline starts on a copy of the user's state.
	OwnState bool `json:"ownState,omitempty"`
	// Doctor is true if the user's rollout runs Doctor.
	Doctor bool `json:"doctor,omitempty"`
	// SuiteChannel is the channel of the suite's other labs, if it is not the rehearsal's.
	SuiteChannel string `json:"suiteChannel,omitempty"`
	// Files are the pairs, in the order of their parts before the upgrade.
	Files []File `json:"files"`
}

// File is the file of one pair.
type File struct {
	Source  string `json:"source"`
	Text    string `json:"text"`
	Builtin bool   `json:"builtin,omitempty"`
}

// Encode returns the script as the definition of a run's scenario.
func (s Script) Encode() string {
	data, _ := json.Marshal(s) // It holds only texts and flags.
	return string(data)
}

// Decode undoes Encode, and parses the pairs.
func Decode(definition string) (script Script, pairs []*catalog.Scenario, err error) {
	if err := json.Unmarshal([]byte(definition), &script); err != nil {
		return script, nil, fmt.Errorf("read the rehearsal's script: %w", err)
	}
	for _, file := range script.Files {
		pair, err := catalog.Parse(file.Source, []byte(file.Text))
		if err != nil {
			return script, nil, err
		}
		if !pair.IsPair() {
			return script, nil, fmt.Errorf("%s is not a pair", file.Source)
		}
		pair.Builtin, pairs = file.Builtin, append(pairs, pair)
	}
	return script, pairs, nil
}

//go:embed made/*.yaml own/*.yaml
var builtin embed.FS

// Made returns the pairs that give the baseline a life. The one that uses the user's plugins is left out unless there are some.
func Made(hasPlugins bool) (files []File) {
	for _, file := range filesIn("made") {
		if hasPlugins || !strings.HasSuffix(file.Source, "plugins.yaml") {
			files = append(files, file)
		}
	}
	return files
}

// Own returns the pairs that count and try what is in a user's own state.
func Own() []File { return filesIn("own") }

func filesIn(dir string) (files []File) {
	entries, _ := fs.ReadDir(builtin, dir) // They are embedded.
	for _, entry := range entries {
		text, _ := fs.ReadFile(builtin, path.Join(dir, entry.Name()))
		files = append(files, File{Source: Source + entry.Name(), Text: string(text), Builtin: true})
	}
	return files
}
