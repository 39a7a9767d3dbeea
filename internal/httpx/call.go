package httpx

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
)

// ErrTooLarge is wrapped by the error for an answer that is past its limit.
var ErrTooLarge = errors.New("the answer is larger than the limit")

// StatusError is an answer whose status is not 2xx.
type StatusError struct {
	Code int
	Body []byte
}

func (e *StatusError) Error() string {
	return fmt.Sprintf("%d %s: %.500s", e.Code, http.StatusText(e.Code), bytes.TrimSpace(e.Body))
}

// Call sends a request, whose body is JSON or nil, and returns the body of the answer. A status that is not 2xx gives
// a *StatusError. An answer of more than limit bytes is an error, and is never returned in part.
func Call(ctx context.Context, client *http.Client, method, url string, body []byte, limit int64) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, method, url, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	if body != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	answer, err := io.ReadAll(io.LimitReader(response.Body, limit+1))
	switch {
	case response.StatusCode/100 != 2:
		return nil, &StatusError{Code: response.StatusCode, Body: answer}
	case err != nil:
		return nil, err
	case int64(len(answer)) > limit:
		return nil, fmt.Errorf("%w of %d bytes", ErrTooLarge, limit)
	}
	return answer, nil
}
