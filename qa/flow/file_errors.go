package flow

import (
	"errors"
	"fmt"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/clawqa/clawqa/internal/safefs"
	"github.com/clawqa/clawqa/qa/verdict"
)

// fileError reads as Node's do, since flows test its code and its text.
type fileError struct {
	code, op, path string
	cause          error
}

func (e *fileError) Error() string {
	return fmt.Sprintf("%s: %v, %s '%s'", e.code, e.cause, e.op, e.path)
}
func (e *fileError) ErrorCode() string { return e.code }
func (e *fileError) Unwrap() error     { return e.cause }

// exhausted are the errors of a machine that has run out of something. They say nothing about a file.
var exhausted = []syscall.Errno{syscall.ENOSPC, syscall.EDQUOT, syscall.EMFILE, syscall.ENFILE, syscall.ENOMEM, syscall.EIO}

// nodeError lets a flow catch what the file system says of a file. A refusal of ours ends the flow, since a catch
// would take it for a file that is not there.
func nodeError(op, path string, err error) error {
	errno, fromSystem := errors.AsType[syscall.Errno](err)
	switch {
	case err == nil:
		return nil
	case errors.Is(err, safefs.ErrOutside):
		return mistake("%s '%s': %v", op, path, err)
	case !fromSystem || slices.Contains(exhausted, errno):
		return runnerFault("%s '%s': %v", op, path, err)
	}
	return &fileError{unix.ErrnoName(errno), op, path, errno}
}

// writeError is nodeError for a file that the flow makes. That this fails is never the Gateway's misbehaviour.
func writeError(op, path string, err error) error {
	if err = nodeError(op, path, err); err == nil || verdict.IsFailure(err) {
		return err
	}
	return ifUncaught(verdict.ReasonScriptError, err)
}
