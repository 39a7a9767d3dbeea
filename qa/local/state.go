package local

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/openclaw/backup"
)

// State writes an archive of a bot's state. It may keep files in scratch, which no lab can read.
type State func(ctx context.Context, to io.Writer, scratch string) error

// StateAt returns the state in a directory, or in an archive that `openclaw backup create` has made.
func StateAt(path string) (State, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		return func(_ context.Context, to io.Writer, _ string) error {
			archive, err := os.Open(path)
			if err != nil {
				return err
			}
			_, err = io.Copy(to, archive)
			return errors.Join(err, archive.Close())
		}, nil
	}
	if _, err := os.Stat(filepath.Join(path, openclaw.AgentsDir)); err != nil {
		return nil, fmt.Errorf("%s is not a Gateway's state directory, such as ~/.openclaw: it has no %s", path, openclaw.AgentsDir)
	}
	return func(ctx context.Context, to io.Writer, scratch string) error {
		return backup.Write(ctx, to, path, scratch)
	}, nil
}
