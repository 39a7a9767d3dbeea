// Package bucket writes artifacts to object storage, and reads a bot's backup from it.
// The manager never calls it: on a cluster it runs in a pod of the suite's.
package bucket

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"net/http"
	"net/url"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"

	"github.com/clawqa/clawqa/internal/redact"
	"github.com/clawqa/clawqa/qa/report/artifact"
)

// Upload writes files below an s3:// URL, with the keys in the environment. Its error masks them, since a server's
// refusal may quote one.
func Upload(ctx context.Context, location string, asked artifact.Upload) error {
	return masked(upload(ctx, location, asked))
}

// Download copies the object at an s3:// URL, with the keys that Upload uses and masks.
func Download(ctx context.Context, location string, to io.Writer) error {
	source, err := url.Parse(location)
	if err != nil {
		return err
	}
	client, err := connect(ctx, source.Query())
	if err != nil {
		return masked(err)
	}
	object, err := client.GetObject(ctx, &s3.GetObjectInput{Bucket: &source.Host, Key: new(strings.TrimPrefix(source.Path, "/"))})
	if err != nil {
		return masked(err)
	}
	_, err = io.Copy(to, object.Body)
	return masked(errors.Join(err, object.Body.Close()))
}

func masked(err error) error {
	if err == nil {
		return nil
	}
	keys := redact.New(os.Getenv("AWS_ACCESS_KEY_ID"), os.Getenv("AWS_SECRET_ACCESS_KEY"), os.Getenv("AWS_SESSION_TOKEN"))
	return errors.New(keys.String(err.Error()))
}

func upload(ctx context.Context, location string, asked artifact.Upload) error {
	target, err := url.Parse(location)
	if err != nil {
		return err
	}
	client, err := connect(ctx, target.Query())
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(asked.Files)) {
		if !fs.ValidPath(name) {
			return fmt.Errorf("%q is not the name of an artifact", name)
		}
		key, data := path.Join(strings.Trim(target.Path, "/"), name), asked.Files[name]
		if asked.Keep {
			_, err := client.HeadObject(ctx, &s3.HeadObjectInput{Bucket: &target.Host, Key: &key})
			if err == nil {
				continue
			}
			if _, absent := errors.AsType[*types.NotFound](err); !absent {
				return fmt.Errorf("look for %s: %w", key, err)
			}
		}
		object := s3.PutObjectInput{Bucket: &target.Host, Key: &key, Body: bytes.NewReader(data), ContentType: new(http.DetectContentType(data))}
		if _, err := client.PutObject(ctx, &object); err != nil {
			return fmt.Errorf("write %s: %w", key, err)
		}
	}
	return nil
}

// connect returns a client with the options of a bucket's URL.
func connect(ctx context.Context, options url.Values) (*s3.Client, error) {
	// The SDK would otherwise go looking for the credentials of the machine that it runs on.
	for _, variable := range []string{"AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"} {
		if os.Getenv(variable) == "" {
			return nil, fmt.Errorf("%s is not set; on a cluster it comes from the secretRef beside the bucket", variable)
		}
	}
	for name := range options {
		if !slices.Contains([]string{"region", "endpoint", "use_path_style"}, name) {
			return nil, fmt.Errorf("the bucket's URL has no option %q: use region, endpoint or use_path_style", name)
		}
	}
	pathStyle, err := strconv.ParseBool(cmp.Or(options.Get("use_path_style"), "false"))
	if err != nil {
		return nil, errors.New("use_path_style in the bucket's URL must be true or false")
	}
	settings, err := config.LoadDefaultConfig(ctx, config.WithRegion(cmp.Or(options.Get("region"), os.Getenv("AWS_REGION"), "us-east-1")))
	if err != nil {
		return nil, err
	}
	return s3.NewFromConfig(settings, func(o *s3.Options) {
		o.UsePathStyle = pathStyle
		// Only AWS is sure to take a body in chunks with a checksum after it.
		o.RequestChecksumCalculation, o.ResponseChecksumValidation = aws.RequestChecksumCalculationWhenRequired, aws.ResponseChecksumValidationWhenRequired
		if endpoint := options.Get("endpoint"); endpoint != "" {
			o.BaseEndpoint = &endpoint
		}
	}), nil
}
