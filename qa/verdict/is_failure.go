package verdict

import "errors"

// IsFailure reports whether err is or wraps a *Failure. A loop that retries other errors must stop on one.
func IsFailure(err error) bool {
	_, is := errors.AsType[*Failure](err)
	return is
}
