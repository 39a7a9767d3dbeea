package local

import (
	"context"
	"io"
	"net/url"
	"path/filepath"
	"syscall"

	"github.com/clawqa/clawqa/internal/filecache"
)

// HoldChannel keeps the other runs that share the cache off a channel until the result is closed.
// It calls waiting if one of them has the channel now.
func (i *Install) HoldChannel(ctx context.Context, channel string, waiting func()) (io.Closer, error) {
	name := filepath.Join(i.Cache, "channels", url.PathEscape(channel)+".lock")
	return filecache.LockOrWait(ctx, name, syscall.LOCK_EX, waiting)
}
