package artifact

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"
)

const maxRefusalBytes = 2 << 10

// Location returns the URL of one run's directory in a bucket. It has the time, since a suite that is made again counts from 1 again.
func Location(bucket string, started time.Time, directories ...string) (string, error) {
	target, err := url.Parse(bucket)
	if err != nil {
		return "", err
	}
	if target.Scheme != "s3" || target.Host == "" || target.User != nil {
		return "", errors.New("artifacts.bucket must be s3://NAME or s3://NAME/PREFIX, with no credentials in it")
	}
	last := len(directories) - 1
	directories[last] = started.UTC().Format("20060102T150405Z") + "-" + directories[last]
	return target.JoinPath(directories...).String(), nil
}

// Upload is what the manager asks of a run's upload pod.
type Upload struct {
	Files Files `json:"files"`
	// Keep leaves alone the objects that exist.
	Keep bool `json:"keep,omitempty"`
}

// UploadHandler is the server of an upload pod.
func UploadHandler(upload func(context.Context, Upload) error) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		var asked Upload
		err := json.NewDecoder(request.Body).Decode(&asked)
		if err == nil {
			err = upload(request.Context(), asked)
		}
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadGateway)
		}
	})
}

// Send has the upload pod at an address write the files.
func (u Upload) Send(ctx context.Context, transport http.RoundTripper, address string) error {
	body, err := json.Marshal(u)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPut, "https://"+address, bytes.NewReader(body))
	if err != nil {
		return err
	}
	response, err := transport.RoundTrip(request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode == http.StatusOK {
		return nil
	}
	refusal, _ := io.ReadAll(io.LimitReader(response.Body, maxRefusalBytes))
	return errors.New(strings.TrimSpace(string(refusal)))
}
