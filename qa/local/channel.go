package local

import (
	"context"
	"io"
	"net/url"
	"path/filepath"
	"syscall"

	"github.com/clawqa/clawqa/internal/filecache"
)

// HoldChannel locks a channel against other runs that use the same cache, until the result is closed. It calls waiting
// if it has to wait.
func (i *Install) HoldChannel(ctx context.Context, channel string, waiting func()) (io.Closer, error) {
	name := filepath.Join(i.Cache, "channels", url.PathEscape(channel)+".lock")
	return filecache.LockOrWait(ctx, name, syscall.LOCK_EX, waiting)
}
