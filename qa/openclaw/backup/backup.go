// Package backup carries a copy of a real bot's state into a lab, as an archive of `openclaw backup create`.
package backup

import (
	"archive/tar"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/clawqa/clawqa/internal/safefs"
	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/openclaw/userconfig"
)

// Dir is where Unpack puts an archive's files.
const Dir = "backup"

// The limits of an archive, once it is unpacked.
const (
	MaxBytes = 64 << 30
	MaxFiles = 2_000_000
)

const manifestFile = "manifest.json"

type manifest struct {
	Assets []asset `json:"assets"`
}

type asset struct {
	Kind string `json:"kind"`
	// ArchivePath is the asset's name in the archive.
	ArchivePath string `json:"archivePath"`
}

// State is an archive that has been unpacked, without the files that hold logins.
type State struct {
	// Dir is the state directory, by its name in the directory that Unpack was given.
	Dir string
	// Config is its openclaw.json, which still has its secrets, or nil. The file is gone.
	Config   map[string]any
	Includes userconfig.Includes

	// inside are the workspaces in Dir, by their names there, and outside the others.
	inside, outside []string
}

// Unpack reads an archive into Dir. No error names a file in it, since a name may be personal.
func Unpack(ctx context.Context, archive io.Reader, into *safefs.Dir) (state State, err error) {
	if err := extract(ctx, archive, into); err != nil {
		return state, fmt.Errorf("unpack the archive: %w", withoutName(err))
	}
	if state, err = locate(into); err != nil {
		return state, err
	}
	if err := state.takeConfig(into); err != nil {
		return state, fmt.Errorf("read the archive's %s: %w", openclaw.ConfigFile, err)
	}
	for _, top := range append([]string{state.Dir}, state.outside...) {
		if err := removeLoginFiles(ctx, into, top); err != nil {
			return state, fmt.Errorf("remove the logins: %w", withoutName(err))
		}
	}
	return state, nil
}

func withoutName(err error) error {
	if named, is := errors.AsType[*fs.PathError](err); is {
		return named.Err
	}
	return err
}

// extract leaves out links, which lead to the user's machine.
func extract(ctx context.Context, compressed io.Reader, into *safefs.Dir) error {
	plain, err := gzip.NewReader(compressed)
	if err != nil {
		return fmt.Errorf("it must be a .tar.gz: %w", err)
	}
	room := int64(MaxBytes)
	for archive, count := tar.NewReader(plain), 0; ctx.Err() == nil; count++ {
		header, err := archive.Next()
		switch {
		case errors.Is(err, io.EOF):
			// Only the checksum at the very end shows that nothing was cut or changed.
			_, err = io.Copy(io.Discard, plain)
			return err
		case err != nil:
			return err
		case header.Size > room || count >= MaxFiles:
			return fmt.Errorf("it is past the limit of %d GiB or %d files", MaxBytes>>30, MaxFiles)
		case header.Typeflag != tar.TypeReg:
			continue
		case !fs.ValidPath(path.Clean(header.Name)):
			return errors.New("it has a file that would be outside its directory")
		}
		room -= header.Size
		if err := into.Stream(path.Join(Dir, header.Name), header.FileInfo(), archive); err != nil {
			return err
		}
	}
	return context.Cause(ctx)
}

func locate(files *safefs.Dir) (state State, err error) {
	var listed manifest
	roots, _ := files.List(Dir) // An empty archive has no manifest either.
	for _, root := range roots {
		if data, err := files.ReadFile(path.Join(Dir, root, manifestFile)); err == nil && json.Unmarshal(data, &listed) == nil {
			break
		}
	}
	for _, asset := range listed.Assets {
		switch dir := path.Join(Dir, path.Join("/", asset.ArchivePath)); {
		case !files.Exists(dir):
		case asset.Kind == "state":
			state.Dir = dir
		case asset.Kind == "workspace":
			state.outside = append(state.outside, dir)
		}
	}
	if state.Dir == "" {
		return state, errors.New("the archive has no " + manifestFile + " that lists a state directory: make it with `openclaw backup create`, without --only-config")
	}
	state.inside, err = files.List(state.Dir)
	state.inside = slices.DeleteFunc(state.inside, func(name string) bool { return name != "workspace" && !strings.HasPrefix(name, "workspace-") })
	return state, err
}

func (s *State) takeConfig(files *safefs.Dir) (err error) {
	if !files.Exists(path.Join(s.Dir, openclaw.ConfigFile)) {
		return nil
	}
	var read []string
	s.Config, s.Includes, err = userconfig.ParseLayout(openclaw.ConfigFile, func(name string) ([]byte, error) {
		if !fs.ValidPath(name) {
			return nil, errors.New("it is outside the state directory")
		}
		read = append(read, path.Join(s.Dir, name))
		data, err := files.ReadFile(path.Join(s.Dir, name))
		return data, withoutName(err)
	})
	for _, name := range read {
		err = errors.Join(err, files.Remove(name))
	}
	return err
}

// Workspaces returns the directory of each agent that has one. OpenClaw names them workspace-<agent>, and the default
// agent's workspace. If that is elsewhere, it is the first that the archive lists.
func (s State) Workspaces(defaultAgent string) map[string]string {
	dirs := map[string]string{}
	if len(s.outside) > 0 {
		dirs[defaultAgent] = s.outside[0]
	}
	for _, name := range s.inside {
		agent, isNamed := strings.CutPrefix(name, "workspace-")
		if !isNamed {
			agent = defaultAgent
		}
		if name != attestationsDir {
			dirs[agent] = path.Join(s.Dir, name)
		}
	}
	return dirs
}

// attestationsDir only looks like a workspace.
const attestationsDir = "workspace-attestations"
