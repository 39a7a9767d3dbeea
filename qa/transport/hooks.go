package transport

import (
	"context"

	"github.com/clawqa/clawqa/qa/scenario/catalog"
)

// The optional parts of an Adapter. A teardown runs Cleanup, stops the Gateway, and then runs
// CaptureBeforeGatewayCleanup and CleanupAfterGatewayStop. Each runs at most once, with a time limit, and whether or
// not an earlier one failed. None runs once the lab's lease is lost, and the context of a running one then ends.
type (
	// Cleaner drains its driver's work. It keeps the credential and its observers: the Gateway may still send.
	Cleaner interface {
		Cleanup(context.Context) error
	}
	// Capturer takes final receipts, as files by name, while the stopped Gateway's files are still there.
	Capturer interface {
		CaptureBeforeGatewayCleanup(context.Context) (map[string][]byte, error)
	}
	// Releaser removes its own fixtures, through Writes.Undo, once the Gateway has stopped and every write has settled.
	Releaser interface {
		CleanupAfterGatewayStop(context.Context) error
	}
	// Monitor reports that the adapter has broken. That ends the running flow, but the teardown still runs.
	Monitor interface {
		WhenUnhealthy() <-chan error
	}
	// Confirmer proves that its driver still listens and has reported all that the bot has said so far.
	// No verdict stands without that.
	Confirmer interface {
		Confirm(context.Context) error
	}
	// Environer adds to the Gateway's environment.
	Environer interface {
		GatewayEnv() map[string]string
	}
	// Limited adds to Factory.Lacks the gaps that an adapter learns of as it starts.
	Limited interface {
		Lacks() catalog.Gaps
	}
	// StandIn is for a live driver, and reports whether its credential points it at a local server.
	StandIn interface {
		IsStandIn() bool
	}
)
