package gateway

import (
	"bytes"
	"context"
	"fmt"
	"strings"

	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/verdict"
)

// consentFlag is unknown to older versions, which refuse it.
const consentFlag = "--accept-capabilities"

// repairPlugins runs OpenClaw's own repair. It costs as much as a boot, so only a Gateway that asks gets it.
func (g *Gateway) repairPlugins(ctx context.Context) error {
	help, err := g.setUp(ctx, verdict.ReasonRepairUnsupported, "update", "repair", "--help")
	if err != nil {
		return err
	}
	args := []string{"update", "repair", "--yes", "--no-restart", "--json"}
	if bytes.Contains(help, []byte(consentFlag)) {
		args = append(args, consentFlag)
	}
	_, err = g.setUp(ctx, verdict.ReasonRepairFailed, args...)
	return err
}

func (g *Gateway) setUp(ctx context.Context, reason string, args ...string) (stdout []byte, err error) {
	exit, err := g.Exec(ctx, openclaw.Command{Argv: g.info.Argv(args...)})
	if err == nil && exit.Code != 0 {
		err = fmt.Errorf("it exited with code %d\nstderr: %s\nstdout: %s", exit.Code, g.excerpt(exit.Stderr), g.excerpt(exit.Stdout))
	}
	if err != nil {
		return nil, &verdict.Failure{
			Reason: reason, Message: fmt.Sprintf("the Gateway's plugins need repair, and `openclaw %s` failed: %v", strings.Join(args, " "), err),
		}
	}
	return exit.Stdout, nil
}

func (g *Gateway) excerpt(output []byte) string {
	tail := g.options.Redactor.Tail(excerptBytes)
	_, _ = tail.Write(output)
	return tail.String()
}
