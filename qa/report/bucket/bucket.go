// Package bucket writes artifacts to object storage. The manager never calls it: on a cluster it runs in a pod of the suite's.
package bucket

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"slices"
	"strings"

	"gocloud.dev/blob"
	_ "gocloud.dev/blob/s3blob" // Registers s3://.

	"github.com/clawqa/clawqa/qa/report/artifact"
)

// Upload writes files below an s3:// URL, with the credentials in the environment. With keep, it replaces no object.
func Upload(ctx context.Context, location string, files artifact.Files, keep bool) error {
	target, err := url.Parse(location)
	if err != nil {
		return err
	}
	// The SDK would otherwise go looking for the credentials of the machine that it runs on.
	if os.Getenv("AWS_ACCESS_KEY_ID") == "" {
		return errors.New("AWS_ACCESS_KEY_ID is not set; on a cluster it comes from artifacts.secretRef")
	}
	options := target.Query()
	if !options.Has("region") && os.Getenv("AWS_REGION") == "" {
		options.Set("region", "us-east-1")
	}
	prefix := strings.TrimPrefix(strings.Trim(target.Path, "/")+"/", "/")
	target.Path, target.RawQuery = "", options.Encode()
	bucket, err := blob.OpenBucket(ctx, target.String())
	if err != nil {
		return err
	}
	defer func() { _ = bucket.Close() }()
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if !fs.ValidPath(name) {
			return fmt.Errorf("%q is not the name of an artifact", name)
		}
		if keep {
			if exists, err := bucket.Exists(ctx, prefix+name); err != nil {
				return err
			} else if exists {
				continue
			}
		}
		if err := bucket.WriteAll(ctx, prefix+name, files[name], nil); err != nil {
			return err
		}
	}
	return nil
}
