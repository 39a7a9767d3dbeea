package gateway

import (
	"context"
	"io/fs"
	"time"

	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/openclaw/backup"
	"github.com/clawqa/clawqa/qa/openclaw/programs"
)

// Adopt makes a copy of a user's state this Gateway's, and takes the logins out of its databases. It comes before the
// first start. The user's workspace files that the suite gives stay on top.
func (g *Gateway) Adopt(ctx context.Context, state backup.State) error {
	for agent, dir := range state.Workspaces(g.agentID()) {
		if err := g.files.Move(dir, g.workspaceDirOf(agent)); err != nil {
			return err
		}
	}
	if err := g.files.Move(state.Dir, stateDir); err != nil {
		return err
	}
	if err := g.files.Remove(backup.Dir); err != nil {
		return err
	}
	if err := g.bringFiles(Own{}); err != nil {
		return err
	}
	var databases []string
	if err := g.files.Visit(ctx, stateDir, func(name string, info fs.FileInfo) error {
		if info.Mode().IsRegular() && backup.MayHoldLogins(name) {
			databases = append(databases, g.path(name))
		}
		return nil
	}); err != nil || len(databases) == 0 {
		return err
	}
	return g.programs().Node(ctx, g.options.BootLimit, "remove-logins", object{"databases": databases, "rows": backup.LoginRows()}, new(any))
}

func (g *Gateway) programs() programs.Runner {
	return programs.Runner{
		Info: g.info, Quote: g.options.Redactor.String,
		Exec: func(ctx context.Context, limit time.Duration, _ string, command openclaw.Command) (openclaw.Exit, error) {
			command.Limit = limit
			return g.Exec(ctx, command)
		},
	}
}
